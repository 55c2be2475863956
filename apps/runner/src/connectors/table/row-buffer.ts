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
  #taken = 0;
  #end = 0;

  get length(): number {
    return this.#end - this.#taken;
  }

  add(lineStart: Uint8Array, row: Row): void {
    this.#addBytes(lineStart, 0, lineStart.length);
    if (row.key === null || !this.#addPlainKey(row.key)) this.#addText(JSON.stringify(row.key));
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
    let to = this.#end;
    for (let from = start; from < end; from++) buffer[to++] = Math.max(bytes[from] as number, SPACE);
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
      this.#end = kept.copy(this.#buffer);
      this.#taken = 0;
    }
    return this.#buffer;
  }
}
