import type { Json } from "@casement/topology";
import type { Header } from "../api/input.ts";
import type { ByteRange, OutputRecord, PlainRecord } from "../api/output.ts";
import { isSpace } from "../decoding/ascii.ts";
import { noFields } from "../decoding/scanner.ts";
import { parseBytes } from "../decoding/text.ts";
import { NO_CODE, noteCode, notedCode } from "../decoding/text-codes.ts";
import type { Arena } from "./arena.ts";
import { JsonBytes } from "./json-bytes.ts";
import { type CompactKey, keyText } from "./keys.ts";
import type { Origin } from "./origin.ts";
import { estimateBytes } from "./size.ts";

const noHeaders: readonly Header[] = [];
const encoded = new JsonBytes();

/** The record itself, and a typed array's own bookkeeping. */
const OVERHEAD_BYTES = 200;
const LETTER_N = 0x6e;

/** A record on its way through the graph. Nothing changes it once it has been sent. */
export class StreamRecord implements OutputRecord {
  /** The batch that it came in, and its index there: the way to its headers, partition and offset. */
  origin: Origin | null = null;
  index = 0;
  /** What the field scanner found in `bytes`. */
  fields = noFields;
  /** Of a key that the scanner made, and otherwise NO_CODE. */
  keyCode = NO_CODE;
  private ownKey = true;
  private ownValue = true;

  /** The value is `decoded`, or what that gives when it is first asked for, or else the valid JSON in `bytes[start, end)`. */
  constructor(
    public compactKey: CompactKey | null,
    public timestamp: number,
    private decoded: Json | (() => Json) | undefined,
    readonly bytes: Uint8Array | null = null,
    readonly start = 0,
    readonly end = 0,
  ) {}

  get key(): string | null {
    return keyText(this.compactKey);
  }

  /** The key, for one who is about to look it up. */
  keyToLookUp(): CompactKey | null {
    const key = this.compactKey;
    if (this.keyCode !== NO_CODE && typeof key === "string") noteCode(key, this.keyCode);
    return key;
  }

  get value(): Json {
    if (this.decoded === undefined) {
      this.decoded = this.bytes === null ? null : parseBytes(this.bytes, this.start, this.end);
    } else if (typeof this.decoded === "function") this.decoded = this.decoded();
    return this.decoded;
  }

  /** False while all that was read of it came from `fields`. */
  get isDecoded(): boolean {
    return this.decoded !== undefined;
  }

  /** Whether the value is null, which this tells without decoding it. */
  get isTombstone(): boolean {
    const { bytes } = this;
    if (bytes === null) return this.value === null;
    let at = this.start;
    while (isSpace(bytes[at] as number)) at++;
    return bytes[at] === LETTER_N;
  }

  get headers(): readonly Header[] {
    return this.origin?.headersAt(this.index) ?? noHeaders;
  }

  get rawFormat(): string | null {
    if (this.origin === null || !this.ownValue) return null;
    return this.origin.values === null ? "json" : (this.origin.raw?.format ?? null);
  }

  get raw(): Uint8Array | null {
    if (this.origin === null || !this.ownValue) return null;
    return this.bytes?.subarray(this.start, this.end) ?? this.origin.raw?.bytes(this.index) ?? null;
  }

  get rawKey(): Uint8Array | null {
    const ranges = this.ownKey ? this.origin?.keyRanges : null;
    const start = ranges?.starts[this.index] ?? -1;
    return ranges && start >= 0 ? ranges.bytes.subarray(start, ranges.ends[this.index]) : null;
  }

  pointAtRawKey(into: ByteRange): boolean {
    const ranges = this.ownKey && this.compactKey !== null ? this.origin?.keyRanges : null;
    const start = ranges?.starts[this.index] ?? -1;
    if (!ranges || start < 0) return false;
    into.setRange(ranges.bytes, start, ranges.ends[this.index] as number);
    return true;
  }

  get sizeBytes(): number {
    return OVERHEAD_BYTES + (this.bytes === null ? estimateBytes(this.value) : this.end - this.start);
  }

  jsonBytes(): Uint8Array {
    if (this.bytes !== null) return this.bytes.subarray(this.start, this.end);
    encoded.value(this.value);
    return encoded.take();
  }

  /** For whoever is still building the record. */
  replaceKey(key: CompactKey | null): void {
    this.compactKey = key;
    this.keyCode = typeof key === "string" ? notedCode(key) : NO_CODE;
    this.ownKey = false;
  }

  withKey(key: CompactKey | null): StreamRecord {
    const copy = new StreamRecord(key, this.timestamp, this.decoded, this.bytes, this.start, this.end);
    copy.origin = this.origin;
    copy.index = this.index;
    copy.fields = this.fields;
    copy.ownKey = this.ownKey && key === this.compactKey;
    copy.ownValue = this.ownValue;
    return copy;
  }

  withValue(value: Json, key = this.compactKey, timestamp = this.timestamp): StreamRecord {
    return new StreamRecord(key, timestamp, value).causedBy(this);
  }

  /** Makes a new record pass on the headers, partition and offset of the one that led to it. */
  causedBy(cause: StreamRecord): this {
    this.origin = cause.origin;
    this.index = cause.index;
    this.ownKey = cause.ownKey && this.compactKey === cause.compactKey;
    if (this.compactKey === cause.compactKey) this.keyCode = cause.keyCode;
    this.ownValue = false;
    return this;
  }

  /** Gives a new record the place of one that could not be read. */
  standingFor(origin: Origin, index: number): this {
    this.origin = origin;
    this.index = index;
    this.ownValue = false;
    return this;
  }

  /** A copy to keep for long, which doesn't hold the whole batch in memory. */
  detached(arena?: Arena): StreamRecord {
    const { compactKey: key, timestamp, bytes, start, end } = this;
    if (bytes === null) return this.origin === null ? this : new StreamRecord(key, timestamp, this.decoded);
    if (!arena) return new StreamRecord(key, timestamp, undefined, bytes.slice(start, end), 0, end - start);
    arena.add(bytes, start, end);
    return new StreamRecord(key, timestamp, undefined, arena.chunk, arena.start, arena.end);
  }

  /** Doesn't keep the decoded value, so that looking at a kept record doesn't make it grow. */
  toPlain(): PlainRecord {
    const value = this.bytes === null ? this.value : parseBytes(this.bytes, this.start, this.end);
    return { key: this.key, timestamp: this.timestamp, value };
  }
}
