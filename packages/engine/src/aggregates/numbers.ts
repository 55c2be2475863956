import { isNumeric, type Json } from "@casement/topology";
import type { RowTable } from "../state/row-table.ts";
import type { Accumulator } from "./accumulator.ts";
import { RowValues } from "./row-values.ts";

function finiteOrNull(value: number): number | null {
  return Number.isFinite(value) ? value : null;
}

export class Count implements Accumulator {
  constructor(
    private readonly table: RowTable,
    private readonly column: number,
  ) {}

  add(row: number): void {
    this.table.add(row, this.column, 1);
  }

  merge(into: number, from: number): void {
    this.table.add(into, this.column, this.table.get(from, this.column));
  }

  result(row: number): Json {
    return this.table.get(row, this.column);
  }
}

export class Sum implements Accumulator {
  constructor(
    private readonly table: RowTable,
    private readonly column: number,
  ) {}

  add(row: number, value: Json): void {
    if (typeof value === "number") this.table.add(row, this.column, value);
    else if (typeof value === "bigint") this.table.add(row, this.column, Number(value));
  }

  merge(into: number, from: number): void {
    this.table.add(into, this.column, this.table.get(from, this.column));
  }

  result(row: number): Json {
    return finiteOrNull(this.table.get(row, this.column));
  }
}

/** A sum, and in the next column a count. */
export class Average implements Accumulator {
  constructor(
    private readonly table: RowTable,
    private readonly column: number,
  ) {}

  add(row: number, value: Json): void {
    if (isNumeric(value)) this.include(row, Number(value), 1);
  }

  merge(into: number, from: number): void {
    this.include(into, this.table.get(from, this.column), this.table.get(from, this.column + 1));
  }

  result(row: number): Json {
    return finiteOrNull(this.table.get(row, this.column) / this.table.get(row, this.column + 1));
  }

  private include(row: number, sum: number, count: number): void {
    this.table.add(row, this.column, sum);
    this.table.add(row, this.column + 1, count);
  }
}

/** The lowest or highest number. The column is NaN while that is an integer which a double can't hold. */
export class Extreme implements Accumulator {
  readonly extras = new RowValues();

  constructor(
    private readonly table: RowTable,
    private readonly column: number,
    private readonly highest: boolean,
  ) {}

  add(row: number, value: Json): void {
    if (!isNumeric(value)) return;
    const held = this.table.get(row, this.column);
    const best = Number.isNaN(held) ? (this.extras.get(row) as bigint) : held;
    if (this.highest ? value <= best : value >= best) return;
    this.table.set(row, this.column, typeof value === "number" ? value : Number.NaN);
    if (typeof value === "bigint") this.extras.set(row, value);
  }

  merge(into: number, from: number): void {
    this.add(into, this.result(from));
  }

  result(row: number): Json {
    const held = this.table.get(row, this.column);
    return Number.isNaN(held) ? this.extras.get(row) : finiteOrNull(held);
  }
}
