import type { CompactKey } from "../../records/keys.ts";
import type { Changes, Checkpointed } from "../journal.ts";
import type { KeyedStore, KeyRange, RowGroup } from "../keyed-store.ts";
import type { MemoryStore } from "../memory-store.ts";
import { maskKeyOf } from "../segment.ts";
import type { ColdRows } from "./cold-rows.ts";
import { Cursor } from "./cursor.ts";
import { Loader } from "./loader.ts";
import { Walk } from "./walk.ts";

/** The engine stands still while this much is sorted and written. Less would make more files to merge. */
const SPILL_BYTES = 16 * 2 ** 20;

/** The memory that the hot parts of all stores share. */
export interface HotBudget {
  /** How much of a load is sorted at a time. */
  readonly loadBytes: number;
  /** May have any store spill before it returns. */
  grow(bytes: number): void;
}

/**
 * A keyed store whose rows are in memory from when they are written until it spills them to a file. A key is in one of
 * the two parts, never in both. The hot part is checkpointed as any store in memory is, so a store that has never
 * spilled saves just what that would.
 */
export class DiskStore<Value> implements KeyedStore<Value>, Checkpointed {
  readonly journal: Checkpointed = this;
  /** What the budget has been told. */
  hotBytes = 0;
  private writes = 0;
  private readonly loader: Loader<Value>;

  constructor(
    private readonly hot: MemoryStore<Value>,
    readonly cold: ColdRows<Value>,
    private readonly budget: HotBudget,
  ) {
    this.loader = new Loader(hot, cold, budget.loadBytes);
  }

  get size(): number {
    return this.hot.size + this.cold.size + this.loader.size;
  }

  get bytes(): number {
    return this.bytesInMemory + this.bytesOnDisk;
  }

  private get bytesInMemory(): number {
    return this.hot.bytes + this.loader.bytesInMemory;
  }

  get bytesOnDisk(): number {
    return this.cold.bytes + this.loader.bytesOnDisk;
  }

  get version(): number {
    return this.hot.journal.version;
  }

  get storedRows(): number {
    return this.hot.journal.storedRows + this.cold.size;
  }

  get(key: CompactKey): Value | undefined {
    this.endLoad();
    const value = this.hot.get(key);
    return value !== undefined || this.cold.size === 0 ? value : this.cold.get(key);
  }

  guess(codes: Int32Array, count: number, found: (Value | undefined)[]): number {
    return this.hot.guess(codes, count, found);
  }

  put(key: CompactKey, value: Value): void {
    this.endLoad();
    this.loader.forgetHighest();
    const { size } = this.hot;
    this.hot.put(key, value);
    if (this.cold.size > 0 && this.hot.size > size) this.cold.delete(key);
    this.wrote();
  }

  load(key: CompactKey, value: Value): void {
    this.loader.add(key, value);
    this.writes++;
    if (this.bytesInMemory !== this.hotBytes) this.account();
  }

  delete(key: CompactKey): void {
    this.endLoad();
    const { size } = this.hot;
    this.hot.delete(key);
    if (this.cold.size > 0 && this.hot.size === size) this.cold.delete(key);
    this.wrote();
  }

  *scan(range: KeyRange = {}): Generator<[string, Value]> {
    const { hot, cold } = this;
    const { reverse = false } = range;
    let last: string | undefined;
    let runs: typeof cold.runs | undefined;
    let cursors: Cursor[] = [];
    let writes = -1;
    let hotRows: Iterator<[string, Value], undefined> | undefined;
    let hotRow: [string, Value] | undefined;
    for (;;) {
      this.endLoad();
      // A run's rows can only go, so its cursor outlasts writes. The hot part may have gained rows.
      if (runs !== cold.runs || writes !== this.writes) {
        const rest = last === undefined ? range : { ...range, from: last };
        if (runs !== cold.runs) cursors = cold.runs.map((run) => new Cursor(run, rest));
        for (const cursor of cursors) if (last !== undefined && cursor.peek() === last) cursor.advance();
        hotRows = hot.scan(rest);
        hotRow = hotRows.next().value;
        runs = cold.runs;
        writes = this.writes;
      }
      if (hotRow !== undefined && hotRow[0] === last) hotRow = hotRows?.next().value;

      last = hotRow?.[0];
      let nearest: Cursor | undefined;
      for (const cursor of cursors) {
        const key = cursor.peek();
        if (key === undefined || (last !== undefined && key < last === reverse)) continue;
        last = key;
        nearest = cursor;
      }
      if (last === undefined) return;
      const row = nearest ? [last, cold.valueAt(nearest.run, nearest.row)] : hotRow;
      nearest?.advance();
      yield row as [string, Value];
    }
  }

  *inGroups(): Generator<RowGroup<Value>> {
    this.endLoad();
    const walk = new Walk(this.hot, this.cold);
    for (let group = walk.next(); group !== null; group = walk.next()) yield group;
  }

  /** Moves some of what it has in memory into a new file. */
  spill(): void {
    const { hot, loader } = this;
    if (loader.bytesInMemory > hot.bytes) loader.spill();
    else if (hot.size > 0) {
      const keys = hot.oldestKeys(SPILL_BYTES).sort();
      this.cold.add(keys, (key) => hot.get(key) as Value);
      for (const key of keys) hot.delete(key);
    }
    this.hotBytes = this.bytesInMemory;
  }

  flush(newKey: () => string, changes: Changes, id: string): void {
    // The budget isn't told, as it might have a store spill that this checkpoint has saved already.
    this.loader.finish();
    this.hot.journal.flush(newKey, changes);
    this.cold.flush(changes, id);
  }

  restore(entries: Map<string, Uint8Array>, version: number, id: string): void {
    this.cold.restore(entries, id);
    // A segment at a time, as a checkpoint that was taken with more memory has to spill on its way in.
    for (const [key, entry] of entries) {
      if (key.endsWith(maskKeyOf(""))) continue;
      this.hot.journal.restoreSegment(key, entry, entries.get(maskKeyOf(key)), version);
      entries.delete(key);
      this.account();
    }
  }

  close(): void {
    this.loader.close();
    this.cold.close();
  }

  private endLoad(): void {
    if (!this.loader.isBusy) return;
    this.loader.finish();
    this.wrote();
  }

  private wrote(): void {
    this.writes++;
    this.cold.payForWrite();
    this.account();
  }

  private account(): void {
    const grown = this.bytesInMemory - this.hotBytes;
    this.hotBytes += grown;
    this.budget.grow(grown);
  }
}
