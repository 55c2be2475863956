import type { Batch } from "@casement/engine";
import type { Json } from "@casement/topology";
import type { Note } from "../../api/context.ts";
import type { Progress } from "../formats/chunks.ts";

/** One file, read a batch at a time. An `InputError`'s message goes on from "can't read FILE: ". */
export interface FileRecords {
  positionName: string;
  /** Where all records have the same fields, which the file names. */
  columns?: string[];
  progress: Progress;
  batches: AsyncGenerator<Batch, void>;
  /** Once the batches have ended: whether the start of a record is left, which waits for its end. */
  isUnfinished(): boolean;
  close(): Promise<void>;
}

export interface ReadOptions {
  /** The hint of the batch to start again from. Records before that batch may come again. */
  resumeFrom?: Json;
  /** It is known to be the file that `resumeFrom` was made of, so only that batch of it is checked. */
  isSameFile?: boolean;
  /** False if no later run will resume from these batches, which spares their checksums. */
  durable?: boolean;
  /** The file may be in the middle of being written, so an unfinished last record is left to a later run. */
  mayGrow?: boolean;
  /** Some expression may ask a cell for its text, so rows must say how their numbers were written. */
  needsSpellings?: boolean;
  /** See `FormatSetting`. */
  writtenColumns?: string[];
  /** A format that can pass over columns need give only these fields. Null for all. */
  fields?: string[] | null;
  note(note: Note): void;
}

/** A field matches in any letter case, and `a.b` also finds a column of that whole name. */
export function mayRead(field: string, column: string): boolean {
  return `${column}.`.toLowerCase().startsWith(`${field}.`.toLowerCase());
}
