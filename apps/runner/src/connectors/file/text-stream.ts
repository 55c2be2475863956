import { isUtf8 } from "node:buffer";
import { readSync } from "node:fs";
import { open } from "node:fs/promises";
import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import type { FileSourcePlan } from "@casement/topology";
import iconv from "iconv-lite";
import { InputError } from "../../errors.ts";

export type Encoding = NonNullable<FileSourcePlan["encoding"]>;
type Chunks = AsyncGenerator<Buffer, void>;

export const chunkBytes = 256 * 1024;

const roomBytes = 4096;
const withRoomBefore = new WeakSet<Buffer>();

/** A chunk that came straight from the file has room for the start of a record, and so needn't be copied. */
export function prepend(start: Buffer, chunk: Buffer): Buffer {
  if (start.length === 0) return chunk;
  if (start.length > roomBytes || !withRoomBefore.delete(chunk)) return Buffer.concat([start, chunk]);
  const joined = Buffer.from(chunk.buffer, chunk.byteOffset - start.length, start.length + chunk.length);
  joined.set(start);
  return joined;
}

/** A file's text, unzipped and without its BOM, in an encoding in which ASCII characters are single bytes. */
export interface TextStream {
  /** The first bytes of `chunks`, to guess from. */
  head: Buffer;
  headIsAll: boolean;
  encoding: Encoding;
  chunks: Chunks;
  /** How much of the file on disk has been read. A pipe has no size. */
  progress: { bytesRead: number; size: number | null };
}

export async function openText(path: string, chosenEncoding: Encoding | null): Promise<TextStream> {
  const progress: TextStream["progress"] = { bytesRead: 0, size: null };
  let text = await peek(readChunks(path, progress));
  try {
    if (startsWith(text.head, [0x1f, 0x8b])) text = await peek(gunzip(text.chunks));
    const encoding = chosenEncoding ?? guessEncoding(text.head);
    const isWide = encoding === "utf-16le" || encoding === "utf-16be";
    if (isWide) text = await peek(fromUtf16(text.chunks, encoding));
    refuseBinary(text.head);
    if (startsWith(text.head, [0xef, 0xbb, 0xbf])) text = await peek(skipBytes(text.chunks, 3));
    return { ...text, encoding, progress };
  } catch (error) {
    await text.chunks.return();
    throw error;
  }
}

async function* readChunks(path: string, progress: TextStream["progress"]): Chunks {
  const file = await open(path);
  try {
    const stats = await file.stat();
    progress.size = stats.isFile() ? stats.size : null;
    for (let reads = 1; ; reads++) {
      const buffer = Buffer.allocUnsafe(roomBytes + chunkBytes).subarray(roomBytes);
      // A hop to the thread pool costs as much as a file's read. One in 64 takes it, so that timers get their turn
      // while a resumed run skips ahead.
      const isDirect = stats.isFile() && reads % 64 !== 0;
      const bytesRead = isDirect ? readSync(file.fd, buffer) : (await file.read(buffer)).bytesRead;
      if (bytesRead === 0) return;
      progress.bytesRead += bytesRead;
      const chunk = buffer.subarray(0, bytesRead);
      withRoomBefore.add(chunk);
      yield chunk;
    }
  } finally {
    await file.close();
  }
}

async function peek(source: Chunks): Promise<Pick<TextStream, "head" | "headIsAll" | "chunks">> {
  const parts: Buffer[] = [];
  let headIsAll = false;
  for (let length = 0; length < chunkBytes && !headIsAll; ) {
    const next = await source.next();
    if (next.done) headIsAll = true;
    else length += parts[parts.push(next.value) - 1]?.length ?? 0;
  }
  const head = Buffer.concat(parts);
  async function* replay(): Chunks {
    try {
      yield Buffer.alloc(0);
      yield head;
      yield* source;
    } finally {
      await source.return();
    }
  }
  // A generator that never started would skip its `finally` when closed, and leave the file open.
  const chunks = replay();
  await chunks.next();
  return { head, headIsAll, chunks };
}

async function* gunzip(source: Chunks): Chunks {
  // A failure of either stream surfaces in the loop that reads the last one.
  yield* pipeline(
    Readable.from(source, { highWaterMark: 1 }),
    createGunzip({ chunkSize: chunkBytes }),
    () => {},
  );
}

async function* fromUtf16(source: Chunks, encoding: Encoding): Chunks {
  const decoder = iconv.getDecoder(encoding);
  for await (const chunk of source) yield Buffer.from(decoder.write(chunk));
  yield Buffer.from(decoder.end() ?? "");
}

export async function* skipBytes(source: Chunks, count: number): Chunks {
  let left = count;
  for await (const chunk of source) {
    if (left < chunk.length) yield left === 0 ? chunk : chunk.subarray(left);
    left = Math.max(0, left - chunk.length);
  }
  if (left > 0) throw new InputError("it is shorter than when it was last read. Reset and reprocess it.");
}

function guessEncoding(head: Buffer): Encoding {
  if (startsWith(head, [0xff, 0xfe])) return "utf-16le";
  if (startsWith(head, [0xfe, 0xff])) return "utf-16be";
  // Without a BOM, UTF-16 shows in the zero half of each Latin letter, digit and comma.
  const start = head.subarray(0, 1000);
  const zerosAt = (parity: number) => start.filter((byte, at) => byte === 0 && at % 2 === parity).length;
  const [even, odd] = [zerosAt(0), zerosAt(1)];
  if (odd > start.length / 8 && even <= odd / 10) return "utf-16le";
  if (even > start.length / 8 && odd <= even / 10) return "utf-16be";
  return isUtf8(head.subarray(0, head.lastIndexOf(0x0a) + 1)) ? "utf-8" : "windows-1252";
}

const otherFormats: [name: string, signature: string][] = [
  ["an Excel workbook or a zip archive", "PK\x03\x04"],
  ["an Excel workbook", "\xd0\xcf\x11\xe0"],
  ["a Parquet file", "PAR1\x15"],
  ["an Avro container", "Obj\x01"],
  ["a PDF document", "%PDF-"],
];

function refuseBinary(head: Buffer): void {
  const start = head.toString("latin1", 0, 1000);
  const known = otherFormats.find(([, signature]) => start.startsWith(signature))?.[0];
  const controlBytes = head.subarray(0, 1000).filter((byte) => byte < 0x09).length;
  const name = known ?? (controlBytes > start.length / 50 && start.includes("\0") ? "binary data" : null);
  if (name) throw new InputError(`it is ${name}, not text. Save it as CSV or JSON Lines.`);
}

function startsWith(bytes: Buffer, signature: number[]): boolean {
  return signature.every((byte, at) => bytes[at] === byte);
}

/**
 * Decodes one record. Unless the user chose an encoding, that is settled record by record, because the first
 * accent of a Windows-1252 file may come after any amount of plain ASCII. Null: it is not UTF-8, as it must be.
 */
export function decodeRecord(bytes: Buffer, chosenEncoding: Encoding | null): string | null {
  if (chosenEncoding !== "windows-1252" && isUtf8(bytes)) return bytes.toString();
  return chosenEncoding === "utf-8" ? null : iconv.decode(bytes, "windows-1252");
}
