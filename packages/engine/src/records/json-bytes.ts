import { isJsonObject, type Json, type JsonObject, stringifyJson } from "@casement/topology";
import { ZERO } from "../decoding/ascii.ts";
import { viewOf } from "../decoding/bytes.ts";
import { CHUNK_BYTES, copyBytes } from "./arena.ts";

const encoder = new TextEncoder();
const [SPACE, QUOTE, COMMA, MINUS, DOT, COLON] = [0x20, 0x22, 0x2c, 0x2d, 0x2e, 0x3a];
const [BACKSLASH, OPEN_BRACE, CLOSE_BRACE, LAST_ASCII] = [0x5c, 0x7b, 0x7d, 0x7e];
const MILLION = 1e6;
const BILLION = 1e9;
/** For a longer text, a call of the encoder is quicker than a loop. */
const LONGEST_LOOPED = 128;
/** "00" to "99", each as a little-endian word. */
const DIGIT_PAIRS = Uint16Array.from(
  { length: 100 },
  (_, pair) => ZERO * 0x101 + Math.floor(pair / 10) + ((pair % 10) << 8),
);

/** Text that is written again and again. It is copied four bytes at a time, so the last word is padded. */
export interface Literal {
  words: Int32Array;
  length: number;
}

export function literal(text: string): Literal {
  const padded = viewOf(encoder.encode(`${text}   `));
  const words = Int32Array.from({ length: padded.byteLength >> 2 }, (_, index) =>
    padded.getInt32(index * 4, true),
  );
  return { words, length: padded.byteLength - 3 };
}

/** Writes JSON piece by piece as `stringifyJson` would, into chunks that are never written over. */
export class JsonBytes {
  protected chunk = new Uint8Array(0);
  private view = viewOf(this.chunk);
  protected start = 0;
  protected end = 0;
  /** The bytes that were last copied from. Many values in a row share them. */
  private source: Uint8Array = this.chunk;
  private sourceView = this.view;

  constructor(private readonly chunkBytes = CHUNK_BYTES) {}

  /** Of what has not been taken. */
  get length(): number {
    return this.end - this.start;
  }

  /** What has been written since the last call. */
  take(): Uint8Array {
    const bytes = this.chunk.subarray(this.start, this.end);
    this.start = this.end;
    return bytes;
  }

  literal({ words, length }: Literal): void {
    this.reserve(length + 3);
    const { view, end } = this;
    for (let at = 0; at < length; at += 4) view.setInt32(end + at, words[at >> 2] as number, true);
    this.end += length;
  }

  /** Copies JSON that is at hand. */
  copy(bytes: Uint8Array, start: number, end: number): void {
    this.reserve(end - start);
    copyBytes(bytes, start, end, this.chunk, this.end);
    this.end += end - start;
  }

  /** In JSON, a line break or a tab can only stand between tokens, where a space does as well. */
  copyOnOneLine(bytes: Uint8Array, start: number, end: number): void {
    this.reserve(end - start);
    if (bytes !== this.source) [this.source, this.sourceView] = [bytes, viewOf(bytes)];
    const { chunk, view, sourceView } = this;
    let to = this.end;
    let from = start;
    for (; from + 4 <= end; from += 4, to += 4) {
      const word = sourceView.getInt32(from, true);
      if (hasControlByte(word)) break;
      view.setInt32(to, word, true);
    }
    for (; from < end; from++) chunk[to++] = Math.max(bytes[from] as number, SPACE);
    this.end = to;
  }

  value(value: Json): void {
    if (typeof value === "number") this.number(value);
    else if (typeof value === "string") this.text(value);
    else if (isJsonObject(value)) this.object(value);
    else if (value === null || typeof value === "boolean") this.ascii(String(value));
    else this.encode(stringifyJson(value));
  }

