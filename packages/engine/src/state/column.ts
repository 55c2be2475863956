/** A number for each row or key of a table that somebody else owns. */
export class Column {
  private cells = new Float64Array(0);

  /** `blank` is the value of a cell that was never set. */
  constructor(private readonly blank: number) {}

  get(index: number): number {
    return index < this.cells.length ? (this.cells[index] as number) : this.blank;
  }

  set(index: number, value: number): void {
    if (index >= this.cells.length) {
      const larger = new Float64Array((index + 8) * 2).fill(this.blank);
      larger.set(this.cells);
      this.cells = larger;
    }
    this.cells[index] = value;
  }

  reset(index: number): void {
    this.set(index, this.blank);
  }
}
