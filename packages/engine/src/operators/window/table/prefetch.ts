import { GROUP_RECORDS } from "../../../decoding/group.ts";
import type { ScannedGroup } from "../../../decoding/scanned-group.ts";
import { OWN_KEY } from "../../../records/scanned-record.ts";
import { FEWEST_PREFETCHED_KEYS, zeroIfNone } from "../../../state/int-map.ts";
import { NONE } from "../../../state/row-lists.ts";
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
  private readonly known = new Int32Array(GROUP_RECORDS);
  private readonly otherCodes = new Int32Array(GROUP_RECORDS);
  private readonly keysAhead = new Int32Array(BLOCK);

  /** `countsRecords`: each record also changes the columns of its key. */
  constructor(
    private readonly table: WindowTable,
    private readonly countsRecords: boolean,
  ) {}

  /** For records. `ids` are the codes of their keys at first. */
  fetch(ids: Int32Array, records: ScannedGroup, slot: number): void {
    const { count } = records;
    const { table } = this;
    const { keys } = table;
    if (keys.size < FEWEST_PREFETCHED_KEYS) return;
    let sum =
      slot !== OWN_KEY && records.dictionary.generation === keys.numbered.generation
        ? this.guessByNumber(ids, records, slot)
        : keys.guess(ids, count);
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
  beforeKey(closing: readonly number[], index: number, panes = FETCHED_PANES): void {
    if (index % BLOCK !== 0 || !this.isWorthIt(closing)) return;
    const { rows, lists } = this.table;
    const count = Math.min(BLOCK, closing.length - index);
    let sum = 0;
    for (let at = 0; at < count; at++) sum += lists.size(closing[index + at] as number);
    for (let at = 0; at < count; at++) sum += lists.peek(closing[index + at] as number, 0);
    for (let place = 0; place < panes; place++) {
      for (let at = 0; at < count; at++) sum += rows.peek(lists.peek(closing[index + at] as number, place));
    }
    this.sumOfCells = sum;
  }

  private isWorthIt(closing: readonly number[]): boolean {
    return closing.length >= BLOCK && this.table.keys.size >= FEWEST_PREFETCHED_KEYS;
  }

  /** As `KeyTable.guess`, which is left only the keys that aren't known by their numbers. */
  private guessByNumber(ids: Int32Array, records: ScannedGroup, slot: number): number {
    const { keys } = this.table;
    const { count, dictionary } = records;
    const { known, otherCodes } = this;
    for (let at = 0; at < count; at++) known[at] = records.textNumberIn(records.resultAt(at, slot));
    for (let at = 0; at < count; at++)
      known[at] = keys.numbered.get(dictionary.generation, known[at] as number);
    let others = 0;
    for (let at = 0; at < count; at++) if (known[at] === NONE) otherCodes[others++] = ids[at] as number;
    const sum = keys.guess(otherCodes, others);
    for (let at = count - 1; at >= 0; at--)
      ids[at] = (known[at] === NONE ? otherCodes[--others] : known[at]) as number;
    return sum;
  }

  /** The keys' lists, and the rows and keys that will be used next. */
  private fetchForOpening(ids: Int32Array, count: number, opened: number): number {
    const { keys, rows, lists } = this.table;
    let sum = 0;
    for (let at = 0; at < count; at++) sum += lists.size(ids[at] as number);
    for (let at = 0; at < count; at++)
      if (lists.size(ids[at] as number) > 1) sum += lists.peek(ids[at] as number, 0);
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
