import type { Json } from "@casement/topology";
import { ownText } from "../../decoding/text.ts";
import type { CompactKey } from "../../records/keys.ts";
import { compositeKey, type KeyPart } from "../../state/composite-key.ts";
import type { KeyedStore } from "../../state/keyed-store.ts";

/** Orders a group's members, and tells them apart: an event's timestamp and then its arrival, or a row's key. */
export type Position = readonly KeyPart[];

/**
 * One aggregate over one group. Its state is small, and lies in the group's row. What grows with the members lies in
 * `Entries`. `add` and `remove` give the new state, and may change the old one. An input is never null.
 */
export interface Reducer<State extends Json = Json> {
  /** It never looks at a position, so the caller may spare making one. */
  readonly isUnordered?: boolean;
  blank(): State;
  add(state: State, input: Json, position: Position, group: CompactKey): State;
  /** Takes back just what `add` was given. One that has no `remove` keeps less. */
  remove?(state: State, input: Json, position: Position, group: CompactKey): State;
  result(state: State, group: CompactKey): Json;
}

/** One aggregate's ordered entries, by group. Each call costs O(log n). */
export class Entries {
  readonly prefix: string;
  /** How many there have been. While it stands still, an entry that was there still is. */
  deletes = 0;
  /** Calls in a row are mostly for one group. */
  private lastGroup: CompactKey | null = null;
  private lastPrefix = "";

  constructor(
    private readonly store: KeyedStore<Json>,
    slot: number,
  ) {
    this.prefix = `${slot}:`;
  }

  get(group: CompactKey, key: string): Json | undefined {
    return this.store.get(this.prefixOf(group) + key);
  }

  put(group: CompactKey, key: string, value: Json): void {
    this.store.put(this.prefixOf(group) + key, value);
  }

  delete(group: CompactKey, key: string): void {
    this.deletes++;
    this.store.delete(this.prefixOf(group) + key);
  }

  /** The group's entries that begin with `prefix`. `from` is included. */
  *scan(group: CompactKey, range: { prefix?: string; from?: string; reverse?: boolean } = {}) {
    const own = this.prefixOf(group);
    const from = range.from === undefined ? undefined : own + range.from;
    for (const [key, value] of this.store.scan({ ...range, prefix: own + (range.prefix ?? ""), from }))
      yield [key.slice(own.length), value] as [string, Json];
  }

  private prefixOf(group: CompactKey): string {
    if (group !== this.lastGroup) {
      this.lastGroup = group;
      this.lastPrefix = this.prefix + compositeKey(String(group));
    }
    return this.lastPrefix;
  }
}

/** For a value that is kept, which must not hold on to the batch that it came in. */
export const owned = (value: Json): Json => (typeof value === "string" ? ownText(value) : value);
