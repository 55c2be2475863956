import type { KeyRanges } from "../api/input.ts";
import { viewOf } from "./bytes.ts";
import { Area, Cells, ColumnWord, Table } from "./layout.ts";
import { scannerModule } from "./wasm.ts";

export interface PlainColumn {
  name: string;
  /** "text" keeps cells as they are written. Otherwise it is the decimal mark, or null to leave fractions out. */
  cells: "text" | "." | "," | null;
}

export interface PlainTable {
  /** One ASCII character. */
  delimiter: string;
  columns: readonly PlainColumn[];
  /** A row that has one of these in its first two cells is left out, also with other capitals or spaces around it. */
  watched: readonly string[];
  /** Leaves out a row with a number that JSON would spell otherwise, such as 1.50. */
  keepsSpellings: boolean;
}

/** Rows as JSON objects. One that was left out starts at -1, and ends where it would stand. */
export interface JsonRows {
  bytes: Uint8Array;
  starts: Int32Array;
  ends: Int32Array;
}

/** The module's memory never shrinks, so it gets no batch that might need more than this. */
const MOST_BYTES = 8 * 2 ** 20;
/** The module reads and writes up to 16 bytes too far. */
const PADDING = 32;
const encoder = new TextEncoder();

/** Turns the rows of a CSV file into JSON, with no string or object made, as far as their cells are plain. */
export class PlainRows {
  private readonly table: Uint8Array;
  /** The most by which a row grows. */
  private readonly growth: number;

  constructor({ delimiter, columns, watched, keepsSpellings }: PlainTable) {
    const labels = columns.map(({ name }, at) =>
      encoder.encode(`${at === 0 ? "{" : ","}${JSON.stringify(name)}:`),
    );
    const texts = watched.map((text) => encoder.encode(text));
    const lengthOf = (all: Uint8Array[]) => all.reduce((sum, { length }) => sum + length + 4, 0);
    let end = Table.Bytes + columns.length * ColumnWord.Bytes;
    const table = new Uint8Array(Math.ceil((end + lengthOf(labels) + lengthOf(texts)) / 8) * 8);
    const view = viewOf(table);
    const set = (at: number, value: number) => view.setInt32(at, value, true);
    const append = (bytes: Uint8Array) => {
      table.set(bytes, end);
      end += bytes.length;
    };

    set(Table.BeyondColumns, Area.Scratch + end);
    set(Table.Delimiter, delimiter.charCodeAt(0));
    set(Table.KeepsSpellings, Number(keepsSpellings));
    for (const [index, { cells }] of columns.entries()) {
      const [column, label] = [Table.Bytes + index * ColumnWord.Bytes, labels[index] as Uint8Array];
      set(column + ColumnWord.Label, Area.Scratch + end);
      set(column + ColumnWord.LabelLength, label.length);
      set(
        column + ColumnWord.Cells,
        cells === "text" ? Cells.Text : (cells?.charCodeAt(0) ?? Cells.NoFractions),
      );
      append(label);
    }
    set(Table.Watched, Area.Scratch + end);
    for (const text of texts) {
      set(end, text.length);
      end += 4;
      append(text);
    }
    set(Table.BeyondWatched, Area.Scratch + end);
    const lengths = texts.reduce((bits, { length }) => bits | (1n << BigInt(length % 64)), 0n);
    view.setBigUint64(Table.WatchedLengths, lengths, true);
    this.table = table;
    this.growth = lengthOf(labels) + 1;
  }

  /** `rows` are in order, and sound UTF-8. Null if they are too large. */
  write({ bytes, starts, ends }: KeyRanges, count: number): JsonRows | null {
    const length = ends[count - 1] ?? 0;
    const rangesAt = Area.Scratch + this.table.length;
    const rowsAt = rangesAt + count * 8;
    const jsonAt = rowsAt + length + PADDING;
    const beyond = jsonAt + length + count * this.growth + PADDING;
    if (beyond - Area.Scratch > MOST_BYTES) return null;

    const module = scannerModule();
    module.reserve(beyond);
    module.bytes.set(this.table, Area.Scratch);
    module.bytes.set(bytes.subarray(0, length), rowsAt);
    const ranges = module.words.subarray(rangesAt / 4, rowsAt / 4);
    for (let index = 0; index < count; index++) {
      ranges[index * 2] = rowsAt + (starts[index] as number);
      ranges[index * 2 + 1] = rowsAt + (ends[index] as number);
    }
    const written = module.exports.writeRows(Area.Scratch, rangesAt, count, jsonAt);
    const json = {
      bytes: module.bytes.slice(jsonAt, jsonAt + written),
      starts: new Int32Array(count),
      ends: new Int32Array(count),
    };
    for (let index = 0; index < count; index++) {
      json.starts[index] = ranges[index * 2] as number;
      json.ends[index] = ranges[index * 2 + 1] as number;
    }
    return json;
  }
}
