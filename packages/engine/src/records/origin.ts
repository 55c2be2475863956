import type { Batch, ByteBatch, Header, KeyRanges, ValueBatch } from "../api/input.ts";
import type { ScannedGroup } from "../decoding/scanned-group.ts";
import { type FieldScanner, type Fields, noFields } from "../decoding/scanner.ts";
import { type BatchKeys, readKeys } from "./batch-keys.ts";
import type { CompactKey } from "./keys.ts";

const noBytes = new Uint8Array(0);
const noRanges = new Int32Array(0);

/** A pushed batch and where it came from, in one layout whatever form the connector chose. */
export class Origin {
  readonly count: number;
  readonly values: ValueBatch["values"] | null;
  readonly raw: ValueBatch["raw"];
  readonly bytes: Uint8Array;
  readonly starts: ByteBatch["starts"];
  readonly ends: ByteBatch["ends"];
  readonly timestamps: Batch["timestamps"];
  readonly unreadable: Batch["unreadable"];
  readonly keyRanges: KeyRanges | null;
  /** For a dead letter that is sent again: the node that it goes into, and where it first stood. */
  letter: { node: string; place: Record<string, number | string> } | null = null;
  private readonly isValid: boolean;
  private readonly keys: readonly (string | null)[] | null;
  /** Those of `keyRanges`, once one has been asked for. */
  private rangeKeys: BatchKeys | null = null;
  /** The group of records that was scanned last. */
  private scanned: ScannedGroup | null = null;

  constructor(
    readonly batch: Batch,
    readonly partition: number | null,
    readonly positionName: string,
    readonly source: string | null = null,
  ) {
    const encoded = "values" in batch ? null : batch;
    const decoded = "values" in batch ? batch : null;
    this.count = batch.count;
    this.values = decoded?.values ?? null;
    this.raw = decoded?.raw;
    this.bytes = encoded ? plainBytes(encoded.bytes) : noBytes;
    this.starts = encoded?.starts ?? noRanges;
    this.ends = encoded?.ends ?? noRanges;
    this.isValid = encoded?.isValid ?? false;
    this.timestamps = batch.timestamps;
    this.unreadable = batch.unreadable?.size ? batch.unreadable : undefined;
    const { keys } = batch;
    this.keyRanges = keys && "bytes" in keys ? { ...keys, bytes: plainBytes(keys.bytes) } : null;
    this.keys = keys && !("bytes" in keys) ? keys : null;
  }

  /** Null if the record isn't JSON. */
  fieldsAt(index: number, scanner: FieldScanner): Fields | null {
    if (this.isValid) return noFields;
    const group = this.groupAt(index, scanner);
    return group.fieldsAt(index - group.from);
  }

  get isScanned(): boolean {
    return this.values === null && !this.isValid;
  }

  /** It is always the same object, and holds this record until another is asked for. */
  groupAt(index: number, scanner: FieldScanner): ScannedGroup {
    this.scanned ??= scanner.newGroup();
    const group = this.scanned;
    return index >= group.from && index < group.from + group.count
      ? group
      : scanner.scanInto(group, this, index);
  }

  positionAt(index: number): number {
    const { positions } = this.batch;
    return typeof positions === "number" ? positions + index : (positions[index] as number);
  }

  /** NaN if the record has none. Kafka marks that with -1. */
  timestampAt(index: number): number {
    const timestamp = this.timestamps === undefined ? -1 : (this.timestamps[index] as number);
    return timestamp >= 0 ? timestamp : Number.NaN;
  }

  keyAt(index: number): CompactKey | null {
    const ranges = this.keyRanges;
    if (ranges === null) return this.keys?.[index] ?? null;
    this.rangeKeys ??= readKeys(ranges, this.count);
    return this.rangeKeys.keys[index] as CompactKey | null;
  }

  /** Of the keys that `keyAt` gives, if they came as bytes. */
  get keyCodes(): Int32Array | null {
    return this.rangeKeys?.codes ?? null;
  }

  headersAt(index: number): readonly Header[] | undefined {
    return this.batch.headers?.(index);
  }

  /** Its source and its place there, as far as they are known. */
  describe(index: number): Record<string, number | string> | null {
    if (this.source === null) return this.letter?.place ?? null;
    return { source: this.source, ...this.placeOf(index) };
  }

  /** Where a record stood, for the details of a drop. */
  placeOf(index: number): Record<string, number | string> {
    if (this.letter) return this.letter.place;
    const inFile = this.batch.filePlace?.(index);
    if (inFile) return { file: inFile.file, [inFile.positionName]: inFile.position };
    const position = { [this.positionName]: this.positionAt(index) };
    return this.partition === null ? position : { partition: this.partition, ...position };
  }
}

/** The hot loops stay fastest when they meet one class of array, and never Node's Buffer as well. */
function plainBytes(bytes: Uint8Array): Uint8Array {
  return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}
