import { HeldKeys } from "../state/held-keys.ts";

/** How many records the key has had. */
export const RECORDS = 1;
export const LAST_TIME = 2;
/** The number of the key's newest closed window and newest sampled record. Each links to the one before. */
export const LAST_CLOSED = 3;
export const LAST_SAMPLE = 4;
/** The key's row that starts last, or -1. Nearly every record goes there, and finds it without a search. */
export const LAST_ROW = 5;

/** The keys of one window node. */
export class WindowKeys extends HeldKeys {
  constructor() {
    super([0, -Infinity, -1, -1, -1]);
  }

  count(key: number, records: number, time: number): void {
    this.columns.add(key, RECORDS, records);
    this.columns.raise(key, LAST_TIME, time);
  }
}
