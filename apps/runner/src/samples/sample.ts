import type { Json } from "@casement/topology";
import type { Note } from "../connectors/types.ts";

export const SAMPLE_RECORDS = 10_000;

/** A record as its connector gives it, before the source's `key` and `time` are applied. */
export interface SampleRecord {
  value: Json;
  /** The connector's own key and timestamp, where it has them. */
  key?: string | null;
  timestamp?: number;
  headers?: { name: string; value: string | null }[];
  partition?: number;
  /** The record's offset, or its line in a file. */
  offset?: number;
  /** Set if the connector could not decode the record. `value` is then null. */
  unreadable?: { text: string; message: string };
}

export interface SourceSample {
  node: string;
  /** Each partition's records are in their own order. */
  records: SampleRecord[];
  /** Whether this is all that the source has. */
  complete: boolean;
  /** What was guessed about a file, and how the sample was cut to meet a joined one. */
  notes: Note[];
  /** Why there is no sample, with the remedy. */
  error: string | null;
}
