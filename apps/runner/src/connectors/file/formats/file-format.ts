import type { Batch } from "@casement/engine";
import type { FileSourcePlan, Json } from "@casement/topology";
import type { Note } from "../../api/context.ts";
import type { Head } from "./chunks.ts";
import type { DecimalMark } from "./csv/cells.ts";
import type { RecordDecoder } from "./decode-records.ts";
import type { EndFinder, Framer, Frames } from "./framing.ts";

/** How to get records out of one file's text, from its start to its end. */
export interface FileFormat {
  positionName: "line" | "item";
  /** Where all records have the same fields, which the file names. */
  columns?: string[];
  frame: Framer;
  toBatch(bytes: Buffer, frames: Frames): Batch;
  /** Passes over what is too large to frame. That need not be a record. */
  skip(): { findEnd: EndFinder; isRecord: boolean };
  /** What the text so far means for the text that follows, such as the order of the columns. */
  state(): Json;
}

/** What was guessed of a file, under the names of the options that would say so. */
export type Guesses = {
  format?: "csv" | "jsonl" | "json";
  delimiter?: string;
  headerRow?: number;
  /** Null once numbers have been read with both marks, so that no option would say so. */
  decimal?: DecimalMark | null;
};

export interface FormatSetting extends Head {
  options: FileSourcePlan;
  /** Those of an earlier run stand. A format adds the ones that it makes. */
  guesses: Guesses;
  /** What `FileFormat.state` gave at the place where reading goes on, or null. */
  state: Json;
  decoder: RecordDecoder;
  needsSpellings: boolean;
  /** The declared columns whose cells stay as they are written. A file may lack them. */
  writtenColumns: string[];
  note(note: Note): void;
}

/** Says what was guessed, and offers to write it into the topology. */
export function guessNote(option: keyof FileSourcePlan, value: Json, message: string): Note {
  const fix = { label: "Pin it", changes: [{ field: option, value }] };
  return { subject: option, level: "info", message, fix };
}
