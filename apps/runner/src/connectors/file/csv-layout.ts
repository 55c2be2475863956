import type { FileSourcePlan } from "@casement/topology";
import { InputError } from "../../errors.ts";
import type { Note } from "../types.ts";
import { codesNote, findTextColumns, readText } from "./csv-codes.ts";
import { type CellReader, cellReaders } from "./csv-decimals.ts";
import { cellSplitter, rowFramer } from "./csv-rows.ts";
import { guessLineEnd } from "./framing.ts";
import { decodeRecord, type TextStream } from "./text-stream.ts";

export interface Column {
  name: string;
  read: CellReader;
}

/** How a table is written, as far as the start of its file shows. */
export interface CsvLayout {
  delimiter: string;
  /** Spaces follow the delimiters, to line up the cells, and are no part of them. */
  padded: boolean;
  header: Row;
  columns: Column[];
  /** The program that wrote the file leaves out empty cells at the end of a row. */
  hasShortRows: boolean;
}

interface Row {
  line: number;
  cells: string[];
}

const delimiterNames = new Map([
  [",", "commas"],
  ["\t", "tabs"],
  [";", "semicolons"],
  ["|", "bars"],
]);

/** Null for a file that has no rows. */
export function guessLayout(
  text: TextStream,
  options: FileSourcePlan,
  note: (note: Note) => void,
): CsvLayout | null {
  const declared = /^"?sep=(.)"?\s*[\r\n]/i.exec(text.head.toString("latin1", 0, 20))?.[1];
  const rowsBy = (delimiter: string, limit: number): Row[] =>
    readRows(text, options, delimiter, limit).filter((row) => !(declared && row.line === 1));
  const delimiter = options.delimiter ?? declared ?? guessDelimiter((mark) => rowsBy(mark, 200));
  const rows = rowsBy(delimiter, Number.POSITIVE_INFINITY);
  const header = options.headerRow === null ? guessHeader(rows) : rowAt(rows, options.headerRow);
  if (!header) return null;

  const body = rows.filter((row) => row.line > header.line);
  const width = Math.max(filledWidth(header), Math.min(header.cells.length, widest(body)));
  const names = columnNames(header.cells.slice(0, width));
  if (options.delimiter === null) {
    const message = `Read as a table whose cells are separated by ${delimiterNames.get(delimiter) ?? delimiter}.`;
    note({ subject: "delimiter", level: "info", message });
  }
  if (options.headerRow === null) headerNotes(header, rows).forEach(note);
  return {
    delimiter,
    padded: header.cells.length > 1 && header.cells.slice(1).every((cell) => cell.startsWith(" ")),
    header,
    columns: typeColumns(names, body, delimiter, options, note),
    hasShortRows: body.filter((row) => row.cells.length > 1 && row.cells.length < width).length > 2,
  };
}

function typeColumns(
  names: string[],
  body: Row[],
  delimiter: string,
  { decimal, textColumns }: FileSourcePlan,
  note: (note: Note) => void,
): Column[] {
  const asText = findTextColumns(textColumns ?? [], names);
  // A code such as 1.10 says nothing about the file's decimal mark, so text columns show no cells.
  const columns = names.map((name, column) => ({
    name,
    cells: asText.has(name) ? [] : body.map((row) => row.cells[column] ?? ""),
  }));
  const readers = cellReaders(
    columns.map(({ cells }) => cells),
    delimiter,
    decimal,
    note,
  );
  const codes = codesNote(columns, decimal ? [decimal] : delimiter === "," ? ["."] : [".", ","]);
  if (codes) note(codes);
  return readers.map((read, column) => {
    const name = names[column] ?? "";
    return { name, read: asText.has(name) ? readText : read };
  });
}

