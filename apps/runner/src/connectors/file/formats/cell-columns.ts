// Cells are text with no type of its own: those of a table, and the named groups of a line's pattern.

import type { PlainColumn, ValueBatch } from "@casement/engine";
import {
  isNumeric,
  type JsonObject,
  matchField,
  numberText,
  type Spelling,
  setField,
} from "@casement/topology";
import { codesNote, findTextColumns, readText } from "./csv/codes.ts";
import { type CellReader, cellReaders } from "./csv/decimals.ts";
import { amountsNote } from "./csv/totals-and-units.ts";
import type { FormatSetting } from "./file-format.ts";
import type { Frames } from "./framing.ts";

export interface Column extends PlainColumn {
  read: CellReader;
}

/** `rows` are those at the start of the file. */
export function typeColumns(
  names: string[],
  rows: string[][],
  delimiter: string,
  { options: { decimal, textColumns }, writtenColumns, note, guesses }: FormatSetting,
): Column[] {
  const declared = writtenColumns.flatMap((name) => matchField(name, names) ?? []);
  const asText = findTextColumns([...(textColumns ?? []), ...declared], names);
  // A code such as 1.10 says nothing about the file's decimal mark, so text columns show no cells.
  const columns = names.map((name, column) => ({
    name,
    cells: asText.has(name) ? [] : rows.map((cells) => cells[column] ?? ""),
  }));
  const readers = cellReaders(
    columns.map(({ cells }) => cells),
    delimiter,
    decimal,
    { note, guesses },
  );
  const codes = codesNote(columns, decimal ? [decimal] : delimiter === "," ? ["."] : [".", ","]);
  for (const found of [codes, amountsNote(columns)]) if (found) note(found);
  return readers.map(({ read, mark }, column) => {
    const name = names[column] ?? "";
    return asText.has(name) ? { name, read: readText, cells: "text" } : { name, read, cells: mark };
  });
}

/** Gives a row's cells in the order of the columns, or is as a `RecordReader`. */
export type RowReader = (text: string, line: number) => string[] | undefined;

/** As a `RecordReader`. It adds how the row's numbers were written to `spellings`, where that shows. */
export type RowDecoder = (
  text: string,
  line: number,
  index: number,
  spellings: Map<number, Spelling[]>,
) => JsonObject | undefined;

export function rowDecoder(
  { needsSpellings }: FormatSetting,
  columns: Column[],
  readRow: RowReader,
): RowDecoder {
  return (text, line, index, spellings) => {
    const cells = readRow(text, line);
    if (!cells) return undefined;
    const value: JsonObject = {};
    columns.forEach(({ name, read }, at) => {
      setField(value, name, read(cells[at] ?? ""));
    });
    const spelt = needsSpellings ? spellingsOf(columns, cells, value) : [];
    if (spelt.length > 0) spellings.set(index, spelt);
    return value;
  };
}

export function rowBatcher(
  setting: FormatSetting,
  columns: Column[],
  readRow: RowReader,
): (bytes: Buffer, frames: Frames) => ValueBatch {
  const decodeRow = rowDecoder(setting, columns, readRow);
  return (bytes, frames) => {
    const spellings = new Map<number, Spelling[]>();
    const read = (text: string, line: number, index: number) => decodeRow(text, line, index, spellings);
    return { ...setting.decoder.decode(bytes, frames, "line", read), spellings };
  };
}

/** An equal number in another column is listed too, so that it doesn't take on this one's spelling. */
function spellingsOf(columns: Column[], cells: string[], value: JsonObject): Spelling[] {
  const numbers = columns.flatMap(({ name: field }, at) => {
    const number = value[field];
    return isNumeric(number) ? { field, number: numberText(number), text: cells[at]?.trim() ?? "" } : [];
  });
  const unusual = new Set(numbers.filter(({ number, text }) => number !== text).map(({ number }) => number));
  return numbers.filter(({ number }) => unusual.has(number));
}
