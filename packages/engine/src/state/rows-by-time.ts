import { BTreeEx } from "sorted-btree/extended/index.js";
import { RowLists } from "./row-lists.ts";
import type { RowTable } from "./row-table.ts";

/** Slight disorder moves fewer rows than these, and so keeps the quicker list. */
const MOST_MOVED = 256;

const noRows: readonly number[] = [];

/** A row, or a place just after all rows of a time. */
type Place = number | { time: number };

/**
 * Each key's rows by time, then arrival. They lie in a plain list, which is quickest while rows come and go at its
 * ends. A long list that gets a row in its middle becomes a B-tree, until the key has no rows left.
 */
export class RowsByTime {
  private readonly lists: RowLists;
  private readonly trees = new Map<number, BTreeEx<Place, undefined>>();

  constructor(
    private readonly table: RowTable,
    private readonly timeColumn: number,
    private readonly arrivalColumn: number,
    private readonly mostMoved = MOST_MOVED,
  ) {
    this.lists = new RowLists(table, timeColumn);
  }

  /** The row arrived after all others. If none has a later time either, `isLatest` spares the search. */
  add(key: number, row: number, isLatest: boolean): void {
    const { lists } = this;
    const tree = this.treeOf(key);
    if (tree !== undefined) {
      tree.set(row, undefined);
      return;
    }
    const size = lists.size(key);
    const index = isLatest ? size : lists.countUpTo(key, this.timeOf(row));
    if (Math.min(index, size - index) <= this.mostMoved) lists.insert(key, index, row);
    else this.plantTree(key).set(row, undefined);
  }

  remove(key: number, row: number): void {
    const tree = this.treeOf(key);
    if (tree === undefined) this.lists.remove(key, row);
    else if (tree.delete(row) && tree.size === 0) this.trees.delete(key);
  }

  /** Both ends are included. */
  between(key: number, from: number, to: number): readonly number[] {
    const { lists } = this;
    const tree = this.treeOf(key);
    if (tree !== undefined)
      return tree.getRange({ time: from - 1 }, { time: to }).map(([row]) => row as number);
    const first = lists.countUpTo(key, from - 1);
    if (first === lists.size(key)) return noRows;
    const beyond = lists.countUpTo(key, to);
    const found: number[] = [];
    for (let index = first; index < beyond; index++) found.push(lists.at(key, index));
    return found;
  }

  /** The last row at or before a time and the first after it, as far as there are any. */
  around(key: number, time: number): number[] {
    const { lists } = this;
    const tree = this.treeOf(key);
    if (tree !== undefined)
      return [tree.nextLowerKey({ time }), tree.nextHigherKey({ time })].filter(
        (row) => typeof row === "number",
      );
    const after = lists.countUpTo(key, time);
    return [after - 1, after]
      .filter((index) => index >= 0 && index < lists.size(key))
      .map((index) => lists.at(key, index));
  }

  /** For reading ahead: fills `rows` with the first or last row of each key, or 0. */
  fetch(keys: Int32Array, count: number, end: "first" | "last", rows: Int32Array): void {
    const { lists } = this;
    for (let at = 0; at < count; at++) rows[at] = lists.size(keys[at] as number);
    for (let at = 0; at < count; at++) {
      const size = rows[at] as number;
      if (size > 0) rows[at] = lists.at(keys[at] as number, end === "first" ? 0 : size - 1);
    }
  }

  /** After a restore, which adds all rows as the latest, in any order. */
  sort(): void {
    this.lists.sort((a, b) => this.arrivalOf(a) - this.arrivalOf(b));
  }

  private treeOf(key: number): BTreeEx<Place, undefined> | undefined {
    return this.trees.size === 0 ? undefined : this.trees.get(key);
  }

  private plantTree(key: number): BTreeEx<Place, undefined> {
    const tree = new BTreeEx<Place, undefined>(undefined, this.compare);
    for (const row of this.lists.all(key)) {
      tree.set(row, undefined);
      this.lists.remove(key, row);
    }
    this.trees.set(key, tree);
    return tree;
  }

  private readonly compare = (a: Place, b: Place): number =>
    this.timeOf(a) - this.timeOf(b) || this.arrivalOf(a) - this.arrivalOf(b);

  private timeOf(place: Place): number {
    return typeof place === "number" ? this.table.get(place, this.timeColumn) : place.time;
  }

  private arrivalOf(place: Place): number {
    return typeof place === "number" ? this.table.get(place, this.arrivalColumn) : Number.MAX_SAFE_INTEGER;
  }
}
