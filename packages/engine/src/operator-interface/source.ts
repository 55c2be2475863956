import type { Json, SourcePlan, TimeGuesses } from "@casement/topology";
import type { DropReason } from "../api/output.ts";
import type { Reader } from "../expressions/reader.ts";
import type { Origin } from "../records/origin.ts";
import type { StreamRecord } from "../records/record.ts";

/** A record that the source can't use. Its timestamp is NaN if it has none. */
export class Refusal {
  constructor(
    readonly record: StreamRecord,
    /** Null for a sound record that lies outside the range of time. It is counted, and is no drop. */
    readonly reason: DropReason | null,
    readonly details: Record<string, Json>,
    readonly isOutlier = false,
  ) {}
}

/** A window or stream join behind a source. */
export interface GuardedClock {
  /** The clock value from which a record of this time is late. */
  lateFrom(time: number): number;
  reaches: Reader<boolean>;
}

/** A source that gives a table, for a lane whose steps are transactions. */
export interface StagingSource {
  /** In place of `send`. Nobody sees the edit before `commit`. */
  stage(record: StreamRecord): void;
  commit(timestamp: number): void;
  rollBack(): void;
}

/** What the input's lanes need of an operator that records enter by. `previous` is the time of the lane's last record, or NaN. */
export interface SourceReader {
  readonly node: Pick<SourcePlan, "id" | "idleAfterMs" | "range">;
  readonly guardedClocks: readonly GuardedClock[];
  /** Null if it gives events. */
  readonly staging: StagingSource | null;
  /** How many records it has used, where that is not how many it has given out. */
  readonly used?: number;
  /** How many lay outside the range of time. */
  readonly leftOut: number;
  /** Dates have been seen that could be day first or month first, and none that settles it. */
  readonly undecided: boolean;
  /** After a restart, what was added meanwhile is loaded before the other sources go on, as at the first start. */
  readonly loadsAgain: boolean;
  readonly guesses: TimeGuesses;
  /** For a rerun, in place of looking ahead. */
  adoptGuesses(guesses: TimeGuesses): void;
  clockTimeOf(timestamp: number): number;
  read(origin: Origin, index: number, nowMs: number, previous: number): StreamRecord | Refusal;
  /** The time of a record that `read` would find sound and in the past, and that needs no object. Otherwise NaN. */
  scannedTime(origin: Origin, index: number, nowMs: number, previous: number): number;
  /** For such a record, in place of `read` and `send`. False if those are needed after all. */
  sendScanned(origin: Origin, index: number, timestamp: number): boolean;
  /** A record that is still to come, with its key and time. Null if it will be dropped. */
  glance(origin: Origin, index: number, nowMs: number, previous: number): StreamRecord | null;
  /** Looks ahead at a batch, for a date that settles whether the day or the month comes first. */
  learnDates(origin: Origin): void;
  asOutlier(record: StreamRecord, aheadByMs: number): Refusal;
  send(record: StreamRecord): void;
  refuse(refusal: Refusal): void;
}
