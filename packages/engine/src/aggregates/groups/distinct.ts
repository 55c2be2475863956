import { canonicalJson, type Json } from "@casement/topology";
import type { CompactKey } from "../../records/keys.ts";
import { MOST_HASHES } from "../approx-distinct.ts";
import { estimateOf, HIGHEST_RANK, hashOf, REGISTERS, rankOf, registerOf } from "../hyperloglog.ts";
import { type Entries, owned, type Reducer } from "./reducer.ts";

/** Each value is an entry, with how many members have it. */
export function exactDistinct(entries: Entries): Reducer<number> {
  function change(distinct: number, input: Json, group: CompactKey, by: 1 | -1): number {
    const key = canonicalJson(input);
    const before = (entries.get(group, key) ?? 0) as number;
    if (before + by > 0) entries.put(group, key, before + by);
    else entries.delete(group, key);
    return distinct + Number(before + by > 0) - Number(before > 0);
  }
  return {
    blank: () => 0,
    add: (distinct, input, _, group) => change(distinct, input, group, 1),
    remove: (distinct, input, _, group) => change(distinct, input, group, -1),
    result: (distinct) => distinct,
  };
}

const MOST_RECENT = 16_384;

/** Numbers that are known to have an entry, which spares making its key. It starts afresh when it is full. */
class RecentNumbers {
  private readonly byGroup = new Map<CompactKey, Set<number>>();
  private size = 0;
  private deletes = 0;

  constructor(private readonly entries: Entries) {}

  /** False if it is there already. */
  add(group: CompactKey, value: number): boolean {
    const { byGroup, entries } = this;
    if (this.size >= MOST_RECENT || this.deletes !== entries.deletes) {
      byGroup.clear();
      [this.size, this.deletes] = [0, entries.deletes];
    }
    const numbers = byGroup.get(group);
    if (numbers?.has(value)) return false;
    if (numbers) numbers.add(value);
    else byGroup.set(owned(group) as CompactKey, new Set([value]));
    this.size++;
    return true;
  }
}

/** Where no member ever leaves, a value that comes again need not be counted. */
export function growingDistinct(entries: Entries): Reducer<number> {
  const recent = new RecentNumbers(entries);
  return {
    blank: () => 0,
    add(distinct, input, _, group) {
      if (typeof input === "number" && !recent.add(group, input)) return distinct;
      const key = canonicalJson(input);
      if (entries.get(group, key) !== undefined) return distinct;
      entries.put(group, key, 1);
      return distinct + 1;
    },
    result: (distinct) => distinct,
  };
}

/** So many registers lie in one entry, as a character each. */
const PAGE = 128;
const ZERO = 0x30;
const emptyPage = String.fromCharCode(ZERO).repeat(PAGE);

/** A count of the hashes while they are few, and then a sketch's counts of registers by rank. As in a window. */
export function approximateDistinct(entries: Entries): Reducer<number | number[]> {
  function raise(histogram: number[], hash: number, group: CompactKey): void {
    const [register, rank] = [registerOf(hash), rankOf(hash)];
    const [key, at] = [`r${Math.floor(register / PAGE)}`, register % PAGE];
    const page = (entries.get(group, key) ?? emptyPage) as string;
    const held = page.charCodeAt(at) - ZERO;
    if (rank <= held) return;
    (histogram[held] as number)--;
    (histogram[rank] as number)++;
    entries.put(group, key, page.slice(0, at) + String.fromCharCode(ZERO + rank) + page.slice(at + 1));
  }

  function toSketch(group: CompactKey): number[] {
    const histogram = new Array<number>(HIGHEST_RANK + 1).fill(0).fill(REGISTERS, 0, 1);
    for (const [key] of entries.scan(group, { prefix: "h" })) {
      entries.delete(group, key);
      raise(histogram, Number(key.slice(1)), group);
    }
    return histogram;
  }

  return {
    blank: () => 0,
    add(state, input, _, group) {
      const hash = hashOf(input);
      if (Array.isArray(state)) raise(state, hash, group);
      if (Array.isArray(state) || entries.get(group, `h${hash}`) !== undefined) return state;
      entries.put(group, `h${hash}`, true);
      return state < MOST_HASHES ? state + 1 : toSketch(group);
    },
    result: (state) => (Array.isArray(state) ? estimateOf(state) : state),
  };
}
