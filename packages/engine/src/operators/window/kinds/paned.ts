import { Column } from "../../../state/column.ts";
import { NONE } from "../../../state/row-lists.ts";
import { createTimers, type Timers } from "../clocks/timers.ts";
import { KEY, START } from "../table/rows.ts";
import type { Hops } from "./hops.ts";
import {
  type Bounds,
  isFilled,
  takeContents,
  type WindowContents,
  type WindowKind,
  type WindowParts,
} from "./kind.ts";
import { PaneFolds } from "./pane-folds.ts";

/** With fewer windows to a record, merging a window's panes one by one is as quick. */
const LEAST_WINDOWS_TO_FOLD = 5;

/**
 * Hopping windows that give final results. A record enters one pane, however many windows it is in, and a
 * window is put together from its panes as it closes. A pane goes with the last window that holds it.
 */
export class PanedWindows implements WindowKind {
  readonly lingerMs = 0;
  openCount = 0;
  /** By key: the end of its first open window, which is when its timer runs out. Other timers are stale. */
  private readonly nextEnd = new Column(Infinity);
  private readonly timers: Timers;
  private readonly folds: PaneFolds;
  /** Inspection looks ahead, and so has folds of its own. */
  private readonly inspected: PaneFolds;
  private lastPane = 0;

  constructor(
    private readonly parts: WindowParts,
    private readonly hops: Hops,
  ) {
    const { rows, lists } = parts.table;
    const overlaps = hops.sizeMs >= hops.advanceMs * LEAST_WINDOWS_TO_FOLD;
    this.folds = new PaneFolds(rows, lists, hops.sizeMs, overlaps);
    this.inspected = new PaneFolds(rows, lists, hops.sizeMs, overlaps);
    this.timers = createTimers(parts.keyClocks);
  }

  add(key: number, time: number): boolean {
    const { table, clock } = this.parts;
    if (this.hops.lastStart(time) + this.hops.sizeMs <= clock.watermark) return false;
    const start = this.hops.paneStart(time);
    let pane = table.find(key, start);
    if (pane === NONE) {
      pane = table.insert(key, start, start);
      const index = table.lists.countUpTo(key, start) - 1;
      const hasNext = index + 1 < table.lists.size(key);
      this.openWindowsOf(key, index, hasNext ? this.firstOpenStart(this.paneAt(key, index + 1)) : Infinity);
    }
    table.addRecord(pane);
    this.folds.changed(key, start);
    return true;
  }

  nextDue(): number {
    return this.timers.nextTime;
  }

  closeDue(): void {
    if (this.timers.nextTime <= this.parts.clock.watermark) this.parts.step.repeat(this.closeEarliest);
  }

  private readonly closeEarliest = (): boolean => {
    const { table, clock, events, step, prefetcher } = this.parts;
    const { timers, nextEnd } = this;
    const end = timers.nextTime;
    if (end > clock.watermark) return false;
    const start = end - this.hops.sizeMs;
    const keys: number[] = [];
    while (timers.nextTime === end) {
      const key = timers.pop();
      if (nextEnd.get(key) !== end) continue;
      nextEnd.reset(key);
      keys.push(key);
    }
    const together: number[] = [];
    step.each(keys, (key, index) => {
      prefetcher.beforeKey(keys, index);
      together.push(this.folds.window(key, start, end));
    });
    step.next(() => table.sortForClosing(together, prefetcher.beforeRow));
    step.next(() =>
      step.each(together, (row, index) => {
        prefetcher.beforeRow(together, index);
        this.openCount--;
        events.closed(row);
        if (this.parts.fillMs > 0) this.fillAfter(row);
        table.rows.free(row);
      }),
    );
    step.each(keys, (key, index) => {
      // The pane that goes, and the one after it.
      prefetcher.beforeKey(keys, index, 2);
      this.moveOn(key, start + this.hops.advanceMs);
    });
    return true;
  };

  lastChance(time: number): Bounds {
    return this.hops.lastWindow(time);
  }

  resume(): void {
    const { keys, lists } = this.parts.table;
    for (const key of keys.all()) {
      this.parts.keyClocks?.focus(key);
      for (let index = 0; index < lists.size(key); index++) this.openWindowsOf(key, index, Infinity);
    }
  }

  openSpan(): Bounds {
    return { start: this.nextDue() - this.hops.sizeMs, end: this.hops.lastWindow(this.lastPane).end };
  }

  openStarts(key: number, from: number, to: number): number[] {
    const { hops } = this;
    const starts: number[] = [];
    let start = hops.firstStart(from - 1);
    for (let index = 0; index < this.parts.table.lists.size(key); index++) {
      const pane = this.paneAt(key, index);
      start = Math.max(start, this.firstOpenStart(pane));
      for (; start <= Math.min(pane, to); start += hops.advanceMs) starts.push(start);
    }
    return starts;
  }

  openWindows(key: number, starts: readonly number[]): WindowContents[] {
    const { inspected, hops } = this;
    const { rows } = this.parts.table;
    const windows = starts.map((start) =>
      takeContents(rows, inspected.window(key, start, start + hops.sizeMs)),
    );
    inspected.forget(key);
    return windows;
  }

  /** If the key's next window has no pane, an empty one at its start keeps it open. */
  private fillAfter(closing: number): void {
    const { table } = this.parts;
    const { rows, lists } = table;
    const key = rows.getId(closing, KEY);
    const start = rows.get(closing, START) + this.hops.advanceMs;
    const end = start + this.hops.sizeMs;
    if (lists.countUpTo(key, end - 1) > lists.countUpTo(key, start - 1)) return;
    if (!isFilled(this.parts, closing, { start, end })) return;
    this.folds.forget(key);
    rows.markFilled(table.insert(key, start, start), closing);
    this.lastPane = Math.max(this.lastPane, start);
    this.openCount++;
  }

  private paneAt(key: number, index: number): number {
    const { rows, lists } = this.parts.table;
    return rows.get(lists.at(key, index), START);
  }

  private firstOpenStart(paneStart: number): number {
    return this.hops.firstStart(Math.max(paneStart, this.parts.clock.watermark));
  }

  /** Opens the windows that hold a pane, but not the one before it, and start before `takenFrom`. */
  private openWindowsOf(key: number, index: number, takenFrom: number): void {
    const { hops } = this;
    const pane = this.paneAt(key, index);
    const afterPrevious = index === 0 ? 0 : hops.lastStart(this.paneAt(key, index - 1)) + hops.advanceMs;
    const first = Math.max(this.firstOpenStart(pane), afterPrevious);
    const beyond = Math.min(hops.lastStart(pane) + hops.advanceMs, takenFrom);
    this.openCount += Math.max(0, (beyond - first) / hops.advanceMs);
    this.lastPane = Math.max(this.lastPane, pane);
    if (index === 0) this.schedule(key, first);
  }

  private schedule(key: number, start: number): void {
    const end = start + this.hops.sizeMs;
    if (end >= this.nextEnd.get(key)) return;
    this.nextEnd.set(key, end);
    this.timers.push(end, key);
  }

  /** Frees the panes before the next window's start, and sets the timer for the next that isn't empty. */
  private moveOn(key: number, nextStart: number): void {
    const { table } = this.parts;
    while (table.lists.size(key) > 0) {
      const start = this.paneAt(key, 0);
      if (start >= nextStart) {
        this.schedule(key, Math.max(nextStart, this.hops.firstStart(start)));
        return;
      }
      const pane = table.lists.at(key, 0);
      this.folds.removed(key, pane);
      table.remove(pane);
    }
    this.folds.forget(key);
  }
}
