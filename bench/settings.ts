import type { JobName } from "./jobs.ts";

export const contenderNames = ["plain", "casement", "inspected", "generated"] as const;
export type ContenderName = (typeof contenderNames)[number];

export interface Settings {
  /** For data, topics and state. It is removed afterwards. */
  folder: string;
  records: number;
  runs: number;
  jobs: JobName[];
  contenders: ContenderName[];
}
