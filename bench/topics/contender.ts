import type { Cluster } from "./cluster.ts";
import type { JobName } from "./jobs.ts";

/** One run of one job. */
export interface Trial {
  cluster: Cluster;
  job: JobName;
  /** The start of the input topics' names. */
  input: string;
  /** Unlike any other trial's: the application id, and the start of the output topics' names. */
  name: string;
  folder: string;
}

export interface Running {
  pids(): number[];
  assertHealthy(): void;
  stop(): Promise<void>;
}

export interface Contender {
  name: string;
  isJvm: boolean;
  start(trial: Trial): Promise<Running>;
}
