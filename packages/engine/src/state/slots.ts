import type { CompactKey } from "../records/keys.ts";

/** Where a store in memory keeps its values, by the numbers of their keys. */
export interface Slots<Value> {
  /** `key` is the one that the value was set under. */
  get(row: number, key: CompactKey): Value;
  /** As `get`, but the value lasts only until the next `set` or `clear`. */
  lend(row: number, key: CompactKey): Value;
  set(row: number, key: CompactKey, value: Value): void;
  clear(row: number): void;
  /** As `KeyedStore.guess`, for rows that may be free. */
  guess(rows: Int32Array, count: number, found: (Value | undefined)[]): number;
}

export class ObjectSlots<Value> implements Slots<Value> {
  private readonly values: (Value | undefined)[] = [];

  get(row: number): Value {
    return this.values[row] as Value;
  }

  lend(row: number): Value {
    return this.get(row);
  }

  set(row: number, _key: CompactKey, value: Value): void {
    this.values[row] = value;
  }

  clear(row: number): void {
    this.values[row] = undefined;
  }

  guess(rows: Int32Array, count: number, found: (Value | undefined)[]): number {
    for (let at = 0; at < count; at++) found[at] = this.values[rows[at] as number];
    return 0;
  }
}
