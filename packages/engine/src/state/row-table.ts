/**
 * Rows of numbers in one typed array, named by small integers that are used again once freed. A million
 * of them cost the garbage collector nothing.
 */
export class RowTable {
  readonly width: number;
  /** Row r's columns start at `r * width`. The array is replaced when the table grows. */
  cells: Float64Array;
  /** Every row in use is below this. */
  limit = 0;
  private readonly freed: number[] = [];
  private readonly blank: Float64Array;

  /** `blank` gives each column's value in a new row. */
  constructor(blank: readonly number[]) {
    this.blank = Float64Array.from(blank);
    this.width = blank.length;
    this.cells = new Float64Array(this.width * 16);
  }

  get size(): number {
    return this.limit - this.freed.length;
  }

  get bytes(): number {
    return this.size * this.width * 8;
  }

  allocate(): number {
    const row = this.freed.pop() ?? this.limit++;
    if (this.limit * this.width > this.cells.length) {
      const larger = new Float64Array(this.cells.length * 2);
      larger.set(this.cells);
      this.cells = larger;
    }
    const { cells, width, blank } = this;
    for (let column = 0; column < width; column++) cells[row * width + column] = blank[column] as number;
    return row;
  }

  /** For reading ahead: the row that `allocate` will give after so many others, or else 0. */
  comingRow(after: number): number {
    return after < this.freed.length ? (this.freed[this.freed.length - 1 - after] as number) : 0;
  }

  free(row: number): void {
    this.freed.push(row);
  }

  get(row: number, column: number): number {
    return this.cells[row * this.width + column] as number;
  }

  /** For reading ahead: reads both ends of a row, which may lie in two cache lines. */
  peek(row: number): number {
    return this.get(row, 0) + this.get(row, this.width - 1);
  }

  /** For a column that holds the name of a row. */
  getId(row: number, column: number): number {
    return this.get(row, column) | 0;
  }

  set(row: number, column: number, value: number): void {
    this.cells[row * this.width + column] = value;
  }

  add(row: number, column: number, amount: number): void {
    this.set(row, column, this.get(row, column) + amount);
  }

  raise(row: number, column: number, value: number): void {
    if (value > this.get(row, column)) this.set(row, column, value);
  }
}
