import { KeyTable } from "./key-table.ts";

const HOLDS = 0;

/** Keys that stay for as long as something refers to them. The owner's columns are numbered from 1. */
export class HeldKeys extends KeyTable {
  constructor(blank: readonly number[]) {
    super([0, ...blank]);
  }

  hold(key: number): void {
    this.columns.add(key, HOLDS, 1);
  }

  /** True if that was the last hold, and the key is gone. */
  letGo(key: number): boolean {
    this.columns.add(key, HOLDS, -1);
    return this.releaseUnlessHeld(key);
  }

  releaseUnlessHeld(key: number): boolean {
    if (this.columns.get(key, HOLDS) > 0) return false;
    this.release(key);
    return true;
  }
}
