import type { Writable } from "node:stream";
import type { Metrics } from "@casement/engine";
import type { EngineName } from "@casement/topology";

/** The flags of `casement run`. */
export interface RunOptions {
  /** Files by source id, relative to the working folder. */
  input?: ReadonlyMap<string, string>;
  engine: EngineName;
  brokers?: string[];
  state?: string;
  untilCaughtUp?: boolean;
  data: string;
}

export interface Terminal {
  stdout: Writable;
  stderr: Writable & { isTTY?: boolean; columns?: number };
  /** Aborted when the user interrupts. */
  signal: AbortSignal;
}

/** How a run went, on either engine. */
export interface RunOutcome extends Pick<Metrics, "read" | "written" | "dropped"> {
  engine: string;
  /** Why the run counts as failed although it came to an end. */
  failure?: Error;
}
