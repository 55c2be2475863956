import { NONE } from "./row-lists.ts";

/**
 * From the numbers that the scanner's dictionary gives texts to the keys of one table. It finds a key with one read,
 * where the text takes four. A number means a text only within one `generation` of the dictionary.
 */
export class NumberedKeys {
  generation = -1;
  private keys = new Int32Array(0);

  /** NONE if it isn't known. */
  get(generation: number, number: number): number {
    const isKnown = generation === this.generation && number >= 0 && number < this.keys.length;
    return isKnown ? (this.keys[number] as number) : NONE;
  }

  /** False if it is of no use, as the dictionary has moved on. */
  set(generation: number, number: number, key: number): boolean {
    if (generation < this.generation) return false;
    if (generation > this.generation) this.keys.fill(NONE);
    this.generation = generation;
    if (number >= this.keys.length) {
      const larger = new Int32Array(2 ** (32 - Math.clz32(number))).fill(NONE);
      larger.set(this.keys);
      this.keys = larger;
    }
    this.keys[number] = key;
    return true;
  }

  forget(number: number): void {
    if (number >= 0) this.keys[number] = NONE;
  }
}
