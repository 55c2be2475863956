import { type Json, parseJson, stringifyJson } from "@casement/topology";
import { viewOf } from "../decoding/bytes.ts";
import { decodeText } from "../decoding/text.ts";
import { type Arena, copyBytes } from "../records/arena.ts";
import { JsonBytes, literal } from "../records/json-bytes.ts";
import type { CompactKey } from "../records/keys.ts";

const encoder = new TextEncoder();
const NUMBER_KEY = 2 ** 31;
/** A list of up to so many numbers, such as a group's counts and sums, is written quicker without the two built-ins. */
const SHORT_LIST = 16;
const [OPENING, COMMA, CLOSING, EMPTY_LIST] = [literal("["), literal(","), literal("]"), literal("[]")];
const isNumber = (value: Json) => typeof value === "number";

class ListWriter extends JsonBytes {
  moveTo(writer: StateWriter): void {
    writer.bytes(this.chunk, this.start, this.end);
    this.end = this.start;
  }
}

const listWriter = new ListWriter(1024);

/** Writes a checkpoint's rows: little-endian doubles, and bytes or UTF-8 after a 32-bit length. */
export class StateWriter {
  length = 0;
  private buffer = new Uint8Array(4096);
  private view = viewOf(this.buffer);

  get capacity(): number {
    return this.buffer.length;
  }

  number(value: number): void {
    this.reserve(8);
    this.view.setFloat64(this.length, value, true);
    this.length += 8;
  }

  count(value: number): void {
    this.reserve(4);
    this.view.setUint32(this.length, value, true);
    this.length += 4;
  }

  bytes(bytes: Uint8Array, start = 0, end = bytes.length): void {
    this.count(end - start);
    this.raw(bytes, start, end);
  }

  /** Copies what another writer wrote. */
  raw(bytes: Uint8Array, start: number, end: number): void {
    this.reserve(end - start);
    copyBytes(bytes, start, end, this.buffer, this.length);
    this.length += end - start;
  }

  /** JSON text is well formed, so that even half a surrogate pair comes back as it was. */
  json(value: Json): void {
    if (typeof value === "string" && this.plainText(value)) return;
    if (Array.isArray(value) && value.length <= SHORT_LIST && value.every(isNumber)) {
      this.numbers(value);
      return;
    }
    const text = stringifyJson(value);
    this.reserve(4 + text.length * 3);
    const { written } = encoder.encodeInto(text, this.buffer.subarray(this.length + 4));
    this.count(written);
    this.length += written;
  }

  /** A number takes the place of a text's length, with the top bit set. */
  key(key: CompactKey): void {
    if (typeof key === "number") this.count(NUMBER_KEY + key);
    else this.json(key);
  }

  /** Gives what was written, and starts again. */
  take(): Uint8Array {
    return this.lend().slice();
  }

  /** As `take` with no copy, so the bytes last only until the next write. */
  lend(): Uint8Array {
    const written = this.buffer.subarray(0, this.length);
    this.length = 0;
    return written;
  }

  private numbers(list: number[]): void {
    for (let index = 0; index < list.length; index++) {
      listWriter.literal(index === 0 ? OPENING : COMMA);
      listWriter.number(list[index] as number);
    }
    listWriter.literal(list.length === 0 ? EMPTY_LIST : CLOSING);
    listWriter.moveTo(this);
  }

  /** Writes text that needs no escapes, as nearly all keys are, without the cost of the two built-ins. */
  private plainText(text: string): boolean {
    this.reserve(text.length + 6);
    const { buffer } = this;
    const first = this.length + 5;
    for (let index = 0; index < text.length; index++) {
      const code = text.charCodeAt(index);
      if (!isPlain(code)) return false;
      buffer[first + index] = code;
    }
    buffer[first - 1] = 0x22;
    buffer[first + text.length] = 0x22;
    this.count(text.length + 2);
    this.length += text.length + 2;
    return true;
  }

  private reserve(bytes: number): void {
    if (this.length + bytes <= this.buffer.length) return;
    const larger = new Uint8Array((this.length + bytes) * 2);
    larger.set(this.buffer);
    this.buffer = larger;
    this.view = viewOf(larger);
  }
}

function isPlain(code: number): boolean {
  return code >= 0x20 && code < 0x7f && code !== 0x22 && code !== 0x5c;
}

export class StateReader {
  private at = 0;
  private readonly view: DataView;

  /** `version` is that of the journal's codec when the rows were written. */
  constructor(
    private readonly buffer: Uint8Array,
    readonly version = 1,
  ) {
    this.view = viewOf(buffer);
  }

  seek(at: number): this {
    this.at = at;
    return this;
  }

  number(): number {
    this.at += 8;
    return this.view.getFloat64(this.at - 8, true);
  }

  count(): number {
    this.at += 4;
    return this.view.getUint32(this.at - 4, true);
  }

  /** A view into the entry: copy what is to be kept. It also reads what `json` wrote. */
  bytes(): Uint8Array {
    const length = this.count();
    this.at += length;
    return new Uint8Array(this.buffer.buffer, this.buffer.byteOffset + this.at - length, length);
  }

  /** As `bytes`, which become the arena's latest value. */
  bytesInto(arena: Arena): void {
    const length = this.count();
    this.at += length;
    arena.add(this.buffer, this.at - length, this.at);
  }

  json(): Json {
    const bytes = this.bytes();
    return parseJson(decodeText(bytes, 0, bytes.length));
  }

  key(): CompactKey {
    const isNumber = this.view.getUint32(this.at, true) >= NUMBER_KEY;
    return isNumber ? (this.count() - NUMBER_KEY) | 0 : String(this.json());
  }
}
