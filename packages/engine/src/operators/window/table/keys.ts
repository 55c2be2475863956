import type { ScannedRecord } from "../../../records/scanned-record.ts";
import type { StateReader, StateWriter } from "../../../state/encoding.ts";
import { NumberedKeys } from "../../../state/numbered-keys.ts";
import { RefCountedKeys } from "../../../state/ref-counted-keys.ts";
import { NONE } from "../../../state/row-lists.ts";

/** How many records the key has had. */
export const RECORDS = 1;
export const LAST_TIME = 2;
/** The number of the key's newest closed window and newest sampled record. Each links to the one before. */
export const LAST_CLOSED = 3;
export const LAST_SAMPLE = 4;
/** What `numbered` knows it by, or -1. */
const TEXT_NUMBER = 5;

/** The keys of one window node. */
export class WindowKeys extends RefCountedKeys {
  readonly numbered = new NumberedKeys();

  constructor() {
    super([0, -Infinity, -1, -1, -1]);
  }

  /** As `intern`, for the key in a slot of a record. */
  internScanned(record: ScannedRecord, slot: number): number {
    const { generation } = record;
    const number = record.textNumber(slot);
    const known = this.numbered.get(generation, number);
    if (known !== NONE) return known;
    const key = this.intern(record.keyIn(slot));
    if (number >= 0 && this.numbered.set(generation, number, key)) this.columns.set(key, TEXT_NUMBER, number);
    return key;
  }

  override release(key: number): void {
    this.numbered.forget(this.columns.getId(key, TEXT_NUMBER));
    super.release(key);
  }

  countRecord(key: number, time: number): void {
    this.columns.add(key, RECORDS, 1);
    this.columns.raise(key, LAST_TIME, time);
  }

  /** A key is saved with each row that refers to it. The copy that was written last has the highest figures. */
  write(key: number, writer: StateWriter): void {
    writer.key(this.compactNameOf(key));
    writer.number(this.columns.get(key, RECORDS));
    writer.number(this.columns.get(key, LAST_TIME));
  }

  read(reader: StateReader): number {
    const key = this.intern(reader.key());
    this.columns.raise(key, RECORDS, reader.number());
    this.columns.raise(key, LAST_TIME, reader.number());
    return key;
  }
}
