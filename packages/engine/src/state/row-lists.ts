import type { RowTable } from "./row-table.ts";

/** No row. */
export const NONE = -1;

/** Each key's rows, in ascending order of one column. Most keys have one row, which needs no array. */
export class RowLists {
  private readonly lists: (number | number[])[] = [];

  constructor(
    private readonly table: RowTable,
    private readonly orderColumn: number,
  ) {}

  size(key: number): number {
    const list = this.listOf(key);
    return typeof list === "number" ? Number(list !== NONE) : list.length;
  }

  /** `index` must be below `size(key)`. */
  at(key: number, index: number): number {
    const list = this.listOf(key);
    return typeof list === "number" ? list : (list[index] as number);
  }

  /** Valid until the key's rows next change. */
  all(key: number): readonly number[] {
    const list = this.listOf(key);
    if (typeof list !== "number") return list;
    return list === NONE ? [] : [list];
  }

  /** How many of the key's rows are at or before `value`, which is also where a new one goes. */
  countUpTo(key: number, value: number): number {
    let high = this.size(key);
    let low = high;
    // Records come mostly in order, so the search starts at the end, in steps that double.
    for (let step = 1; low > 0 && this.orderOf(this.at(key, low - 1)) > value; step *= 2) {
      high = low - 1;
      low = Math.max(0, low - step);
    }
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.orderOf(this.at(key, middle)) <= value) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  insert(key: number, index: number, row: number): void {
    while (this.lists.length <= key) this.lists.push(NONE);
    const list = this.listOf(key);
    if (list === NONE) this.lists[key] = row;
    else if (typeof list === "number") this.lists[key] = index === 0 ? [row, list] : [list, row];
    else if (index === list.length) list.push(row);
    else list.splice(index, 0, row);
  }

  remove(key: number, row: number): void {
    const list = this.listOf(key);
    if (typeof list === "number") this.lists[key] = NONE;
    else if (list.length === 2) this.lists[key] = list[list[0] === row ? 1 : 0] as number;
    else if (list[0] === row) list.shift();
    else list.splice(list.lastIndexOf(row, this.countUpTo(key, this.orderOf(row)) - 1), 1);
  }

  /** For a restore, which gives rows in any order: append them all, then `sort`. */
  append(key: number, row: number): void {
    this.insert(key, this.size(key), row);
  }

  sort(breakTie: (a: number, b: number) => number = () => 0): void {
    for (const list of this.lists) {
      if (typeof list !== "number") list.sort((a, b) => this.orderOf(a) - this.orderOf(b) || breakTie(a, b));
    }
  }

  private orderOf(row: number): number {
    return this.table.get(row, this.orderColumn);
  }

  private listOf(key: number): number | number[] {
    return key < this.lists.length ? (this.lists[key] as number | number[]) : NONE;
  }
}
