import { jsonEqual } from "@casement/topology";
import { passingRows } from "./arena.ts";
import type { CompactKey } from "./keys.ts";
import { StreamRecord } from "./record.ts";
import { type JsonRange, surelyDiffer } from "./surely-differ.ts";

/**
 * A table's row is a record whose key and value are all that counts: expressions on a table can read nothing else.
 * It is not tied to a batch, and its value is never null.
 */
export type Row = StreamRecord;

/**
 * Where a receiver of changes has filed a key, so that it need not look the key up at its next change. The node that
 * gives the table keeps this beside the key's state, and may lose it at any time.
 */
export interface KeyNote {
  /** Names one index of one receiver. 0 names none. */
  filedIn: number;
  filedAt: number;
}

/** What a step did to one key of a table. The two rows differ, and null is no row. */
export class Change {
  constructor(
    readonly compactKey: CompactKey,
    readonly before: Row | null,
    readonly after: Row | null,
    /** That of the step. */
    readonly timestamp: number,
    readonly note: KeyNote | null = null,
  ) {}

  get key(): string {
    return String(this.compactKey);
  }
}

/** The row under a key. It shares the bytes, so reading the copy doesn't make a stored row hold its decoded value. */
export function copyOfRow(row: Row, key = row.compactKey, timestamp = row.timestamp): Row {
  const { bytes } = row;
  return new StreamRecord(key, timestamp, bytes === null ? row.value : undefined, bytes, row.start, row.end);
}

/** The row that a record sets under a key. It holds no batch in memory, and a store may take it. */
export function rowOfRecord(record: StreamRecord, key: CompactKey): Row {
  const { bytes, timestamp } = record;
  if (bytes === null) return copyOfRow(record, key);
  passingRows.add(bytes, record.start, record.end);
  return new StreamRecord(key, timestamp, undefined, passingRows.chunk, passingRows.start, passingRows.end);
}

export function isSameRow(a: Row | null, b: Row | null): boolean {
  if (a === null || b === null || a === b) return a === b;
  if (hasSameBytes(a, b)) return true;
  const areBytes = a.bytes !== null && b.bytes !== null;
  return !(areBytes && surelyDiffer(a as JsonRange, b as JsonRange)) && jsonEqual(a.value, b.value);
}

function hasSameBytes(a: Row, b: Row): boolean {
  const length = a.end - a.start;
  if (a.bytes === null || b.bytes === null || length !== b.end - b.start) return false;
  for (let at = 0; at < length; at++) if (a.bytes[a.start + at] !== b.bytes[b.start + at]) return false;
  return true;
}

/** A change as Kafka has it: the key with the new row, or with null. */
export function recordOfChange({ compactKey: key, after, timestamp }: Change): StreamRecord {
  if (after === null) return new StreamRecord(key, timestamp, null);
  return after.timestamp === timestamp ? after : copyOfRow(after, key, timestamp);
}
