import { BlockPool } from "./block-pool.ts";
import type { RowTable } from "./row-table.ts";

/** No row. */
export const NONE = -1;

// A list's header. FIRST is where its rows start in the pool; a list with no block keeps its one row there.
const FIRST = 0;
const SIZE = 1;
const BLOCK = 2;
const CAPACITY = 3;
const HEADER = 4;

/**
 * Each key's rows, in ascending order of one column. A change moves the rows between it and the nearer end, so
 * neither input that comes oldest first nor input that comes newest first moves any.
 */
export class RowLists {
  private headers = new Int32Array(0);
  private readonly pool = new BlockPool();

  constructor(
    private readonly table: RowTable,
    private readonly orderColumn: number,
  ) {}

  size(key: number): number {
    return key * HEADER < this.headers.length ? this.get(key, SIZE) : 0;
  }

  /** `index` must be below `size(key)`. */
  at(key: number, index: number): number {
    const first = this.get(key, FIRST);
    return this.get(key, CAPACITY) === 0 ? first : (this.pool.cells[first + index] as number);
  }

  /** For reading ahead: the row at this index, or else the key's last. The key must have one. */
  peek(key: number, index: number): number {
    return this.at(key, Math.min(index, this.get(key, SIZE) - 1));
  }

  all(key: number): number[] {
    const rows: number[] = [];
    for (let index = 0; index < this.size(key); index++) rows.push(this.at(key, index));
    return rows;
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
    if (key * HEADER >= this.headers.length) this.addHeaders(key);
    const size = this.get(key, SIZE);
    if (size === 0) {
      this.set(key, FIRST, row);
    } else {
      const atFront = index * 2 < size;
      if (!this.hasRoom(key, atFront)) {
        const capacity = 1 << (32 - Math.clz32(size + (size >> 1) + 1));
        this.move(key, capacity, index === size ? 0 : (capacity - size) >> 1);
      }
      const { cells } = this.pool;
      const first = this.get(key, FIRST);
      if (atFront) {
        if (index > 0) cells.copyWithin(first - 1, first, first + index);
        cells[first + index - 1] = row;
        this.set(key, FIRST, first - 1);
      } else {
        if (index < size) cells.copyWithin(first + index + 1, first + index, first + size);
        cells[first + index] = row;
      }
    }
    this.set(key, SIZE, size + 1);
  }

  /** A restore, which gives rows in any order, appends them all and then calls `sort`. */
  append(key: number, row: number): void {
    this.insert(key, this.size(key), row);
  }

  remove(key: number, row: number): void {
    const size = this.get(key, SIZE) - 1;
    if (size > 0) {
      const { cells } = this.pool;
      const first = this.get(key, FIRST);
      if (cells[first] === row) {
        this.set(key, FIRST, first + 1);
      } else {
        const at = cells.indexOf(row, first + this.countUpTo(key, this.orderOf(row) - 1));
        if ((at - first) * 2 < size) {
          cells.copyWithin(first + 1, first, at);
          this.set(key, FIRST, first + 1);
        } else {
          cells.copyWithin(at, at + 1, first + size + 1);
        }
      }
    }
    this.set(key, SIZE, size);
    if (size === 1) this.move(key, 0, 0);
  }

  sort(breakTie: (a: number, b: number) => number = () => 0): void {
    for (let key = 0; key * HEADER < this.headers.length; key++) {
      if (this.size(key) < 2) continue;
      const sorted = this.all(key).sort((a, b) => this.orderOf(a) - this.orderOf(b) || breakTie(a, b));
      this.pool.cells.set(sorted, this.get(key, FIRST));
    }
  }

  private hasRoom(key: number, atFront: boolean): boolean {
    const capacity = this.get(key, CAPACITY);
    const offset = this.get(key, FIRST) - this.get(key, BLOCK);
    return capacity > 0 && (atFront ? offset > 0 : offset + this.get(key, SIZE) < capacity);
  }

  /** Moves a list to `offset` in a new block, or its only row into the header. */
  private move(key: number, capacity: number, offset: number): void {
    const block = capacity === 0 ? 0 : this.pool.allocate(capacity);
    const first = capacity === 0 ? this.at(key, 0) : block + offset;
    for (let index = 0; index < this.get(key, SIZE) && capacity > 0; index++) {
      this.pool.cells[first + index] = this.at(key, index);
    }
    if (this.get(key, CAPACITY) > 0) this.pool.free(this.get(key, BLOCK), this.get(key, CAPACITY));
    this.set(key, FIRST, first);
    this.set(key, BLOCK, block);
    this.set(key, CAPACITY, capacity);
  }

  private addHeaders(key: number): void {
    const larger = new Int32Array((key + 8) * 2 * HEADER);
    larger.set(this.headers);
    this.headers = larger;
  }

  private orderOf(row: number): number {
    return this.table.get(row, this.orderColumn);
  }

  private get(key: number, word: number): number {
    return this.headers[key * HEADER + word] as number;
  }

  private set(key: number, word: number, value: number): void {
    this.headers[key * HEADER + word] = value;
  }
}
