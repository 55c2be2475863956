import {
  DOUBLE_DIGITS,
  divide,
  type Exact,
  isNumeric,
  type Json,
  type Numeric,
  shortProduct,
  shortSum,
  toExact,
  toResult,
} from "@casement/topology";
import type { StateReader, StateWriter } from "../state/encoding.ts";
import type { RowTable } from "../state/row-table.ts";
import type { Accumulator, Extras } from "./accumulator.ts";

const LONG_TOTAL_BYTES = 200;

/**
 * The total keeps all its digits, and only the result is rounded. So the order of the terms plays no part, and adding
 * a term's negative takes it back out. The column holds the total while that is short, and NaN from then on.
 */
export class Sum implements Accumulator, Extras {
  readonly extras = this;
  private readonly longTotals = new Map<number, Exact>();

  constructor(
    protected readonly table: RowTable,
    protected readonly column: number,
  ) {}

  get bytes(): number {
    return this.longTotals.size * LONG_TOTAL_BYTES;
  }

  add(row: number, value: Json): void {
    if (isNumeric(value)) this.addTerm(row, value);
  }

  merge(into: number, from: number): void {
    const total = this.table.get(from, this.column);
    if (Number.isNaN(total)) this.addLong(into, this.exactTotal(from));
    else this.addTerm(into, total);
  }

  result(row: number): Numeric | null {
    const total = this.table.get(row, this.column);
    return Number.isNaN(total) ? toResult(this.exactTotal(row)) : total;
  }

  write(row: number, writer: StateWriter): void {
    if (Number.isNaN(this.table.get(row, this.column))) writer.json(this.exactTotal(row).toString());
  }

  read(row: number, reader: StateReader): void {
    const total = this.table.get(row, this.column);
    if (reader.version === 1) this.migrate(row, total);
    else if (Number.isNaN(total)) this.longTotals.set(row, toExact(reader.json() as string));
  }

  release(row: number): void {
    if (this.longTotals.size > 0) this.longTotals.delete(row);
  }

  /** Rows of version 1 added doubles, so a fraction's digits past the 15th are noise. An overflow stays null. */
  private migrate(row: number, total: number): void {
    if (!Number.isFinite(total)) {
      this.table.set(row, this.column, Number.NaN);
      this.longTotals.set(row, toExact("1e400"));
    } else if (Math.abs(total) < 1e13) {
      this.table.set(row, this.column, Number(total.toPrecision(DOUBLE_DIGITS)));
    }
  }

  private addTerm(row: number, term: Numeric): void {
    const total = typeof term === "number" ? shortSum(this.table.get(row, this.column), term) : Number.NaN;
    if (Number.isNaN(total)) this.addLong(row, toExact(term));
    else this.table.set(row, this.column, total);
  }

  /** Adds a number's square, with all its digits. */
  addSquare(row: number, value: Numeric): void {
    const square = typeof value === "number" ? shortProduct(value, value) : Number.NaN;
    if (Number.isNaN(square)) this.addLong(row, toExact(value).times(toExact(value)));
    else this.addTerm(row, square);
  }

  private addLong(row: number, term: Exact): void {
    this.longTotals.set(row, this.exactTotal(row).plus(term));
    this.table.set(row, this.column, Number.NaN);
  }

  exactTotal(row: number): Exact {
    return this.longTotals.get(row) ?? toExact(this.table.get(row, this.column));
  }
}

/** A sum, and in the next column a count. */
export class SumOrNull extends Sum {
  override add(row: number, value: Json): void {
    super.add(row, value);
    if (isNumeric(value)) this.table.add(row, this.column + 1, 1);
  }

  override merge(into: number, from: number): void {
    super.merge(into, from);
    this.table.add(into, this.column + 1, this.table.get(from, this.column + 1));
  }

  override result(row: number): Numeric | null {
    return this.table.get(row, this.column + 1) === 0 ? null : super.result(row);
  }
}

export class Average extends SumOrNull {
  override result(row: number): number | null {
    const sum = super.result(row);
    return sum === null ? null : divide(sum, this.table.get(row, this.column + 1));
  }
}
