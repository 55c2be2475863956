import { crc32c } from "@node-rs/crc32";
import { writeInt64 } from "../wire.ts";
import { type Codec, type Compression, compressions } from "./codecs.ts";
import { At, Attribute, magic, type RecordHeader } from "./layout.ts";
import { varintSize, writeVarint } from "./varint.ts";

/** A stretch of a buffer. A writer keeps one and changes it for each record, so that nothing is allocated. */
export class Slice {
  bytes: Uint8Array = new Uint8Array(0);
  start = 0;
  /** -1 is null. */
  length = -1;

  set(bytes: Uint8Array | null): this {
    if (bytes) this.bytes = bytes;
    this.start = 0;
    this.length = bytes ? bytes.length : -1;
    return this;
  }

  setRange(bytes: Uint8Array, start: number, end: number): void {
    this.bytes = bytes;
    this.start = start;
    this.length = end - start;
  }

  view(): Uint8Array {
    const { bytes } = this;
    return this.length === bytes.length ? bytes : bytes.subarray(this.start, this.start + this.length);
  }
}

export interface OutgoingRecord {
  key: Slice;
  value: Slice;
  /** Whole milliseconds. */
  timestamp: number;
  headers: readonly RecordHeader[];
}

export interface BatchStamp {
  producerId: number;
  producerEpoch: number;
  baseSequence: number;
  transactional: boolean;
}

export interface Packing {
  compression: Compression;
  codec: Codec;
}

/** The size of a batch that holds this record alone, before compression. */
export function sizeAlone(record: OutgoingRecord): number {
  const length = 3 + contentSize(record);
  return At.records + varintSize(length) + length;
}

/** Encodes records straight into the bytes of one batch. */
export class BatchBuilder {
  count = 0;
  size: number = At.records;
  private baseTimestamp = 0;
  private maxTimestamp = 0;

  /** `bytes` is room to start with, such as that of a batch that has been delivered. */
  constructor(
    private readonly maxBytes: number,
    private readonly packing?: Packing,
    public bytes: Buffer = Buffer.allocUnsafe(1024),
  ) {}

  /** False if the batch is full. An empty one takes any record. */
  append(record: OutgoingRecord): boolean {
    const { timestamp, headers } = record;
    if (this.count === 0) this.baseTimestamp = this.maxTimestamp = timestamp;
    const timestampDelta = timestamp - this.baseTimestamp;
    const length = 1 + varintSize(timestampDelta) + varintSize(this.count) + contentSize(record);
    const end = this.size + varintSize(length) + length;
    if (end > this.maxBytes && this.count > 0) return false;
    if (end > this.bytes.length) this.grow(end);

    const { bytes } = this;
    let at = writeVarint(bytes, this.size, length);
    bytes[at++] = 0;
    at = writeVarint(bytes, at, timestampDelta);
    at = writeVarint(bytes, at, this.count);
    at = writeSlice(bytes, at, record.key);
    at = writeSlice(bytes, at, record.value);
    at = writeVarint(bytes, at, headers.length);
    if (headers.length > 0) writeHeaders(bytes, at, headers);

    if (timestamp > this.maxTimestamp) this.maxTimestamp = timestamp;
    this.size = end;
    this.count++;
    return true;
  }

  /** The finished batch. It may share memory with the builder. */
  seal(stamp: BatchStamp): Buffer {
    const { packing } = this;
    let batch = this.bytes.subarray(0, this.size);
    let attributes = stamp.transactional ? Attribute.transactional : 0;
    if (packing && packing.compression !== "none") {
      const packed = packing.codec.compress(batch.subarray(At.records));
      // What doesn't shrink goes as it is, so that no batch outgrows the topic's limit.
      if (At.records + packed.length < batch.length) {
        batch = Buffer.concat([batch.subarray(0, At.records), packed]);
        attributes |= compressions.indexOf(packing.compression);
      }
    }
    writeInt64(batch, At.baseOffset, 0);
    batch.writeInt32BE(batch.length - At.leaderEpoch, At.length);
    batch.writeInt32BE(-1, At.leaderEpoch);
    batch.writeInt8(magic, At.magic);
    batch.writeInt16BE(attributes, At.attributes);
    batch.writeInt32BE(this.count - 1, At.lastOffsetDelta);
    writeInt64(batch, At.baseTimestamp, this.baseTimestamp);
    writeInt64(batch, At.maxTimestamp, this.maxTimestamp);
    writeInt64(batch, At.producerId, stamp.producerId);
    batch.writeInt16BE(stamp.producerEpoch, At.producerEpoch);
    batch.writeInt32BE(stamp.baseSequence, At.baseSequence);
    batch.writeInt32BE(this.count, At.count);
    batch.writeUInt32BE(crc32c(batch.subarray(At.attributes)), At.crc);
    return batch;
  }

  private grow(needed: number): void {
    const larger = Buffer.allocUnsafe(Math.max(needed, Math.min(this.bytes.length * 4, this.maxBytes)));
    this.bytes.copy(larger, 0, 0, this.size);
    this.bytes = larger;
  }
}

function fieldSize(length: number): number {
  return length < 0 ? 1 : varintSize(length) + length;
}

function contentSize({ key, value, headers }: OutgoingRecord): number {
  let size = fieldSize(key.length) + fieldSize(value.length) + varintSize(headers.length);
  for (let index = 0; index < headers.length; index++) {
    const header = headers[index] as RecordHeader;
    size += fieldSize(Buffer.byteLength(header.name)) + fieldSize(header.value?.length ?? -1);
  }
  return size;
}

/** Below this, a loop is faster than making a view to copy from. */
const shortCopyBytes = 40;

function writeSlice(target: Buffer, position: number, slice: Slice): number {
  const { bytes, start, length } = slice;
  const at = writeVarint(target, position, length);
  if (length < shortCopyBytes) {
    for (let index = 0; index < length; index++) target[at + index] = bytes[start + index] as number;
    return length < 0 ? at : at + length;
  }
  target.set(slice.view(), at);
  return at + length;
}

function writeHeaders(target: Buffer, position: number, headers: readonly RecordHeader[]): void {
  let at = position;
  for (const { name, value } of headers) {
    at = writeVarint(target, at, Buffer.byteLength(name));
    at += target.write(name, at);
    at = writeVarint(target, at, value?.length ?? -1);
    if (value) target.set(value, at);
    at += value?.length ?? 0;
  }
}
