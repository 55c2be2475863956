import Papa from "papaparse";
import { carriageReturn, type Framer, Frames, quote } from "./framing.ts";

const space = 0x20;

/** A quote that stays open for this long was never meant to open a cell. */
const maxQuotedBytes = 4 * 1024 * 1024;

/**
 * A record per row, where a quoted cell may hold line breaks. Positions are line numbers. Rows are found here
 * and not by papaparse, which gives no line numbers, and lets one stray quote swallow the rows after it.
 */
export function rowFramer(delimiter: string, lineEnd: number): Framer {
  const delimiterByte = Buffer.from(delimiter).at(-1) ?? 0;
  return (bytes, position, atEnd) => {
    const frames = new Frames(position);
    while (frames.used < bytes.length) {
      const start = frames.used;
      const end = endOfRow(bytes, start, delimiterByte, lineEnd, atEnd);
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

/** The index of the byte that ends the row, or -1 if more bytes are needed to tell. */
function endOfRow(bytes: Buffer, start: number, delimiter: number, lineEnd: number, atEnd: boolean): number {
  let atCellStart = true;
  for (let at = start; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === lineEnd) return at;
    if (byte === quote && atCellStart) {
      const closing = closingQuote(bytes, at);
      let after = closing + 1;
      while (bytes[after] === space && delimiter !== space) after++;
      if (after >= bytes.length && !atEnd && after - at < maxQuotedBytes) return -1;
      const next = bytes[after] ?? lineEnd;
      const closesCell = next === delimiter || next === lineEnd || next === carriageReturn;
      if (closing < bytes.length && closesCell) at = closing;
    }
    atCellStart = byte === delimiter || (atCellStart && byte === space);
  }
  return atEnd ? bytes.length : -1;
}

/** The first quote after `opening` that isn't doubled, or the length of the bytes. */
function closingQuote(bytes: Buffer, opening: number): number {
  let at = bytes.indexOf(quote, opening + 1);
  while (at >= 0 && bytes[at + 1] === quote) at = bytes.indexOf(quote, at + 2);
  return at < 0 ? bytes.length : at;
}

/** Gives a row's cells, or null if its quotes don't pair up. With `padded`, a quote may follow spaces. */
export function cellSplitter(delimiter: string, padded: boolean): (row: string) => string[] | null {
  const parser = new Papa.Parser({ delimiter, newline: "\n" });
  const escaped = delimiter.replace(/[^\w\s]/g, "\\$&");
  const quotedCell = new RegExp(`(^|${escaped}) *("(?:[^"]|"")*")`, "g");
  return (row) => {
    if (!row.includes('"')) return row.split(delimiter);
    // A line break in a cell reads the same whichever system saved the file.
    const plain = row.replace(/\r\n?/g, "\n");
    const tight = padded ? plain.replace(quotedCell, "$1$2").trimEnd() : plain;
    const { data, errors }: Papa.ParseResult<string[]> = parser.parse(tight, 0, false);
    return errors.length === 0 && data.length === 1 ? (data[0] ?? null) : null;
  };
}
