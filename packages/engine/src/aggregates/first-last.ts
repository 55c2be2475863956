import type { Json } from "@casement/topology";
import type { RowTable } from "../state/row-table.ts";
import type { Accumulator } from "./accumulator.ts";
import { RowValues } from "./row-values.ts";

/** The value with the lowest or highest timestamp, which the column holds. A tie goes by arrival. */
export class FirstOrLast implements Accumulator {
  readonly extras = new RowValues();

  constructor(
    private readonly table: RowTable,
    private readonly column: number,
    private readonly last: boolean,
  ) {}

  add(row: number, value: Json, timestamp: number): void {
    const held = this.table.get(row, this.column);
    if (this.last ? timestamp < held : timestamp >= held) return;
    this.table.set(row, this.column, timestamp);
    this.extras.set(row, value);
  }

  merge(into: number, from: number): void {
    const value = this.extras.get(from);
    if (value !== null) this.add(into, value, this.table.get(from, this.column));
  }

  result(row: number): Json {
    return this.extras.get(row);
  }
}
