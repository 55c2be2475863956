import type { Batch } from "@casement/engine";
import type { FileSourcePlan, Json } from "@casement/topology";
import { CUT_SHORT } from "../../api/source.ts";
import { chunkBytes, prepend } from "../formats/chunks.ts";
import { RecordDecoder } from "../formats/decode-records.ts";
import { isUtf8Name } from "../formats/encoding.ts";
import { type FileFormat, type FormatSetting, guessNote } from "../formats/file-format.ts";
import { chooseFormat } from "../formats/formats.ts";
import { maxRecordBytes, space } from "../formats/framing.ts";
import { openText, type TextStream } from "../formats/text-stream.ts";
import { fileAt } from "../stat.ts";
import {
  asBookmark,
  type Bookmark,
  ChangedError,
  type Checksum,
  hasFileChanged,
  loadChecksum,
  seek,
} from "./bookmark.ts";
import type { FileRecords, ReadOptions } from "./file-records.ts";

/** How much of a record that is too large goes to `dropped`. */
const SHOWN_BYTES = 1024;

export async function openTextRecords(
  path: string,
  file: FileSourcePlan,
  options: ReadOptions,
): Promise<FileRecords> {
  const { resumeFrom = null, note } = options;
  const start = asBookmark(resumeFrom);
  // An older bookmark can only be checked. Reading then starts over, and the engine skips what it has had.
  if (!start && (await fileAt(path)) && (await hasFileChanged(path, file, resumeFrom)))
    throw new ChangedError();

  const text = await openText(path, file.encoding ?? start?.encoding ?? null);
  const close = async () => void (await text.chunks.return());
  try {
    const mayGrow = (options.mayGrow ?? false) && text.progress.size !== null;
    const setting: FormatSetting = {
      head: text.head.subarray(0, start?.sample.bytes),
      headIsAll: start?.sample.isAll ?? (text.headIsAll && !mayGrow),
      options: file,
      guesses: { ...start?.guesses },
      state: start?.state ?? null,
      decoder: new RecordDecoder(text.encoding, note),
      needsSpellings: options.needsSpellings ?? false,
      writtenColumns: options.writtenColumns ?? [],
      note,
    };
    const format = chooseFormat(setting);
    const crc32 = options.durable === false ? () => 0 : await loadChecksum();
    const reader = new BatchReader(text, format, setting, crc32);
    const batches = reader.read(start, mayGrow, options.isSameFile ?? false);
    const isUnfinished = () => reader.isUnfinished;
    const { positionName, columns } = format;
    return { positionName, columns, progress: text.progress, batches, isUnfinished, close };
  } catch (error) {
    await close();
    throw error;
  }
}

class BatchReader {
  isUnfinished = false;
  /** Text that is not yet in a batch. It starts at `offset` and `position`, and `checksum` is of all before it. */
  private rest: Buffer = Buffer.alloc(0);
  private offset = 0;
  private position = 1;
  private checksum = 0;
  private hasToldEncoding = false;

  constructor(
    private readonly text: TextStream,
    private readonly format: FileFormat,
    private readonly setting: FormatSetting,
    private readonly crc32: Checksum,
  ) {}

  async *read(start: Bookmark | null, mayGrow: boolean, isSameFile: boolean): AsyncGenerator<Batch, void> {
    if (start) {
      ({ offset: this.offset, position: this.position } = start);
      ({ checksum: this.checksum, rest: this.rest } = await seek(this.text, start, isSameFile));
    }
    for (let isEnd = false; !isEnd; ) {
      // A long record is framed again only when twice as much of it is there.
      const wanted = this.rest.length > chunkBytes ? Math.min(2 * this.rest.length, maxRecordBytes) : 0;
      do isEnd = !(await this.readOn());
      while (!isEnd && this.rest.length <= wanted);

      while (this.rest.length > maxRecordBytes) {
        const { offset } = this;
        yield* this.take(this.rest.subarray(0, maxRecordBytes + 1), false);
        if (this.offset > offset) continue;
        if (!(yield* this.skipRecord(mayGrow))) return;
      }
      yield* this.take(this.rest, isEnd && !mayGrow);
    }
    if (this.rest.some((byte) => byte > space)) this.tellOfWaiting();
  }

