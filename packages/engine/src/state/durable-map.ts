import type { Json } from "@casement/topology";
import type { CompactKey } from "../records/keys.ts";
import { estimateBytes } from "../records/size.ts";
import type { StateReader, StateWriter } from "./encoding.ts";
import type { Journal, RowCodec } from "./journal.ts";
import { KeyTable } from "./key-table.ts";

export interface ValueCodec<Value> {
  write(value: Value, writer: StateWriter): void;
  read(reader: StateReader): Value;
  /** Roughly the memory that a value takes. */
  bytes(value: Value): number;
}

export const jsonCodec: ValueCodec<Json> = {
  write: (value, writer) => writer.json(value),
  read: (reader) => reader.json(),
  bytes: estimateBytes,
};

/** A map by text that is part of every checkpoint. A value must not be changed once it is set. */
export class DurableMap<Value> {
  private readonly table = new KeyTable([0]);
  private readonly values: (Value | undefined)[] = [];
  private readonly journal: Journal;
  private valueBytes = 0;

  constructor(
    openJournal: (codec: RowCodec) => Journal,
    private readonly codec: ValueCodec<Value>,
  ) {
    this.journal = openJournal({
      write: (row, writer) => {
        writer.key(this.table.compactNameOf(row));
        codec.write(this.values[row] as Value, writer);
      },
      read: (reader) => this.place(reader.key(), codec.read(reader)),
    });
  }

  get size(): number {
    return this.table.size;
  }

  get bytes(): number {
    return this.table.bytes + this.valueBytes;
  }

  get(key: CompactKey): Value | undefined {
    const row = this.table.find(key);
    return row === undefined ? undefined : this.values[row];
  }

  set(key: CompactKey, value: Value): void {
    this.journal.touch(this.place(key, value));
  }

  delete(key: CompactKey): void {
    const row = this.table.find(key);
    if (row === undefined) return;
    this.valueBytes -= this.table.columns.get(row, 0);
    this.values[row] = undefined;
    this.journal.remove(row);
    this.table.release(row);
  }

  /** In an order that a restore doesn't keep: sort them where the order could change a result. */
  keys(): string[] {
    return Array.from(this.table.all(), (row) => this.table.nameOf(row));
  }

  private place(key: CompactKey, value: Value): number {
    const row = this.table.intern(key);
    const bytes = this.codec.bytes(value);
    this.valueBytes += bytes - this.table.columns.get(row, 0);
    this.table.columns.set(row, 0, bytes);
    this.values[row] = value;
    return row;
  }
}
