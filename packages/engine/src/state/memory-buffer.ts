import type { Json } from "@casement/topology";
import { GROUP_RECORDS } from "../decoding/group.ts";
import { Arena } from "../records/arena.ts";
import { StreamRecord } from "../records/record.ts";
import { estimateBytes } from "../records/size.ts";
import type { StateReader, StateWriter } from "./encoding.ts";
import { FEWEST_PREFETCHED_KEYS } from "./int-map.ts";
import { Journal } from "./journal.ts";
import type { RecordBuffer } from "./record-buffer.ts";
import type { RefCountedKeys } from "./ref-counted-keys.ts";
import { RowTable } from "./row-table.ts";
import { RowsByTime } from "./rows-by-time.ts";
import { TimerQueue } from "./timer-queue.ts";

const KEY = 0;
const TIME = 1;
const ARRIVAL = 2;
const MATCHED = 3;
const START = 4;
const END = 5;
const ROW_OVERHEAD_BYTES = 60;
const REMOVED_AHEAD = 64;

const keysAhead = new Int32Array(REMOVED_AHEAD);
const rowsAhead = new Int32Array(Math.max(GROUP_RECORDS, REMOVED_AHEAD));

/** Keeps its rows in typed arrays, and their values as bytes in shared chunks. */
export class MemoryBuffer implements RecordBuffer {
  readonly byTime = new TimerQueue();
  readonly waiting = new TimerQueue();
  readonly journal: Journal;
  private readonly lists: RowsByTime;
  private readonly rows = new RowTable([0, 0, 0, 0, 0, 0]);
  /** By row: the chunk that holds its JSON from START to END, or its value if it came decoded, with a START of -1. */
  private readonly values: (Uint8Array | Json)[] = [];
  private readonly arena = new Arena();
  private valueBytes = 0;
  private highest = -Infinity;
  private removed = 0;
  /** Keeps the compiler from leaving out the reads of `fetchOldest`. */
  sumOfReads = 0;

  constructor(
    private readonly keys: RefCountedKeys,
    checkpoints: boolean,
  ) {
    this.lists = new RowsByTime(this.rows, TIME, ARRIVAL);
    this.journal = new Journal(
      { write: (row, writer) => this.write(row, writer), read: (reader) => this.read(reader) },
      checkpoints,
    );
  }

  get size(): number {
    return this.rows.size;
  }

  get bytes(): number {
    return this.rows.bytes + this.size * ROW_OVERHEAD_BYTES + this.valueBytes;
  }

  keyOf(row: number): number {
    return this.rows.getId(row, KEY);
  }

  timeOf(row: number): number {
    return this.rows.get(row, TIME);
  }

  arrivalOf(row: number): number {
    return this.rows.get(row, ARRIVAL);
  }

  isMatched(row: number): boolean {
    return this.rows.get(row, MATCHED) === 1;
  }

  markMatched(row: number): void {
    this.rows.set(row, MATCHED, 1);
    this.journal.touch(row);
  }

  recordOf(row: number): StreamRecord {
    const key = this.keys.compactNameOf(this.keyOf(row));
    const start = this.rows.getId(row, START);
    const value = this.values[row];
    if (start < 0) return new StreamRecord(key, this.timeOf(row), value as Json);
    return new StreamRecord(
      key,
      this.timeOf(row),
      undefined,
      value as Uint8Array,
      start,
      this.rows.getId(row, END),
    );
  }

  between(key: number, from: number, to: number): readonly number[] {
    return this.lists.between(key, from, to);
  }

  around(key: number, time: number): number[] {
    return this.lists.around(key, time);
  }

  fetch(keys: Int32Array, count: number, withValues: boolean): number {
    const { rows, values } = this;
    let sum = 0;
    this.lists.fetch(keys, count, "last", rowsAhead);
    for (let at = 0; at < count; at++) sum += rows.peek(rowsAhead[at] as number);
    for (let at = 0; at < count && withValues; at++) {
      const row = rowsAhead[at] as number;
      const [bytes, start] = [values[row] as Uint8Array | null | undefined, rows.getId(row, START)];
      if (start >= 0 && bytes) sum += (bytes[start] as number) + (bytes[rows.getId(row, END) - 1] as number);
    }
    return sum;
  }

