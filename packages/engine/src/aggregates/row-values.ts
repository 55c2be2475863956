import type { Json } from "@casement/topology";
import { estimateBytes } from "../records/size.ts";
import type { StateReader, StateWriter } from "../state/encoding.ts";
import type { Extras } from "./accumulator.ts";

/** A JSON value for each row, null by default. */
export class RowValues implements Extras {
  bytes = 0;
  private readonly values: Json[] = [];

  get(row: number): Json {
    return row < this.values.length ? (this.values[row] as Json) : null;
  }

  set(row: number, value: Json): void {
    const old = this.get(row);
    if (old === value) return;
    while (this.values.length <= row) this.values.push(null);
    this.bytes += (value === null ? 0 : estimateBytes(value)) - (old === null ? 0 : estimateBytes(old));
    this.values[row] = value;
  }

  write(row: number, writer: StateWriter): void {
    writer.json(this.get(row));
  }

  read(row: number, reader: StateReader): void {
    this.set(row, reader.json());
  }

  release(row: number): void {
    this.set(row, null);
  }
}
