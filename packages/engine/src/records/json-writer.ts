import { type Json, stringifyJson } from "@casement/topology";
import { ZERO } from "../decoding/ascii.ts";
import { CHUNK_BYTES, copyBytes } from "./arena.ts";
import type { CompactKey } from "./keys.ts";
import { StreamRecord } from "./record.ts";

const encoder = new TextEncoder();
const BILLION = 1e9;

export function literal(text: string): Uint8Array {
  return encoder.encode(text);
}

/** Writes values as JSON piece by piece, into chunks that many records share. */
export class JsonWriter {
  private chunk = new Uint8Array(0);
  private start = 0;
  private end = 0;

  literal(bytes: Uint8Array): void {
    this.reserve(bytes.length);
    const { chunk, end } = this;
    for (let index = 0; index < bytes.length; index++) chunk[end + index] = bytes[index] as number;
    this.end += bytes.length;
  }

  /** Copies JSON that is at hand. */
  copy(bytes: Uint8Array, start: number, end: number): void {
    this.reserve(end - start);
    copyBytes(bytes, start, end, this.chunk, this.end);
    this.end += end - start;
  }

  value(value: Json): void {
    if (typeof value === "number" && value >= 0 && Number.isSafeInteger(value)) {
      this.reserve(16);
      const billions = Math.floor(value / BILLION);
      if (billions > 0) this.digits(billions | 0, 1);
      this.digits((value - billions * BILLION) | 0, billions > 0 ? 9 : 1);
    } else if (typeof value === "number") {
      const text = String(value);
      this.reserve(text.length);
      for (let index = 0; index < text.length; index++) this.chunk[this.end++] = text.charCodeAt(index);
    } else {
      const text = stringifyJson(value);
      this.reserve(text.length * 3);
      this.end += encoder.encodeInto(text, this.chunk.subarray(this.end)).written;
    }
  }

  /** Ends the value. */
  toRecord(key: CompactKey | null, timestamp: number): StreamRecord {
    const record = new StreamRecord(key, timestamp, undefined, this.chunk, this.start, this.end);
    this.start = this.end;
    return record;
  }

  /** `value` is below a billion, so that this is 32-bit arithmetic. */
  private digits(value: number, leastLength: number): void {
    let length = 1;
    for (let power = 10; length < 9 && power <= value; power *= 10) length++;
    if (length < leastLength) length = leastLength;
    const { chunk, end } = this;
    for (let at = end + length - 1, rest = value; at >= end; at--) {
      const tens = (rest / 10) | 0;
      chunk[at] = ZERO + rest - tens * 10;
      rest = tens;
    }
    this.end += length;
  }

  private reserve(bytes: number): void {
    if (this.end + bytes <= this.chunk.length) return;
    const begun = this.chunk.subarray(this.start, this.end);
    this.chunk = new Uint8Array(Math.max(CHUNK_BYTES, (begun.length + bytes) * 2));
    this.chunk.set(begun);
    this.start = 0;
    this.end = begun.length;
  }
}