  add(key: number, record: StreamRecord, arrival: number, matched: boolean): number {
    const row = this.store(key, record, arrival, matched);
    const isLatest = record.timestamp >= this.highest;
    if (isLatest) this.highest = record.timestamp;
    this.lists.add(key, row, isLatest);
    this.byTime.push(record.timestamp, row);
    this.journal.touch(row);
    return row;
  }

  wait(row: number): void {
    this.waiting.push(this.timeOf(row), row);
  }

  remove(row: number): void {
    const key = this.keyOf(row);
    this.valueBytes -= this.rows.get(row, END) - this.rows.get(row, START);
    this.values[row] = null;
    this.lists.remove(key, row);
    this.journal.remove(row);
    this.rows.free(row);
    this.keys.unref(key);
    if (++this.removed % REMOVED_AHEAD === 0 && this.keys.size >= FEWEST_PREFETCHED_KEYS) this.fetchOldest();
  }

  /** Reads what removing the next rows will, a step at a time, so that the waits for memory overlap. */
  private fetchOldest(): void {
    const oldest = this.byTime.coming(REMOVED_AHEAD);
    let sum = 0;
    for (let at = 0; at < oldest.length; at++) keysAhead[at] = this.keyOf(oldest[at] as number);
    for (let at = 0; at < oldest.length; at++) sum += this.keys.columns.peek(keysAhead[at] as number);
    this.lists.fetch(keysAhead, oldest.length, "first", rowsAhead);
    this.sumOfReads = sum;
  }

  resume(waitingFrom: number): number {
    const byArrival = (a: number, b: number) => this.arrivalOf(a) - this.arrivalOf(b);
    this.lists.sort();
    const rows = [...this.values.keys()].sort((a, b) => this.timeOf(a) - this.timeOf(b) || byArrival(a, b));
    let waitingCount = 0;
    for (const row of rows) {
      this.highest = this.timeOf(row);
      this.byTime.push(this.timeOf(row), row);
      if (this.isMatched(row) || this.timeOf(row) < waitingFrom) continue;
      this.wait(row);
      waitingCount++;
    }
    return waitingCount;
  }

  /** The bytes are copied, as a record that stayed in its batch would keep all of it in memory. */
  private store(key: number, record: StreamRecord, arrival: number, matched: boolean): number {
    const { rows, arena } = this;
    const row = rows.allocate();
    rows.set(row, KEY, key);
    rows.set(row, TIME, record.timestamp);
    rows.set(row, ARRIVAL, arrival);
    rows.set(row, MATCHED, matched ? 1 : 0);
    const { bytes } = record;
    if (bytes !== null) arena.add(bytes, record.start, record.end);
    this.values[row] = bytes === null ? record.value : arena.chunk;
    rows.set(row, START, bytes === null ? -1 : arena.start);
    rows.set(row, END, bytes === null ? estimateBytes(record.value) : arena.end);
    this.valueBytes += rows.get(row, END) - rows.get(row, START);
    this.keys.ref(key);
    return row;
  }

  private write(row: number, writer: StateWriter): void {
    const value = this.values[row];
    const start = this.rows.getId(row, START);
    writer.key(this.keys.compactNameOf(this.keyOf(row)));
    writer.number(this.timeOf(row));
    writer.number(this.arrivalOf(row));
    writer.count(this.rows.getId(row, MATCHED));
    if (start < 0) writer.json(value as Json);
    else writer.bytes(value as Uint8Array, start, this.rows.getId(row, END));
  }

  private read(reader: StateReader): number {
    const key = this.keys.intern(reader.key());
    const [timestamp, arrival, matched, bytes] = [
      reader.number(),
      reader.number(),
      reader.count(),
      reader.bytes(),
    ];
    const record = new StreamRecord(null, timestamp, undefined, bytes, 0, bytes.length);
    const row = this.store(key, record, arrival, matched === 1);
    this.lists.add(key, row, true);
    return row;
  }
}
