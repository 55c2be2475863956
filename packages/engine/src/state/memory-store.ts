import type { CompactKey } from "../records/keys.ts";
import { Journal } from "./journal.ts";
import { KEY_OVERHEAD_BYTES, KeyTable } from "./key-table.ts";
import { GROUP_ROWS, type KeyedStore, type KeyRange, type RowGroup, type ValueCodec } from "./keyed-store.ts";
import { ObjectSlots, type Slots } from "./slots.ts";
import { SortedMap } from "./sorted-map.ts";

const VALUE_BYTES = 0;

/** A hash table. The first scan adds a B-tree of the keys, so a store that is only looked up never pays for order. */
export class MemoryStore<Value> implements KeyedStore<Value> {
  readonly journal: Journal;
  private readonly table = new KeyTable([0]);
  private readonly values: Slots<Value>;
  private sorted: SortedMap<number> | null = null;
  private valueBytes = 0;
  private hand = 0;

  constructor(
    private readonly codec: ValueCodec<Value>,
    checkpoints: boolean,
  ) {
    this.values = codec.slots?.() ?? new ObjectSlots();
    this.journal = new Journal(
      {
        version: codec.version,
        write: (row, writer) => {
          const key = this.table.compactNameOf(row);
          writer.key(key);
          codec.write(this.values.lend(row, key), writer);
        },
        read: (reader) => this.place(reader.key(), codec.read(reader)),
      },
      checkpoints,
    );
  }

  get size(): number {
    return this.table.size;
  }

  get bytes(): number {
    return this.table.bytes + this.valueBytes;
  }

  get(key: CompactKey): Value | undefined {
    const row = this.table.find(key);
    return row === undefined ? undefined : this.values.get(row, key);
  }

  guess(codes: Int32Array, count: number, found: (Value | undefined)[]): number {
    const { table, values } = this;
    let sum = table.guess(codes, count);
    for (let at = 0; at < count; at++) sum += table.columns.get(codes[at] as number, VALUE_BYTES);
    return sum + values.guess(codes, count, found);
  }

  put(key: CompactKey, value: Value): void {
    this.journal.touch(this.place(key, value));
  }

  load(key: CompactKey, value: Value): void {
    this.put(key, value);
  }

  delete(key: CompactKey): void {
    const row = this.table.find(key);
    if (row === undefined) return;
    this.sorted?.delete(String(key));
    this.valueBytes -= this.table.columns.get(row, VALUE_BYTES);
    this.values.clear(row);
    this.journal.remove(row);
    this.table.release(row);
  }

  *scan(range?: KeyRange): Generator<[string, Value]> {
    if (this.sorted === null) {
      this.sorted = new SortedMap();
      for (const row of this.table.all()) this.sorted.set(this.table.nameOf(row), row);
    }
    for (const [key, row] of this.sorted.scan(range)) yield [key, this.values.get(row, key)];
  }

  *inGroups(): Generator<RowGroup<Value>> {
    const sorted = this.sortedKeys();
    for (let at = 0; at < sorted.length; at += GROUP_ROWS) {
      const keys = sorted.slice(at, at + GROUP_ROWS);
      yield { keys, values: keys.map((key) => this.get(key) as Value) };
    }
  }

  sortedKeys(): CompactKey[] {
    const { table } = this;
    return Array.from(table.all())
      .sort((a, b) => table.compare(a, b))
      .map((row) => table.compactNameOf(row));
  }

  /** Keys of rows that take about `bytes` together, or all. Calls go round the table, so the oldest rows tend to come first. */
  oldestKeys(bytes: number): string[] {
    const { table } = this;
    const keys: string[] = [];
    for (let left = bytes; left > 0 && keys.length < table.size; this.hand++) {
      if (this.hand >= table.columns.limit) this.hand = 0;
      if (table.compactNameOf(this.hand) === undefined) continue;
      const key = table.nameOf(this.hand);
      keys.push(key);
      left -= KEY_OVERHEAD_BYTES + key.length + table.columns.get(this.hand, VALUE_BYTES);
    }
    return keys;
  }

  private place(key: CompactKey, value: Value): number {
    const { table } = this;
    const { size } = table;
    const row = table.intern(key);
    if (table.size > size) this.sorted?.set(table.nameOf(row), row);
    const bytes = this.codec.bytes(value);
    this.valueBytes += bytes - table.columns.get(row, VALUE_BYTES);
    table.columns.set(row, VALUE_BYTES, bytes);
    this.values.set(row, key, value);
    return row;
  }
}
