import type { StreamRecord } from "../records/record.ts";

/** Rows by timestamp, earliest first. Ties come in no promised order: settle them by `arrivalOf`. */
export interface RowQueue {
  /** Infinity when it is empty. */
  readonly nextTime: number;
  readonly nextId: number;
  pop(): number;
  /** Some of the earliest rows that `accept` takes, in no order: at least `limit`, if there are as many. */
  peek(limit: number, accept: (row: number) => boolean): number[];
}

/**
 * Records by key, time and arrival, like Kafka Streams' window store, and part of every checkpoint. It does for a
 * stream join what a keyed store and timers would, without building a text for each record. A key is its number in
 * the `RefCountedKeys` that the buffer was opened with. A row is a number too, which is good until the row is removed.
 */
export interface RecordBuffer {
  /** In rows. */
  readonly size: number;
  readonly bytes: number;
  /** Every row. One that is popped must be removed. */
  readonly byTime: RowQueue;
  /** The rows given to `wait`, matched since or not. Pop a row from here before it is removed. */
  readonly waiting: RowQueue;
  add(key: number, record: StreamRecord, arrival: number, matched: boolean): number;
  wait(row: number): void;
  markMatched(row: number): void;
  remove(row: number): void;
  /** The key's rows from one time to another, both included, by time and then arrival. */
  between(key: number, from: number, to: number): readonly number[];
  /** The key's last row at or before a time and its first after it, as far as there are any. */
  around(key: number, time: number): number[];
  /** For reading ahead: reads what records of these keys will. Gives a number, as `KeyTable.guess` does. */
  fetch(keys: Int32Array, count: number, withValues: boolean): number;
  keyOf(row: number): number;
  timeOf(row: number): number;
  arrivalOf(row: number): number;
  isMatched(row: number): boolean;
  recordOf(row: number): StreamRecord;
  /** Call it after a restore. The unmatched rows from this time on wait again, and it gives their number. */
  resume(waitingFrom: number): number;
}
