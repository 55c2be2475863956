export const CHUNK_BYTES = 64 * 1024;
/** Up to so many bytes, a loop is quicker than making a view to copy. */
const LONGEST_LOOP = 24;

export function copyBytes(from: Uint8Array, start: number, end: number, to: Uint8Array, at: number): void {
  if (end - start > LONGEST_LOOP) to.set(from.subarray(start, end), at);
  else for (let next = start; next < end; next++) to[at + next - start] = from[next] as number;
}

/**
 * Packs many small values into shared chunks, since a buffer each costs more than the value itself. Nothing
 * is overwritten: a chunk goes when the last value in it does, so it suits values that die in about the
 * order in which they came.
 */
export class Arena {
  /** Holds the value that was begun last, from `start` to `end`. */
  chunk = new Uint8Array(0);
  start = 0;
  end = 0;

  constructor(private readonly chunkBytes = CHUNK_BYTES) {}

  /** Starts a value of at most this length. */
  private begin(maxBytes: number): void {
    if (this.end + maxBytes > this.chunk.length) {
      this.chunk = new Uint8Array(Math.max(this.chunkBytes, maxBytes));
      this.end = 0;
    }
    this.start = this.end;
  }

  add(bytes: Uint8Array, start: number, end: number): void {
    this.begin(end - start);
    copyBytes(bytes, start, end, this.chunk, this.end);
    this.end += end - start;
  }
}

/** A row that outlives its step, such as one in the history of changes, holds a chunk of this size in memory. */
export const ROW_CHUNK_BYTES = 8 * 1024;

/** For the rows that a step hands from node to node. */
export const passingRows = new Arena(ROW_CHUNK_BYTES);
