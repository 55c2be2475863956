// Finds where records begin and end in a file's bytes, without decoding them.

export const lineFeed = 0x0a;
export const carriageReturn = 0x0d;
export const quote = 0x22;
const backslash = 0x5c;
const comma = 0x2c;
const space = 0x20;
const [openList, closeList, openObject, closeObject] = [0x5b, 0x5d, 0x7b, 0x7d];

export const maxRecordBytes = 16 * 1024 * 1024;
const FIRST_CAPACITY = 2048;

/** The whole records found in a buffer. The arrays have spare room after the first `count` entries. */
export class Frames {
  count = 0;
  starts = new Int32Array(FIRST_CAPACITY);
  ends = new Int32Array(FIRST_CAPACITY);
  positions = new Float64Array(FIRST_CAPACITY);
  /** The bytes that these records take up. The rest begins a record that is still incomplete. */
  used = 0;

  constructor(public nextPosition: number) {}

  /** Adds a record, less a closing carriage return, unless it is blank. */
  add(bytes: Buffer, start: number, end: number): void {
    let first = start;
    // 0x1a is the end-of-file mark that some Windows programs still append.
    while (first < end && (bytes[first] ?? 0) <= space) first++;
    if (first === end) return;
    if (this.count === this.starts.length) this.grow();
    this.starts[this.count] = start;
    this.ends[this.count] = bytes[end - 1] === carriageReturn ? end - 1 : end;
    this.positions[this.count++] = this.nextPosition;
  }

  private grow(): void {
    const { starts, ends, positions, count } = this;
    this.starts = new Int32Array(count * 4);
    this.ends = new Int32Array(count * 4);
    this.positions = new Float64Array(count * 4);
    this.starts.set(starts);
    this.ends.set(ends);
    this.positions.set(positions);
  }
}

/** `position` is that of the buffer's first byte. With `atEnd`, nothing follows, so no byte may be left over. */
export type Framer = (bytes: Buffer, position: number, atEnd: boolean) => Frames;

/** The byte that ends a line: a line feed, or the bare carriage return of old Mac programs. */
export function guessLineEnd(head: Buffer): number {
  const count = (pattern: RegExp) => head.toString("latin1", 0, 20_000).split(pattern).length;
  return count(/\r(?![\r\n])/) > count(/\n/) ? carriageReturn : lineFeed;
}

/** A record per line. Positions are line numbers. */
export function lineFramer(lineEnd: number): Framer {
  return (bytes, position, atEnd) => {
    const frames = new Frames(position);
    while (frames.used < bytes.length) {
      const found = bytes.indexOf(lineEnd, frames.used);
      if (found < 0 && !atEnd) break;
      const end = found < 0 ? bytes.length : found;
      frames.add(bytes, frames.used, end);
      frames.used = Math.min(end + 1, bytes.length);
      frames.nextPosition++;
    }
    return frames;
  };
}

/** A record per JSON value, however they are spread over lines. Positions count the values from 1. */
export const valueFramer: Framer = (bytes, position, atEnd) => {
  const frames = new Frames(position);
  for (;;) {
    let start = frames.used;
    while (start < bytes.length && isBetweenValues(bytes[start] ?? 0)) start++;
    const end = endOfValue(bytes, start);
    frames.used = start;
    if (start === bytes.length || (end < 0 && !atEnd)) return frames;
    frames.used = end < 0 ? bytes.length : end;
    frames.add(bytes, start, frames.used);
    frames.nextPosition++;
  }
};

function isBetweenValues(byte: number): boolean {
  return byte <= space || byte === comma || byte === closeList;
}

/** The index after the value that starts at `start`, or -1 if the bytes end first. */
export function endOfValue(bytes: Buffer, start: number): number {
  let depth = 0;
  for (let at = start; at < bytes.length; at++) {
    const byte = bytes[at] ?? 0;
    if (byte === quote) {
      // Text can't hold a line break, so stopping at one keeps a lost quote from spoiling later records.
      for (at++; at < bytes.length && bytes[at] !== quote && bytes[at] !== lineFeed; at++) {
        if (bytes[at] === backslash) at++;
      }
    } else if (byte === openObject || byte === openList) depth++;
    else if (depth === 0 && isBetweenValues(byte)) return at;
    else if ((byte === closeObject || byte === closeList) && --depth <= 0) return at + 1;
  }
  return -1;
}
