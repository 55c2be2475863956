import type { Json, Surprise } from "@casement/topology";
import type { Header } from "./input.ts";

export interface ByteRange {
  setRange(bytes: Uint8Array, start: number, end: number): void;
}

/** A record as a sink gets it. It never changes, and may be kept. */
export interface OutputRecord {
  readonly key: string | null;
  readonly timestamp: number;
  /** Decoded on first use. Don't change it: other nodes share it. */
  readonly value: Json;
  readonly headers: readonly Header[];
  /** The format of `raw`: "json" or a `ValueBatch`'s own. Null when a node made or changed the value. */
  readonly rawFormat: string | null;
  /** The value's bytes as they came in. Null for a tombstone, and when `rawFormat` is null. */
  readonly raw: Uint8Array | null;
  /** The key's bytes as they came in, if the batch had `KeyRanges` and nothing has replaced the key. */
  readonly rawKey: Uint8Array | null;
  /** Points `into` at what `rawKey` would give, with no view made. False if that is null. */
  pointAtRawKey(into: ByteRange): boolean;
  /** Where the value is at hand as UTF-8 JSON, it is `bytes[start, end)`, which can be copied without a view. */
  readonly bytes: Uint8Array | null;
  readonly start: number;
  readonly end: number;
  /** The value as UTF-8 JSON: the original bytes where there are any (these may hold line breaks). */
  jsonBytes(): Uint8Array;
}

/** Called during `advance` and `finish`. `topic` is the value of the sink's `topicFrom`, if it has one. */
export type SinkWriter = (record: OutputRecord, topic?: Json, change?: SinkChange) => void;

/** Comes with each change of a table, for a sink that writes them as "before-and-after". */
export interface SinkChange {
  /** Null if the key had no row. */
  before: OutputRecord | null;
  /** The sink had no rows when this step began, so the step deletes and replaces none. */
  isFirstFill: boolean;
}

export type DropReason = "unreadable" | "bad-time" | "future" | "no-key" | "late" | "failed";

export type DropCounts = Partial<Record<DropReason, number>>;

/** A record as plain data. */
export interface PlainRecord {
  key: string | null;
  timestamp: number;
  value: Json;
}

export interface NodeMetrics {
  /** Records that came in; for a source, those read. */
  in: number;
  /** Records given out on ports other than `dropped`; for a sink, those written and not rejected. */
  out: number;
  /** Records given out, by port, `dropped` included. */
  ports: Record<string, number>;
  dropped: DropCounts;
  /** The node's stream time: for a source, the highest timestamp that it has given out. */
  clock: number | null;
  openWindows?: number;
  closedWindows?: number;
  /** Of a pattern. */
  openAttempts?: number;
  /** Of an alert node. */
  firing?: number;
  /** Records of a stream join that wait for a partner. */
  waiting?: number;
  /** The present rows of the table that it gives or writes, unless only a scan could count them. */
  rows?: number;
  /** The entries in all of its keyed stores, timers included. */
  stateRows?: number;
  /** An estimate of the memory that the node's state takes. */
  stateBytes: number;
}

export interface EdgeMetrics {
  from: string;
  fromPort: string;
  to: string;
  toPort: string;
  count: number;
}

/** Exact totals, which go on counting across a restore. */
export interface Metrics {
  nodes: Record<string, NodeMetrics>;
  /** In the order of the topology's edges. */
  edges: EdgeMetrics[];
  read: number;
  written: number;
  dropped: DropCounts;
  /** In the order of the nodes. */
  surprises: Surprise[];
}
