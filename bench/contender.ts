import type { Cluster } from "./cluster.ts";
import type { JobName } from "./jobs.ts";

/** One run of one job. */
export interface Trial {
  cluster: Cluster;
  job: JobName;
  /** Unlike any other trial's: the application id, and the start of the output topics' names. */
  name: string;
  folder: string;
}

export interface Running {
  /** Of all the contender's processes, so far. */
  cpuSeconds(): number;
  assertHealthy(): void;
  stop(): Promise<void>;
}
