import type { OutputRecord } from "@casement/engine";
import { stringifyJson } from "@casement/topology";

export type Row = Pick<OutputRecord, "key" | "timestamp" | "value"> &
  Partial<Pick<OutputRecord, "bytes" | "start" | "end">>;

const BUFFER_BYTES = 256 * 1024;
const SPACE = 32;
const QUOTE = 34;
const ZERO = 48;
const BACKSLASH = 92;
const LAST_ASCII = 126;

/** What stands before the key in each of a sink's lines. */
export function lineStartOf(sink: string): Buffer {
  return Buffer.from(`{"sink":${JSON.stringify(sink)},"key":`);
}

/** Lines of output as bytes. A value that is at hand as JSON is copied, and never becomes a string. */
export class RowBuffer {
  #buffer = Buffer.alloc(0);
  #view = viewOf(this.#buffer);
  /** The bytes that were last copied from. Many values in a row share them. */
  #source: Uint8Array = this.#buffer;
  #sourceView = this.#view;
  #taken = 0;
  #end = 0;

  get length(): number {
    return this.#end - this.#taken;
  }

  add(lineStart: Uint8Array, row: Row): void {
    this.#withRoom(lineStart.length).set(lineStart, this.#end);
    this.#end += lineStart.length;
    const { key } = row;
    if (key === null || !this.#addPlainKey(key)) this.#addText(JSON.stringify(key));
    this.#addAscii(',"timestamp":');
    this.#addNumber(row.timestamp);
    this.#addAscii(',"value":');
    if (row.bytes) this.#addBytes(row.bytes, row.start ?? 0, row.end ?? row.bytes.length);
    else this.#addText(stringifyJson(row.value));
    this.#addAscii("}\n");
  }

  /** The lines since the last call. Their bytes are never written to again. */
  take(): Buffer {
    const lines = this.#buffer.subarray(this.#taken, this.#end);
    this.#taken = this.#end;
    return lines;
  }

  /** In JSON, a line break or a tab can only stand between tokens, where a space does as well. */
  #addBytes(bytes: Uint8Array, start: number, end: number): void {
    const buffer = this.#withRoom(end - start);
    if (bytes !== this.#source) [this.#source, this.#sourceView] = [bytes, viewOf(bytes)];
    const [view, source] = [this.#view, this.#sourceView];
    let to = this.#end;
    let from = start;
    for (; from + 4 <= end; from += 4, to += 4) {
      const word = source.getInt32(from, true);
      if (hasControlByte(word)) break;
      view.setInt32(to, word, true);
    }
    for (; from < end; from++) buffer[to++] = Math.max(bytes[from] as number, SPACE);
    this.#end = to;
  }

  /** False, with nothing added, for a key that needs escapes or isn't ASCII. */
  #addPlainKey(key: string): boolean {
    const buffer = this.#withRoom(key.length + 2);
    let to = this.#end;
    buffer[to++] = QUOTE;
    for (let index = 0; index < key.length; index++) {
      const code = key.charCodeAt(index);
      if (code < SPACE || code > LAST_ASCII || code === QUOTE || code === BACKSLASH) return false;
      buffer[to++] = code;
    }
    buffer[to++] = QUOTE;
    this.#end = to;
    return true;
  }

  /** `String` takes as long over a number past 2^31 as all the rest of the line does. Two halves are quick. */
  #addNumber(value: number): void {
    if (!Number.isSafeInteger(value) || value < 1e9) {
      this.#addAscii(String(value));
      return;
    }
    const high = Math.floor(value / 1e9);
    this.#addAscii(String(high));
    const buffer = this.#withRoom(9);
    for (
      let at = this.#end + 8, low = (value - high * 1e9) | 0;
      at >= this.#end;
      at--, low = (low / 10) | 0
    ) {
      buffer[at] = ZERO + (low % 10);
    }
    this.#end += 9;
  }

  #addAscii(text: string): void {
    const buffer = this.#withRoom(text.length);
    let to = this.#end;
    for (let index = 0; index < text.length; index++) buffer[to++] = text.charCodeAt(index);
    this.#end = to;
  }

  #addText(text: string): void {
    // A UTF-16 unit takes at most 3 bytes.
    const buffer = this.#withRoom(3 * text.length);
    this.#end += buffer.write(text, this.#end);
  }

  #withRoom(bytes: number): Buffer {
    if (this.#end + bytes > this.#buffer.length) {
      const kept = this.take();
      this.#buffer = Buffer.allocUnsafe(Math.max(BUFFER_BYTES, kept.length + bytes + 1024));
      this.#view = viewOf(this.#buffer);
      this.#end = kept.copy(this.#buffer);
      this.#taken = 0;
    }
    return this.#buffer;
  }
}

function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

/** Taking a space from each byte sets the top bit only of one that was below it, or had that bit already. */
function hasControlByte(word: number): boolean {
  return ((word - 0x20202020) & ~word & 0x80808080) !== 0;
}
