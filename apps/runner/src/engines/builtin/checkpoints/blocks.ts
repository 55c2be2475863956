import { crc32 } from "node:zlib";

/*
 * A block is a run of changes with a trailer, so that a log can be read from its end:
 *
 *   change:  key length (u32), value length (i32; -1 deletes the key), key (UTF-8), value
 *   trailer: length of the changes (u32), their CRC-32 (u32)
 *
 * All numbers are little-endian.
 */

/** A null value deletes the key. */
export type Change = readonly [key: string, value: Uint8Array | null];

export const TRAILER_BYTES = 8;
const CHANGE_HEADER_BYTES = 8;
const BLOCK_BYTES = 256 * 1024;

/** Packs changes into blocks of about `BLOCK_BYTES`. A larger change gets a block to itself. Each lasts only until the next is asked for. */
export function* encodeBlocks(changes: Iterable<Change>): Generator<Buffer> {
  let block = Buffer.alloc(0);
  let length = 0;
  let limit = 0;
  for (const [key, value] of changes) {
    // A UTF-16 unit takes at most 3 bytes, and this bound spares measuring each key.
    const room = CHANGE_HEADER_BYTES + key.length * 3 + (value?.length ?? 0) + TRAILER_BYTES;
    if (length + room > limit) {
      if (length > 0) yield seal(block, length);
      limit = Math.max(BLOCK_BYTES, room);
      if (limit > block.length) block = Buffer.allocUnsafe(limit);
      length = 0;
    }
    const keyBytes = block.write(key, length + CHANGE_HEADER_BYTES);
    block.writeUInt32LE(keyBytes, length);
    block.writeInt32LE(value?.length ?? -1, length + 4);
    length += CHANGE_HEADER_BYTES + keyBytes;
    if (value !== null) {
      block.set(value, length);
      length += value.length;
    }
  }
  if (length > 0) yield seal(block, length);
}

function seal(block: Buffer, length: number): Buffer {
  block.writeUInt32LE(length, length);
  block.writeUInt32LE(crc32(block.subarray(0, length)), length + 4);
  return block.subarray(0, length + TRAILER_BYTES);
}

/** The length of the changes that stand before this trailer. */
export function bodyLength(trailer: Buffer): number {
  return trailer.readUInt32LE(0);
}

/** The changes in the order in which they were written, or null if the checksum doesn't match. */
export function decodeBlock(body: Buffer, trailer: Buffer): Change[] | null {
  // No empty block is written, and a stretch of zeros would pass for a run of them.
  if (body.length === 0 || crc32(body) !== trailer.readUInt32LE(4)) return null;
  const changes: Change[] = [];
  for (let at = 0; at < body.length; ) {
    const keyEnd = at + CHANGE_HEADER_BYTES + body.readUInt32LE(at);
    const valueBytes = body.readInt32LE(at + 4);
    const value = valueBytes < 0 ? null : new Uint8Array(body.buffer, body.byteOffset + keyEnd, valueBytes);
    changes.push([body.toString("utf8", at + CHANGE_HEADER_BYTES, keyEnd), value]);
    at = keyEnd + Math.max(valueBytes, 0);
  }
  return changes;
}
