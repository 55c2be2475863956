import { isAscii, isUtf8 } from "node:buffer";
import type { Batch, Unreadable } from "@casement/engine";
import { type FileSourcePlan, type Json, type JsonObject, parseJson, setField } from "@casement/topology";
import type { Note } from "../types.ts";
import { type CsvLayout, guessLayout } from "./csv-layout.ts";
import { cellSplitter, rowFramer } from "./csv-rows.ts";
import { endOfValue, type Framer, type Frames, guessLineEnd, lineFramer, valueFramer } from "./framing.ts";
import { wrapperNote } from "./json-wrapper.ts";
import { decodeRecord, type TextStream } from "./text-stream.ts";

/** How to get records out of one file's text. */
export interface FileFormat {
  positionName: "line" | "item";
  /** The bytes before the first record, such as an array's bracket. */
  preambleBytes: number;
  frame: Framer;
  toBatch(bytes: Buffer, frames: Frames): Batch;
}

/** Gives a record's value, or undefined for a row that is no record. Throws if it is unreadable. */
type RecordReader = (text: string, position: number) => Json | undefined;

/** Goes by what the file holds, and by its name only where that leaves a doubt. */
export function chooseFormat(
  text: TextStream,
  options: FileSourcePlan,
  note: (note: Note) => void,
): FileFormat {
  const start = text.head.toString("latin1", 0, 4096).trimStart();
  const namedAsJson = /\.(jsonl?|ndjson)(\.gz)?$/i.test(options.path);
  const looksLikeJson = /^(\{\s*["}]|\[\s*[{[\]"\d-])/.test(start) || /\n\{".*\}\r?\n/.test(start);
  if (options.format === null ? namedAsJson || looksLikeJson : options.format !== "csv") {
    if (options.textColumns) {
      const message = "JSON says itself what is text, so the text columns have no effect on this file.";
      note({ subject: "textColumns", level: "warning", message });
    }
    return jsonFormat(text, options, note);
  }
  const layout = guessLayout(text, options, note);
  return layout ? csvFormat(text, layout, options) : jsonFormat(text, options, note);
}

function jsonFormat(text: TextStream, options: FileSourcePlan, note: (note: Note) => void): FileFormat {
  const { head } = text;
  const toBatch = (bytes: Buffer, frames: Frames): Batch => {
    const isReadyAsIs = options.encoding === "windows-1252" ? isAscii : isUtf8;
    if (!isReadyAsIs(bytes.subarray(0, frames.used))) return decodeEach(bytes, frames, options, parseJson);
    const { count, starts, ends, positions } = frames;
    return { count, positions, bytes, starts, ends };
  };
  const tell = (name: string) => note({ subject: "format", level: "info", message: `Read as ${name}.` });

  const start = head.toString("latin1");
  const first = start.search(/\S/);
  const firstEnd = endOfValue(head, first);
  const isAlone = firstEnd < 0 || start.slice(firstEnd).trim() === "";
  if (options.format !== "jsonl" && isAlone && /^\s*\[\s*([{[\]"\d-]|true|false|null|$)/.test(start)) {
    tell("a JSON array");
    return { positionName: "item", preambleBytes: first + 1, frame: valueFramer, toBatch };
  }
  const wrapper = wrapperNote(text);
  if (wrapper) note(wrapper);
  const spansLines = wrapper ? /[\r\n]/.test(start.trim()) : /^\s*\{\s*[\r\n]\s*"/.test(start);
  if (options.format !== "jsonl" && spansLines) {
    tell("JSON objects, one after another");
    return { positionName: "item", preambleBytes: 0, frame: valueFramer, toBatch };
  }
  tell("JSON Lines");
  const frame = lineFramer(guessLineEnd(head));
  return { positionName: "line", preambleBytes: 0, frame, toBatch };
}

function csvFormat({ head }: TextStream, layout: CsvLayout, options: FileSourcePlan): FileFormat {
  const { columns, header, padded } = layout;
  const split = cellSplitter(layout.delimiter, padded);
  const isBlank = (cell: string) => cell.trim() === "";
  const readRow: RecordReader = (text, line) => {
    if (line <= header.line) return undefined;
    const cells = split(text);
    if (!cells) throw new SyntaxError("A quote in this row is not closed, or text follows it.");
    // Files that were joined end to end repeat their header.
    const repeatsHeader =
      cells.length > 1 && cells.every((cell, at) => cell.trim() === header.cells[at]?.trim());
    if (repeatsHeader || cells.every(isBlank)) return undefined;
    const fits =
      cells.length < columns.length ? layout.hasShortRows : cells.slice(columns.length).every(isBlank);
    if (!fits) throw new SyntaxError(`This row has ${cells.length} cells, and the header ${columns.length}.`);
    const value: JsonObject = {};
    columns.forEach(({ name, read }, at) => {
      const cell = cells[at] ?? "";
      setField(value, name, read(padded ? cell.trim() : cell));
    });
    return value;
  };
  return {
    positionName: "line",
    preambleBytes: 0,
    frame: rowFramer(layout.delimiter, guessLineEnd(head)),
    toBatch: (bytes, frames) => decodeEach(bytes, frames, options, readRow),
  };
}

function decodeEach(bytes: Buffer, frames: Frames, options: FileSourcePlan, read: RecordReader): Batch {
  const values: Json[] = [];
  const positions: number[] = [];
  const unreadable = new Map<number, Unreadable>();
  const isPlain = isAscii(bytes);
  frames.positions.subarray(0, frames.count).forEach((position, at) => {
    const [start, end] = [frames.starts[at], frames.ends[at]];
    const text = isPlain
      ? bytes.toString("latin1", start, end)
      : decodeRecord(bytes.subarray(start, end), options.encoding);
    try {
      if (text === null) throw new SyntaxError('This is not UTF-8, which "encoding" says that it is.');
      const value = read(text, position);
      if (value === undefined) return;
      values.push(value);
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      unreadable.set(values.length, {
        text: text ?? bytes.toString("utf8", start, end),
        message: error.message,
      });
      values.push(null);
    }
    positions.push(position);
  });
  return { count: values.length, positions, values, unreadable };
}
