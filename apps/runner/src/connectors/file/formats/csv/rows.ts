// Rows and cells are found here and not by a CSV library. Those give no line numbers or byte offsets, and let one
// stray quote swallow the rows after it.

import { carriageReturn, type Framer, Frames, quote, space } from "../framing.ts";

const tab = 0x09;

/** A quote that stays open for this long was never meant to open a cell. */
const maxQuotedBytes = 4 * 1024 * 1024;

export interface Dialect {
  delimiter: string;
  lineEnd: number;
  /** The character before a quote in a cell. A doubled quote is read either way. */
  escape: string | null;
  /** How many tabs a whole row has, if tabs are the delimiter. Many programs write such files with no quoting. */
  rowTabs: number | null;
}

/** A record per row, where a quoted cell may hold line breaks. Positions are line numbers. */
export function rowFramer(dialect: Dialect): Framer {
  const { lineEnd } = dialect;
  const endOfRow = rowEndFinder(dialect);
  return (bytes, position, atEnd) => {
    const frames = new Frames(position);
    for (let nextQuote = -1; frames.used < bytes.length; ) {
      const start = frames.used;
      if (nextQuote < start) nextQuote = (bytes.indexOf(quote, start) + 1 || bytes.length + 1) - 1;
      // Without a quote, a row is a line.
      const endOfLine = bytes.indexOf(lineEnd, start);
      if (endOfLine >= 0 && endOfLine < nextQuote) {
        frames.add(bytes, start, endOfLine);
        frames.used = endOfLine + 1;
        frames.nextPosition++;
        continue;
      }
      const end = endOfRow(bytes, start, atEnd);
      if (end < 0) break;
      frames.add(bytes, start, end);
      frames.used = Math.min(end + 1, bytes.length);
      for (let at = start; at >= 0 && at <= end; frames.nextPosition++) {
        at = bytes.indexOf(lineEnd, at) + 1 || -1;
      }
    }
    return frames;
  };
}

/** It gives the index of the byte that ends the row, or -1 if more bytes are needed to tell. */
function rowEndFinder(dialect: Dialect): (bytes: Buffer, start: number, atEnd: boolean) => number {
  const { lineEnd, rowTabs } = dialect;
  const mark = Buffer.from(dialect.delimiter);
  const [delimiterStart, delimiterEnd] = [mark[0], mark.at(-1)];
  const escapeByte = dialect.escape?.charCodeAt(0) ?? -1;

  /** Whether the quote stands in a line that is a whole row, and would take in cells of other rows. */
  const swallowsRows = (bytes: Buffer, start: number, opening: number, closing: number): boolean => {
    const end = bytes.indexOf(lineEnd, opening);
    if (rowTabs === null || end < 0 || end > closing) return false;
    const tabs = bytes.subarray(start, end).filter((byte) => byte === tab).length;
    return tabs >= rowTabs && bytes.subarray(opening, closing).includes(tab);
  };

  return (bytes, start, atEnd) => {
    let atCellStart = true;
    for (let at = start; at < bytes.length; at++) {
      const byte = bytes[at];
      if (byte === lineEnd) return at;
      if (byte === quote && atCellStart) {
        const closing = closingQuote(bytes, at, escapeByte);
        if (rowTabs === null || !swallowsRows(bytes, start, at, closing)) {
          let after = closing + 1;
          while (bytes[after] === space && delimiterStart !== space) after++;
          if (after >= bytes.length && !atEnd && after - at < maxQuotedBytes) return -1;
          const next = bytes[after] ?? lineEnd;
          const closesCell = next === delimiterStart || next === lineEnd || next === carriageReturn;
          if (closing < bytes.length && closesCell) at = closing;
        }
      }
      atCellStart = byte === delimiterEnd || (atCellStart && byte === space);
    }
    return atEnd ? bytes.length : -1;
  };
}

/** The first quote after `opening` that is neither doubled nor escaped, or the length of the text. */
function closingQuote(text: Buffer | string, opening: number, escapeCode: number): number {
  const isBytes = typeof text !== "string";
  const codeAt = (at: number) => (isBytes ? text[at] : text.charCodeAt(at));
  for (let at = opening; ; ) {
    at = isBytes ? text.indexOf(quote, at + 1) : text.indexOf('"', at + 1);
    if (at < 0) return text.length;
    let escapes = 0;
    while (codeAt(at - escapes - 1) === escapeCode) escapes++;
    if (escapes % 2 === 1) continue;
    if (codeAt(at + 1) !== quote) return at;
    at++;
  }
}

/** Gives a row's cells, or null if its quotes don't pair up. Spaces outside a cell's quotes are no part of it. */
export function cellSplitter({
  delimiter,
  escape: mark,
  rowTabs,
}: Dialect): (row: string) => string[] | null {
  const escapeCode = mark?.charCodeAt(0) ?? -1;
  const escaped = `\\x${escapeCode.toString(16)}`;
  const inQuotes = mark === null ? /"(")/g : new RegExp(`"(")|${escaped}(["${escaped}])`, "g");
  const unquoted = mark === null ? "$1" : "$1$2";
  const afterSpaces = (row: string, from: number): number => {
    let at = from;
    while (row[at] === " " && delimiter !== " ") at++;
    return at;
  };

  return (row) => {
    if (!row.includes('"')) return row.split(delimiter);
    const cells: string[] = [];
    for (let start = 0; start <= row.length; ) {
      const opening = afterSpaces(row, start);
      if (row[opening] === '"') {
        const closing = closingQuote(row, opening, escapeCode);
        const end = afterSpaces(row, closing + 1);
        if (end === row.length || row[end] === delimiter) {
          const content = row.slice(opening + 1, closing);
          cells.push(mark !== null || content.includes('"') ? content.replace(inQuotes, unquoted) : content);
          start = end + 1;
          continue;
        }
        if (rowTabs === null && opening === start) return null;
      }
      const found = row.indexOf(delimiter, start);
      const cell = row.slice(start, found < 0 ? row.length : found);
      cells.push(mark === null ? cell : cell.replaceAll(`${mark}"`, '"'));
      start += cell.length + 1;
    }
    return cells;
  };
}
