import type { Json } from "@casement/topology";
import type { CompactKey } from "../records/keys.ts";
import { estimateBytes } from "../records/size.ts";
import type { StateReader, StateWriter } from "./encoding.ts";
import type { Slots } from "./slots.ts";

export interface ValueCodec<Value> {
  /** Raise it when the encoding changes, and go on reading the older ones by `reader.version`. Default: 1. */
  readonly version?: number;
  write(value: Value, writer: StateWriter): void;
  /** May be called for a row at any time and more than once, or never. The reader's bytes don't outlast the call. */
  read(reader: StateReader): Value;
  /** Roughly the memory that a value takes. */
  bytes(value: Value): number;
  /** Default: the values are kept as they are. */
  slots?(): Slots<Value>;
}

export const jsonCodec: ValueCodec<Json> = {
  write: (value, writer) => writer.json(value),
  read: (reader) => reader.json(),
  bytes: estimateBytes,
};

export const numberCodec: ValueCodec<number> = {
  write: (value, writer) => writer.number(value),
  read: (reader) => reader.number(),
  bytes: () => 8,
};

/** For a store that is a set of keys. */
export const keyOnlyCodec: ValueCodec<true> = { write() {}, read: () => true, bytes: () => 0 };

export interface KeyRange {
  prefix?: string;
  /** The scan starts at this key, which is included: the lowest to give, or in reverse the highest. */
  from?: string;
  reverse?: boolean;
}

export const GROUP_ROWS = 128;

/** At least one entry, and at most `GROUP_ROWS`. */
export interface RowGroup<Value> {
  keys: CompactKey[];
  values: Value[];
}

/**
 * Values by key, in the order of the keys' UTF-16 code units, and part of every checkpoint. A number as a key stands
 * for its digits; `compositeKey` makes keys that sort by value.
 *
 * The rows may lie on disk. So keep no second copy of them, don't scan them all at a start, and `put` a value again
 * after changing it: `get` may give the stored object or a copy.
 */
export interface KeyedStore<Value> {
  /** In rows. */
  readonly size: number;
  readonly bytes: number;
  get(key: CompactKey): Value | undefined;
  /**
   * As `KeyTable.guess`, and fills `found` with what is mostly the value of each key, but possibly another one or none.
   * It never waits for the disk.
   */
  guess(codes: Int32Array, count: number, found: (Value | undefined)[]): number;
  put(key: CompactKey, value: Value): void;
  /**
   * As `put`, for many rows in a row that nothing reads meanwhile. They may go straight to disk. Until the next call of
   * another kind, `size` may count a key once for each time that it was loaded.
   */
  load(key: CompactKey, value: Value): void;
  delete(key: CompactKey): void;
  /**
   * Costs O(log n) and a step for each entry taken, so leave the loop to stop early. The store may be changed
   * meanwhile: the scan goes on after the last key that it gave.
   */
  scan(range?: KeyRange): Iterable<[key: string, value: Value]>;
  /**
   * All entries in order, far quicker than a `scan` gives them. Meanwhile, only a key that it has given may be put or
   * deleted.
   */
  inGroups(): Iterable<RowGroup<Value>>;
}

/** As `inGroups`, one at a time. */
export function* entriesOf<Value>(store: KeyedStore<Value>): Generator<[key: CompactKey, value: Value]> {
  for (const { keys, values } of store.inGroups())
    for (let at = 0; at < keys.length; at++) yield [keys[at] as CompactKey, values[at] as Value];
}
