import type { ByteBatch } from "../api/input.ts";
import { isSpace } from "../decoding/ascii.ts";

const LINE_FEED = 0x0a;

/** A batch of whole JSON Lines, positioned by line number. Blank lines are no records. */
export function linesBatch(bytes: Uint8Array, firstLine = 1): ByteBatch {
  const starts: number[] = [];
  const ends: number[] = [];
  const positions: number[] = [];
  let line = firstLine;
  for (let start = 0; start < bytes.length; line++) {
    const lineFeed = bytes.indexOf(LINE_FEED, start);
    const lineEnd = lineFeed === -1 ? bytes.length : lineFeed;
    let end = lineEnd;
    while (end > start && isSpace(bytes[end - 1] as number)) end--;
    if (end > start) {
      starts.push(start);
      ends.push(end);
      positions.push(line);
    }
    start = lineEnd + 1;
  }
  return { count: starts.length, bytes, starts, ends, positions, nextPosition: line };
}
