export interface Settings {
  /** For data, topics and state. It is removed afterwards. */
  folder: string;
  records: number;
  runs: number;
  /** Whether a job of this name is to be measured. */
  isChosen(job: string): boolean;
}
