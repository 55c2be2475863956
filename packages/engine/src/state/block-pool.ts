/** Blocks of 32-bit integers in one array. Their lengths are powers of two, and freed ones are used again. */
export class BlockPool {
  /** Replaced when the pool grows. */
  cells = new Int32Array(64);
  private used = 0;
  private readonly freed = Array.from({ length: 33 }, (): number[] => []);

  /** Gives the index of the block's first cell. */
  allocate(length: number): number {
    const block = this.freedOf(length).pop();
    if (block !== undefined) return block;
    if (this.used + length > this.cells.length) {
      const larger = new Int32Array((this.used + length) * 2);
      larger.set(this.cells);
      this.cells = larger;
    }
    this.used += length;
    return this.used - length;
  }

  free(block: number, length: number): void {
    this.freedOf(length).push(block);
  }

  private freedOf(length: number): number[] {
    return this.freed[Math.clz32(length)] as number[];
  }
}
