import { countOfRecords } from "@casement/topology";
import { type RowReader, rowBatcher, rowDecoder } from "../cell-columns.ts";
import type { FileFormat, FormatSetting } from "../file-format.ts";
import { lineEndFinder } from "../framing.ts";
import type { CsvLayout } from "./layout.ts";
import { plainBatcher } from "./plain-batch.ts";
import { cellSplitter, rowFramer } from "./rows.ts";
import { isTotalRow, totalLabels } from "./totals-and-units.ts";

const isBlank = (cell: string) => cell.trim() === "";
const folded = (cell: string) => cell.trim().toLowerCase();

export function csvFormat(setting: FormatSetting, layout: CsvLayout): FileFormat {
  const { dialect, columns, header, padded } = layout;
  const split = cellSplitter(dialect);
  const warn = warnings(setting);
  const names = header.cells.slice(0, columns.length).map(folded);
  const isName = new Set(
    header.cells.flatMap((cell) => [cell, cell.trim(), folded(cell), cell.toUpperCase()]),
  );
  /** Where each column stands since the last header, or null while that is the first one. */
  let order = setting.state as number[] | null;

  /** Files that were joined end to end repeat their header, not always in the same order. */
  const readHeader = (cells: string[], line: number): boolean => {
    const left: (string | null)[] = cells.map(folded);
    const places = names.map((name) => {
      const place = left.indexOf(name);
      if (place >= 0) left[place] = null;
      return place;
    });
    const found = places.filter((place, column) => place >= 0 && names[column] !== "").length;
    if (places.includes(-1) || left.some(Boolean) || found === 0) {
      if (found >= 2 && found > names.length / 2) warn.ofOtherHeader(line);
      return false;
    }
    order = places.every((place, column) => place === column) ? null : places;
    return true;
  };

  const unreadable = (text: string, message: string): SyntaxError => {
    if (dialect.escape !== null || !text.includes('\\"')) return new SyntaxError(message);
    warn.ofBackslash();
    return new SyntaxError(
      `${message} If a backslash stands before each quote in a cell, set escape to "\\\\".`,
    );
  };

  const readRow: RowReader = (row, line) => {
    if (line <= header.line) return undefined;
    // A joined file also brings its BOM along.
    const text = row[0] === "\ufeff" ? row.slice(1) : row;
    const cells = split(text);
    if (!cells) throw unreadable(text, "A quote in this row is not closed, or text follows it.");
    if (cells.every(isBlank)) return undefined;
    const mayBeHeader = cells.length > 1 && (isName.has(cells[0] ?? "") || isName.has(cells[1] ?? ""));
    if (mayBeHeader && readHeader(cells, line)) return undefined;
    const fits =
      cells.length < columns.length ? layout.hasShortRows : cells.slice(columns.length).every(isBlank);
    if (!fits) {
      const expected = names.length > 0 ? "the header" : "most rows";
      throw unreadable(text, `This row has ${cells.length} cells, and ${expected} ${columns.length}.`);
    }
    if (dialect.rowTabs !== null && /[\r\n]/.test(text) && cells.some(mayHoldRows)) warn.ofLongCell(line);
    if (!layout.hasTotalsAsData && isTotalRow(cells)) warn.ofTotal(line);
    const placed = order?.map((place) => cells[place] ?? "") ?? cells;
    return padded ? placed.map((cell) => cell.trim()) : placed;
  };
  const mayHoldRows = (cell: string) => /[\r\n]/.test(cell) && (columns.length === 1 || cell.includes("\t"));

  const decodeWhole = rowBatcher(setting, columns, readRow);
  const decodePlain =
    hasPlainRows(layout) &&
    plainBatcher({
      table: {
        delimiter: dialect.delimiter,
        columns,
        watched: [...isName, ...(layout.hasTotalsAsData ? [] : totalLabels)],
        keepsSpellings: setting.needsSpellings,
      },
      decoder: setting.decoder,
      decodeRow: rowDecoder(setting, columns, readRow),
      isInOrder: () => order === null,
    });

  return {
    positionName: "line",
    columns: columns.map(({ name }) => name),
    frame: rowFramer(dialect),
    toBatch: (bytes, frames) =>
      (decodePlain && (frames.positions[0] ?? 0) > header.line && decodePlain(bytes, frames)) ||
      decodeWhole(bytes, frames),
    skip: () => ({ findEnd: lineEndFinder(dialect.lineEnd), isRecord: true }),
    state: () => order,
  };
}

/** A name that is a whole number would come first in an object, and not where its column stands. */
function hasPlainRows({ dialect, padded, columns }: CsvLayout): boolean {
  const isUsual = /^[,;|\t]$/.test(dialect.delimiter) && dialect.escape === null && !padded;
  return isUsual && columns.length > 0 && !columns.some(({ name }) => /^\d+$/.test(name));
}

function warnings({ note }: FormatSetting) {
  let longCells = 0;
  let totals = 0;
  let sawOtherHeader = false;
  return {
    ofOtherHeader(line: number): void {
      if (sawOtherHeader) return;
      sawOtherHeader = true;
      const message =
        `Line ${line} looks like a header with other names. It and the rows after it are read by the header before. ` +
        "If two files were joined, give each a source of its own.";
      note({ subject: "second header", level: "warning", message });
    },
    ofTotal(line: number): void {
      const message =
        `${countOfRecords(++totals)} looked like a total of other rows, the last at line ${line}. ` +
        "Filter such rows out, or they count twice.";
      note({ subject: "totals", level: "warning", count: totals, message });
    },
    ofBackslash(): void {
      const message = 'Rows with \\" in them are dropped. If that stands for a quote in a cell, set escape.';
      const fix = { label: 'Read \\" as a quote', changes: [{ field: "escape", value: "\\" }] };
      note({ subject: "escape", level: "warning", message, fix });
    },
    ofLongCell(line: number): void {
      const message =
        `${countOfRecords(++longCells)} had a quoted cell that takes in several lines, the last at line ${line}. ` +
        "If those lines are rows, remove the quote that opens the cell.";
      note({ subject: "quotes", level: "warning", count: longCells, message });
    },
  };
}
