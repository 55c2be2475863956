// CRC-32C (Castagnoli), sixteen bytes at a step. Row n of the table is a byte's effect from n places back.

const table = new Int32Array(16 * 256);
for (let byte = 0; byte < 256; byte++) {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? (crc >>> 1) ^ 0x82f63b78 : crc >>> 1;
  table[byte] = crc;
}
for (let index = 256; index < table.length; index++) {
  const previous = table[index - 256] as number;
  table[index] = (previous >>> 8) ^ (table[previous & 0xff] as number);
}

/** The effect of four bytes whose last stands `row` places before the end of the step. */
function effectOf(word: number, row: number): number {
  return (
    (table[(row + 3) * 256 + (word & 0xff)] as number) ^
    (table[(row + 2) * 256 + ((word >>> 8) & 0xff)] as number) ^
    (table[(row + 1) * 256 + ((word >>> 16) & 0xff)] as number) ^
    (table[row * 256 + (word >>> 24)] as number)
  );
}

export function crc32c(bytes: Uint8Array, start: number, end: number): number {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  let crc = -1;
  let at = start;
  for (; at + 16 <= end; at += 16) {
    crc =
      effectOf(view.getInt32(at + 12, true), 0) ^
      effectOf(view.getInt32(at + 8, true), 4) ^
      effectOf(view.getInt32(at + 4, true), 8) ^
      effectOf(view.getInt32(at, true) ^ crc, 12);
  }
  for (; at < end; at++) crc = (crc >>> 8) ^ (table[(crc ^ view.getUint8(at)) & 0xff] as number);
  return ~crc >>> 0;
}
