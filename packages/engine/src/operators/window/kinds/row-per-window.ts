import type { Step } from "../../../operator-interface/step.ts";
import { NONE, type RowLists } from "../../../state/row-lists.ts";
import type { StreamClock } from "../../../state/stream-clock.ts";
import { createTimers, type Timers } from "../clocks/timers.ts";
import { COUNT, END, KEY, START, type WindowRows } from "../table/rows.ts";
import type { WindowTable } from "../table/table.ts";
import {
  type Bounds,
  contentsOf,
  isFilled,
  type WindowContents,
  type WindowEvents,
  type WindowParts,
} from "./kind.ts";

/** What the kinds share that keep each window in a row of its own, with a timer for closing it. */
export abstract class RowPerWindow {
  openCount = 0;
  protected readonly table: WindowTable;
  protected readonly rows: WindowRows;
  protected readonly lists: RowLists;
  protected readonly clock: StreamClock;
  protected readonly events: WindowEvents;
  protected readonly step: Step;
  protected readonly timers: Timers;
  private lastEnd = 0;

  constructor(
    protected readonly parts: WindowParts,
    readonly lingerMs: number,
  ) {
    const { table, clock, events, step } = parts;
    this.timers = createTimers(parts.keyClocks);
    this.table = table;
    this.rows = table.rows;
    this.lists = table.lists;
    this.clock = clock;
    this.events = events;
    this.step = step;
  }

  nextDue(): number {
    return this.timers.nextTime;
  }

  closeDue(): void {
    if (this.timers.nextTime <= this.clock.watermark) this.step.repeat(this.closeEarliest);
  }

  private readonly closeEarliest = (): boolean => {
    const { timers } = this;
    const due = timers.nextTime;
    if (due > this.clock.watermark) return false;
    const together: number[] = [];
    while (timers.nextTime === due) {
      const row = timers.pop();
      if (this.confirmDue(row, due)) together.push(row);
    }
    const { beforeRow } = this.parts.prefetcher;
    this.table.sortForClosing(together, beforeRow);
    this.step.each(together, (row, index) => {
      beforeRow(together, index);
      this.openCount--;
      this.giveClosed(row);
      this.afterClosing(row);
    });
    return true;
  };

  resume(): void {
    for (const row of this.table.allRows()) {
      this.parts.keyClocks?.focus(this.rows.getId(row, KEY));
      if (this.isOpen(row)) this.opened(row);
      else this.afterClosing(row);
    }
  }

  openSpan(): Bounds {
    return { start: this.rows.get(this.timers.nextId, START), end: this.lastEnd };
  }

  openStarts(key: number, from: number, to: number): number[] {
    const { rows } = this;
    return this.lists
      .all(key)
      .filter((row) => this.isOpen(row) && rows.get(row, END) >= from && rows.get(row, START) <= to)
      .map((row) => rows.get(row, START));
  }

  openWindows(key: number, starts: readonly number[]): WindowContents[] {
    return starts.map((start) => contentsOf(this.rows, this.table.find(key, start)));
  }

  protected dueOf(row: number): number {
    return this.rows.get(row, END) + this.lingerMs;
  }

  protected wouldBeOpen(end: number): boolean {
    return end + this.lingerMs > this.clock.watermark && end > this.clock.closedEnd;
  }

  protected isOpen(row: number): boolean {
    return this.wouldBeOpen(this.rows.get(row, END));
  }

  protected open(key: number, start: number, end: number): number {
    const row = this.table.insert(key, start, end);
    this.opened(row);
    return row;
  }

  protected findOrOpen(key: number, start: number, end: number): number {
    const row = this.table.find(key, start);
    return row === NONE ? this.open(key, start, end) : row;
  }

  protected enter(row: number): void {
    this.table.addRecord(row);
    this.events.updated(row);
  }

  protected setTimer(row: number): void {
    this.timers.push(this.dueOf(row), row);
  }

  /** Whether a timer that has run out still means what it did when it was set. */
  protected confirmDue(_row: number, _due: number): boolean {
    return true;
  }

  protected giveClosed(row: number): void {
    this.events.closed(row);
  }

  /** Opens the window that follows a closing one, if `fill` reaches that far. Records may still enter it. */
  protected fill(closing: number, next: Bounds): void {
    if (!isFilled(this.parts, closing, next)) return;
    const row = this.findOrOpen(this.rows.getId(closing, KEY), next.start, next.end);
    if (this.rows.get(row, COUNT) > 0) return;
    this.rows.markFilled(row, closing);
    this.table.touch(row);
  }

  protected afterClosing(row: number): void {
    this.table.remove(row);
  }

  private opened(row: number): void {
    this.openCount++;
    this.lastEnd = Math.max(this.lastEnd, this.rows.get(row, END));
    this.setTimer(row);
  }
}