  number(value: number): void {
    this.reserve(24);
    const size = Math.abs(value);
    if (Number.isSafeInteger(size)) {
      if (value < 0) this.chunk[this.end++] = MINUS;
      const billions = Math.floor(size / BILLION);
      if (billions > 0) this.digits(billions | 0, 1);
      this.digits((size - billions * BILLION) | 0, billions > 0 ? 9 : 1);
      return;
    }
    // A decimal of up to 15 digits is the shortest text of its double.
    const millionths = Math.floor(size * MILLION + 0.5);
    if (!(size < BILLION) || millionths / MILLION !== size) {
      this.ascii(Number.isFinite(value) ? String(value) : "null");
      return;
    }
    const { chunk } = this;
    const whole = size | 0;
    if (value < 0) chunk[this.end++] = MINUS;
    this.digits(whole, 1);
    chunk[this.end++] = DOT;
    this.digits((millionths - whole * MILLION) | 0, 6);
    while (chunk[this.end - 1] === ZERO) this.end--;
  }

  text(text: string): void {
    if (text.length > LONGEST_LOOPED || !this.plainText(text)) this.encode(JSON.stringify(text));
  }

  private object(object: JsonObject): void {
    let mark = OPEN_BRACE;
    for (const name in object) {
      const value = object[name];
      if (value === undefined) continue;
      this.byte(mark);
      this.text(name);
      this.byte(COLON);
      this.value(value);
      mark = COMMA;
    }
    if (mark === OPEN_BRACE) this.byte(mark);
    this.byte(CLOSE_BRACE);
  }

  /** False, with nothing written, for a text that needs escapes or isn't ASCII. */
  private plainText(text: string): boolean {
    const { length } = text;
    this.reserve(length + 2);
    const { chunk } = this;
    let to = this.end;
    chunk[to++] = QUOTE;
    for (let index = 0; index < length; index++) {
      const code = text.charCodeAt(index);
      if (code < SPACE || code > LAST_ASCII || code === QUOTE || code === BACKSLASH) return false;
      chunk[to++] = code;
    }
    chunk[to++] = QUOTE;
    this.end = to;
    return true;
  }

  private byte(byte: number): void {
    this.reserve(1);
    this.chunk[this.end++] = byte;
  }

  private ascii(text: string): void {
    this.reserve(text.length);
    for (let index = 0; index < text.length; index++) this.chunk[this.end++] = text.charCodeAt(index);
  }

  private encode(json: string): void {
    // A UTF-16 unit takes at most 3 bytes.
    this.reserve(json.length * 3);
    this.end += encoder.encodeInto(json, this.chunk.subarray(this.end)).written;
  }

  /** `value` is below a billion, so that this is 32-bit arithmetic. */
  private digits(value: number, leastLength: 1 | 6 | 9): void {
    let length: number = leastLength;
    if (leastLength === 1) for (let power = 10; length < 9 && power <= value; power *= 10) length++;
    const { view, end } = this;
    let rest = value;
    for (let at = end + length - 2; at >= end; at -= 2) {
      const hundreds = ((rest | 0) / 100) | 0;
      view.setUint16(at, DIGIT_PAIRS[(rest - Math.imul(hundreds, 100)) | 0] as number, true);
      rest = hundreds;
    }
    if ((length & 1) === 1) view.setUint8(end, ZERO + rest);
    this.end += length;
  }

  private reserve(bytes: number): void {
    if (this.end + bytes > this.chunk.length) this.renew(bytes);
  }

  private renew(bytes: number): void {
    const begun = this.chunk.subarray(this.start, this.end);
    this.chunk = new Uint8Array(Math.max(this.chunkBytes, begun.length * 2 + bytes));
    this.chunk.set(begun);
    this.view = viewOf(this.chunk);
    this.start = 0;
    this.end = begun.length;
  }
}

/** Taking a space from each byte sets the top bit only of one that was below it, or had that bit already. */
function hasControlByte(word: number): boolean {
  return ((word - 0x20202020) & ~word & 0x80808080) !== 0;
}