function readRows(text: TextStream, options: FileSourcePlan, delimiter: string, limit: number): Row[] {
  const { count, starts, ends, positions } = rowFramer(delimiter, guessLineEnd(text.head))(
    text.head,
    1,
    text.headIsAll,
  );
  const split = cellSplitter(delimiter, false);
  const splitPadded = cellSplitter(delimiter, true);
  return Array.from(positions.subarray(0, Math.min(count, limit)))
    .map((line, at) => {
      const row = decodeRecord(text.head.subarray(starts[at], ends[at]), options.encoding) ?? "";
      const cells = split(row);
      // Padding in front of a quote is kept as one space, for `padded` to be seen.
      const isPadded = cells?.some((cell) => /^ +"/.test(cell));
      return { line, cells: (isPadded ? splitPadded(row)?.map((cell) => ` ${cell}`) : cells) ?? [] };
    })
    .filter((row) => filledWidth(row) > 0);
}

/** The delimiter under which most rows, the header among them, have the same number of cells. */
function guessDelimiter(rowsBy: (delimiter: string) => Row[]): string {
  const scored = [...delimiterNames.keys()].map((delimiter) => {
    const rows = rowsBy(delimiter);
    const width = commonest(rows.map((row) => row.cells.length));
    const fitting = rows.filter((row) => row.cells.length === width);
    // Decimal commas split rows evenly too, but they don't split a header.
    const hasHeader = fitting[0] !== undefined && !looksLikeData(fitting[0]);
    const splitRows = rows.filter((row) => row.cells.length > 1).length;
    return {
      delimiter,
      score: width > 1 ? splitRows + fitting.length + (hasHeader ? 2 : 0) + width / 1e4 : 0,
    };
  });
  return scored.reduce((best, next) => (next.score > best.score ? next : best)).delimiter;
}

/** The first row that is as wide as the table and mostly filled in. What stands above it is a title. */
function guessHeader(rows: Row[]): Row | undefined {
  const width = commonest(rows.map(filledWidth));
  const isHeader = (row: Row, at: number) => {
    // A data frame's index is a first column with no name.
    const named = row.cells.filter((cell, column) => cell.trim() !== "" || column === 0).length;
    const below = rows[at + 1];
    const isComment = row.cells[0]?.startsWith("#") && below !== undefined && !looksLikeData(below);
    return filledWidth(row) >= width && named > width / 2 && !isComment;
  };
  const at = rows.findIndex(isHeader);
  const [found, above] = [rows[at], rows[at - 1]];
  // Rows that are wider than their header are at fault. The header is not a title.
  if (found && above && looksLikeData(found) && filledWidth(above) > 1) return above;
  return found ?? rows[0];
}

function rowAt(rows: Row[], line: number): Row {
  const row = rows.find((candidate) => candidate.line === line);
  if (!row) throw new InputError(`no header stands on line ${line}. Correct or remove "headerRow".`);
  return row;
}

function headerNotes(header: Row, rows: Row[]): Note[] {
  if (looksLikeData(header)) {
    const message =
      `Line ${header.line} is taken as the header, but it looks like data. ` +
      'If the file has no header, add one; if it is on another line, set "headerRow".';
    return [{ subject: "headerRow", level: "warning", message }];
  }
  if (header === rows[0]) return [];
  const message = `The header is on line ${header.line}. The lines above it are taken as a title.`;
  return [{ subject: "headerRow", level: "info", message }];
}

function columnNames(cells: string[]): string[] {
  const names = new Set<string>();
  for (const [column, cell] of cells.entries()) {
    const wanted = cell.trim() || `column${column + 1}`;
    let name = wanted;
    for (let copy = 2; names.has(name); copy++) name = `${wanted}_${copy}`;
    names.add(name);
  }
  return [...names];
}

function looksLikeData(row: Row): boolean {
  return row.cells.some((cell) => /^\s*-?\d[\d.,:/ TZ+-]*$/.test(cell));
}

function filledWidth(row: Row): number {
  return row.cells.findLastIndex((cell) => cell.trim() !== "") + 1;
}

function widest(rows: Row[]): number {
  return rows.reduce((width, row) => Math.max(width, filledWidth(row)), 0);
}

/** On a tie, the largest. */
function commonest(numbers: number[]): number {
  const counts = new Map<number, number>();
  for (const number of numbers) counts.set(number, (counts.get(number) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0]?.[0] ?? 0;
}
