import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import type { Batch } from "@casement/engine";
import { type FileSourcePlan, getField, type Json } from "@casement/topology";
import { InputError } from "../../errors.ts";
import type { Note } from "../types.ts";
import { chooseFormat, type FileFormat } from "./formats.ts";
import { maxRecordBytes } from "./framing.ts";
import { type Encoding, openText, prepend, skipBytes, type TextStream } from "./text-stream.ts";

export interface FileRecords {
  positionName: string;
  progress: TextStream["progress"];
  batches: AsyncGenerator<Batch, void>;
  close(): Promise<void>;
}

export interface ReadOptions {
  /** The hint of the batch to start again from. */
  resumeFrom?: Json;
  /** False if no later run will resume from these batches, which spares their checksums. */
  durable?: boolean;
  note(note: Note): void;
}

/** Where a batch starts, and what a later run needs to know the file for the same one. */
type Bookmark = {
  offset: number;
  position: number;
  /** What the file began with, which tells another file at once. */
  headBytes: number;
  headHash: string;
  /** From `offset` to the end of the batch's last record, as a checkpoint may fall on any of them. */
  batchBytes: number;
  /** Of all text up to that end. Null where there is nothing to compare with. */
  checksum: number | null;
};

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
    const batches = readBatches(text, format, start, {
      crc32: options.durable === false ? () => 0 : (await import("@node-rs/crc32")).crc32,
      onOtherEncoding: () => noteEncoding("windows-1252"),
    });
    return { positionName: format.positionName, progress: text.progress, batches, close };
  } catch (error) {
    await close();
    throw error;
  }
}

function findStart(head: Buffer, format: FileFormat, hint: Json): Bookmark {
  const hashOf = (bytes: number) => createHash("sha256").update(head.subarray(0, bytes)).digest("base64url");
  const headBytes = Math.min(head.length, 65_536);
  const known = { headBytes, headHash: hashOf(headBytes), batchBytes: 0, checksum: null };
  if (hint === null) return { ...known, offset: format.preambleBytes, position: 1 };
  const saved = (name: keyof Bookmark) => Number(getField(hint, name));
  if (hashOf(saved("headBytes")) !== getField(hint, "headHash")) {
    throw new InputError(
      "it is not the file that was being read before. Restore it, or reset and reprocess.",
    );
  }
  const start = { ...known, offset: saved("offset"), position: saved("position") };
  // Not every checkpoint of format 1 has a checksum.
  if (typeof getField(hint, "checksum") !== "number") return start;
  return { ...start, batchBytes: saved("batchBytes"), checksum: saved("checksum") };
}

async function* readBatches(
  text: TextStream,
  format: FileFormat,
  start: Bookmark,
  { crc32, onOtherEncoding }: { crc32(bytes: Buffer, earlier: number): number; onOtherEncoding(): void },
): AsyncGenerator<Batch, void> {
  let bookmark = start;
  let rest: Buffer = Buffer.alloc(0);
  /** Of the text before `rest`. */
  let checksum = 0;
  const take = (bytes: Buffer, atEnd: boolean): Batch => {
    const frames = format.frame(bytes, bookmark.position, atEnd);
    // What follows the last record may change as the file grows, as an array's closing bracket does.
    const batchBytes = frames.ends[frames.count - 1] ?? 0;
    checksum = crc32(bytes.subarray(0, batchBytes), checksum);
    const batch = { ...format.toBatch(bytes, frames), hint: { ...bookmark, batchBytes, checksum } };
    checksum = crc32(bytes.subarray(batchBytes, frames.used), checksum);
    if (!("bytes" in batch) && !isUtf8(bytes.subarray(0, frames.used))) onOtherEncoding();
    bookmark = { ...bookmark, offset: bookmark.offset + frames.used, position: frames.nextPosition };
    rest = bytes.subarray(frames.used);
    return batch;
  };

  const chunks = observeStart(text.chunks, start.offset, (skipped) => {
    checksum = crc32(skipped, checksum);
  });
  let isChecked = start.checksum === null;
  for await (const chunk of skipBytes(chunks, start.offset)) {
    rest = prepend(rest, chunk);
    if (!isChecked) {
      if (rest.length < start.batchBytes) continue;
      if (crc32(rest.subarray(0, start.batchBytes), checksum) !== start.checksum) throw edited();
      isChecked = true;
    }
    const batch = take(rest, false);
    if (batch.count > 0) yield batch;
    if (rest.length > maxRecordBytes) {
      const place = `${format.positionName} ${bookmark.position}`;
      throw new InputError(
        `${place} is longer than ${maxRecordBytes / 2 ** 20} MB, the limit for one record. ` +
          "If it wraps a list of records, save that list alone.",
      );
    }
  }
  if (!isChecked) throw edited();
  const last = take(rest, true);
  if (last.count > 0) yield last;
}

/** Passes all chunks on, and shows `observe` their first `count` bytes. */
async function* observeStart(
  chunks: TextStream["chunks"],
  count: number,
  observe: (bytes: Buffer) => void,
): TextStream["chunks"] {
  let left = count;
  for await (const chunk of chunks) {
    if (left > 0) observe(chunk.subarray(0, left));
    left -= chunk.length;
    yield chunk;
  }
}

function edited(): InputError {
  return new InputError("the part that was already read has changed. Restore it, or reset and reprocess.");
}
