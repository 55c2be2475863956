import { FEWEST_PREFETCHED_KEYS, zeroIfNone } from "../../../state/int-map.ts";
import { KEY } from "./rows.ts";
import type { WindowTable } from "./table.ts";

/** How many closing windows are read ahead at a time. */
const BLOCK = 64;
/** A window with more is put together from folds. */
const FETCHED_PANES = 4;
/** While fewer of the records open a window, what that takes would mostly be fetched for nothing. */
const LEAST_OPENING_SHARE = 1 / 8;

/**
 * With many keys, a record waits for memory several times in turn: for its key, the key's last row, and the row's cells.
 * So does a window that closes. This reads those for a group, a step at a time, so that the waits overlap. It changes
 * no state, and a wrong guess only fetches a row for nothing.
 */
export class Prefetcher {
  /** Keeps the compiler from leaving out the reads. */
  sumOfCells = 0;
  private adopted = 0;
  private readonly keysAhead = new Int32Array(BLOCK);

  /** `countsRecords`: each record also changes the columns of its key. */
  constructor(
    private readonly table: WindowTable,
    private readonly countsRecords: boolean,
  ) {}

  /** For records. `ids` are the codes of their keys at first. */
  fetch(ids: Int32Array, count: number): void {
    const { table } = this;
    const { keys } = table;
    if (keys.size < FEWEST_PREFETCHED_KEYS) return;
    let sum = keys.guess(ids, count);
    const opened = Math.min(count, table.adopted - this.adopted);
    this.adopted = table.adopted;
    const opensMany = opened > count * LEAST_OPENING_SHARE;
    if (opensMany || this.countsRecords)
      for (let at = 0; at < count; at++) sum += keys.columns.peek(ids[at] as number);
    if (opensMany) sum += this.fetchForOpening(ids, count, opened);
    this.sumOfCells = sum + this.fetchLastRows(ids, count);
  }

  /** Call it for each index of a list of rows that are about to close. */
  readonly beforeRow = (closing: readonly number[], index: number): void => {
    if (index % BLOCK !== 0 || !this.isWorthIt(closing)) return;
    const { rows } = this.table;
    const count = Math.min(BLOCK, closing.length - index);
    let sum = 0;
    for (let at = 0; at < count; at++) {
      this.keysAhead[at] = rows.getId(closing[index + at] as number, KEY);
      sum += rows.peek(closing[index + at] as number);
    }
    this.sumOfCells = sum + this.fetchKeys(count);
  };

  /** Likewise for keys, whose first panes are about to be read. */
  beforeKey(closing: readonly number[], index: number): void {
    if (index % BLOCK !== 0 || !this.isWorthIt(closing)) return;
    const { rows, lists } = this.table;
    const count = Math.min(BLOCK, closing.length - index);
    let sum = 0;
    for (let at = 0; at < count; at++) sum += lists.size(closing[index + at] as number);
    for (let at = 0; at < count; at++) sum += lists.peek(closing[index + at] as number, 0);
    for (let place = 0; place < FETCHED_PANES; place++) {
      for (let at = 0; at < count; at++) sum += rows.peek(lists.peek(closing[index + at] as number, place));
    }
    this.sumOfCells = sum;
  }

  private isWorthIt(closing: readonly number[]): boolean {
    return closing.length >= BLOCK && this.table.keys.size >= FEWEST_PREFETCHED_KEYS;
  }

  /** The keys' lists, and the rows and keys that will be used next. */
  private fetchForOpening(ids: Int32Array, count: number, opened: number): number {
    const { keys, rows, lists } = this.table;
    let sum = 0;
    for (let at = 0; at < count; at++) sum += lists.size(ids[at] as number);
    for (let at = 0; at < opened; at++) sum += rows.peek(rows.comingRow(at));
    for (let at = 0; at < opened; at++) {
      const key = keys.columns.comingRow(at);
      sum += lists.size(key) + keys.columns.peek(key);
    }
    return sum;
  }

  private fetchLastRows(ids: Int32Array, count: number): number {
    const { table } = this;
    for (let at = 0; at < count; at++) ids[at] = zeroIfNone(table.lastRow(ids[at] as number));
    let sum = 0;
    for (let at = 0; at < count; at++) sum += table.rows.peek(ids[at] as number);
    return sum;
  }

  private fetchKeys(count: number): number {
    const { keysAhead, table } = this;
    let sum = table.keys.fetch(keysAhead, count);
    for (let at = 0; at < count; at++)
      sum += table.lists.size(keysAhead[at] as number) + table.lastRow(keysAhead[at] as number);
    for (let at = 0; at < count; at++) sum += table.lists.peek(keysAhead[at] as number, 0);
    return sum;
  }
}