  private async readOn(): Promise<boolean> {
    const { value: chunk } = await this.text.chunks.next();
    if (chunk) this.rest = prepend(this.rest, chunk);
    this.tellOfEncoding();
    return chunk !== undefined;
  }

  private *take(bytes: Buffer, atEnd: boolean): Generator<Batch> {
    const state = this.format.state();
    const frames = this.format.frame(bytes, this.position, atEnd);
    // What follows the last record may change as the file grows, as an array's closing bracket does.
    const batchBytes = frames.ends[frames.count - 1] ?? 0;
    const hint = this.bookmark(batchBytes, state);
    const batch = { ...this.format.toBatch(bytes, frames), hint };
    this.checksum = hint.checksum;
    this.pass(frames.used, batchBytes);
    this.position = frames.nextPosition;
    if (batch.count > 0) yield batch;
  }

  /** Drops a record that is too large, without holding it. False if it waits for its end. */
  private async *skipRecord(mayGrow: boolean): AsyncGenerator<Batch, boolean> {
    const { format, position } = this;
    const hint = this.bookmark(0, format.state());
    const { findEnd, isRecord } = format.skip();
    const shown = Buffer.from(this.rest.subarray(0, SHOWN_BYTES));
    let end = findEnd(this.rest);
    while (end < 0) {
      this.pass(this.rest.length);
      if (await this.readOn()) end = findEnd(this.rest);
      else if (!mayGrow) end = 0;
      else {
        this.tellOfWaiting();
        return false;
      }
    }
    this.pass(end);
    if (!isRecord) return true;
    this.position++;
    const message =
      `This record is longer than ${maxRecordBytes / 2 ** 20} MB, the limit for one, and ${CUT_SHORT}. ` +
      'If it wraps a list of records, set "records".';
    const unreadable = new Map([[0, this.setting.decoder.unreadable(shown, message)]]);
    yield { count: 1, positions: [position], values: [null], unreadable, hint };
    return true;
  }

  /** Moves on by `length` bytes, of which the first `summed` are in the checksum already. */
  private pass(length: number, summed = 0): void {
    this.checksum = this.crc32(this.rest.subarray(summed, length), this.checksum);
    this.offset += length;
    this.rest = this.rest.subarray(length);
  }

  private bookmark(batchBytes: number, state: Json): Bookmark {
    const { offset, position, setting } = this;
    const { name, from } = this.text.encoding;
    return {
      offset,
      position,
      batchBytes,
      checksum: this.crc32(this.rest.subarray(0, batchBytes), this.checksum),
      checksumBefore: this.checksum,
      endsLine: batchBytes > 0 && this.format.positionName === "line",
      // Half a character at the end of a growing file must not decide for good.
      encoding: from < offset + batchBytes ? name : null,
      guesses: setting.guesses,
      sample: { bytes: setting.head.length, isAll: setting.headIsAll },
      state,
    };
  }

  private tellOfEncoding(): void {
    const { name } = this.text.encoding;
    if (this.hasToldEncoding || name === null) return;
    this.hasToldEncoding = true;
    if (this.setting.options.encoding !== null || isUtf8Name(name)) return;
    const shown = name.toUpperCase().replace("WINDOWS", "Windows");
    this.setting.note(guessNote("encoding", name, `The text is read as ${shown}.`));
  }

  private tellOfWaiting(): void {
    this.isUnfinished = true;
    const place = `${this.format.positionName} ${this.position}`;
    const message =
      `The file ends in the middle of a record, so the text from ${place} on waits for the next run. ` +
      "If the file is complete, add the line break or the closing quote that it lacks.";
    this.setting.note({ subject: "end", level: "warning", message });
  }
}
