import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import type { Batch } from "@casement/engine";
import { type FileSourcePlan, getField, type Json } from "@casement/topology";
import { InputError } from "../../errors.ts";
import type { Note } from "../types.ts";
import { chooseFormat, type FileFormat } from "./formats.ts";
import { maxRecordBytes } from "./framing.ts";
import { type Encoding, openText, skipBytes, type TextStream } from "./text-stream.ts";

export interface FileRecords {
  positionName: string;
  progress: TextStream["progress"];
  batches: AsyncGenerator<Batch, void>;
  close(): Promise<void>;
}

export interface ReadOptions {
  /** The hint of the batch to start again from. */
  resumeFrom?: Json;
  note(note: Note): void;
}

/** Where a batch starts, and what the file began with, by which a later run knows it for the same file. */
type Bookmark = { offset: number; position: number; headBytes: number; headHash: string };

/** Reads a file of any size a batch at a time. An `InputError`'s message goes on from "can't read FILE: ". */
export async function openRecords(
  path: string,
  file: FileSourcePlan,
  options: ReadOptions,
): Promise<FileRecords> {
  const text = await openText(path, file.encoding);
  const close = async () => void (await text.chunks.return());
  try {
    const noteEncoding = (encoding: Encoding) => {
      if (file.encoding !== null || encoding === "utf-8") return;
      const name =
        encoding === "windows-1252" ? "Windows-1252 wherever it is not UTF-8" : encoding.toUpperCase();
      options.note({ subject: "encoding", level: "info", message: `The text is read as ${name}.` });
    };
    noteEncoding(text.encoding);
    const format = chooseFormat(text, file, options.note);
    const start = findStart(text.head, format, options.resumeFrom ?? null);
    const batches = readBatches(text, format, start, () => noteEncoding("windows-1252"));
    return { positionName: format.positionName, progress: text.progress, batches, close };
  } catch (error) {
    await close();
    throw error;
  }
}

function findStart(head: Buffer, format: FileFormat, hint: Json): Bookmark {
  const hashOf = (bytes: number) => createHash("sha256").update(head.subarray(0, bytes)).digest("base64url");
  const headBytes = Math.min(head.length, 65_536);
  const start = { offset: format.preambleBytes, position: 1, headBytes, headHash: hashOf(headBytes) };
  if (hint === null) return start;
  const saved = (name: keyof Bookmark) => Number(getField(hint, name));
  if (hashOf(saved("headBytes")) !== getField(hint, "headHash")) {
    throw new InputError(
      "it is not the file that was being read before. Restore it, or reset and reprocess.",
    );
  }
  return { ...start, offset: saved("offset"), position: saved("position") };
}

async function* readBatches(
  text: TextStream,
  format: FileFormat,
  start: Bookmark,
  onOtherEncoding: () => void,
): AsyncGenerator<Batch, void> {
  let bookmark = start;
  let rest: Buffer = Buffer.alloc(0);
  const take = (bytes: Buffer, atEnd: boolean): Batch => {
    const frames = format.frame(bytes, bookmark.position, atEnd);
    const batch = { ...format.toBatch(bytes, frames), hint: bookmark };
    if (!("bytes" in batch) && !isUtf8(bytes.subarray(0, frames.used))) onOtherEncoding();
    bookmark = { ...bookmark, offset: bookmark.offset + frames.used, position: frames.nextPosition };
    rest = bytes.subarray(frames.used);
    return batch;
  };

  for await (const chunk of skipBytes(text.chunks, start.offset)) {
    const batch = take(rest.length > 0 ? Buffer.concat([rest, chunk]) : chunk, false);
    if (batch.count > 0) yield batch;
    if (rest.length > maxRecordBytes) {
      const place = `${format.positionName} ${bookmark.position}`;
      throw new InputError(
        `${place} is longer than ${maxRecordBytes / 2 ** 20} MB, the limit for one record. ` +
          "If it wraps a list of records, save that list alone.",
      );
    }
  }
  const last = take(rest, true);
  if (last.count > 0) yield last;
}
