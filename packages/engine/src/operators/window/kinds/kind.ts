import type { Json } from "@casement/topology";
import type { Step } from "../../../operator-interface/step.ts";
import type { StreamClock } from "../../../state/stream-clock.ts";
import type { KeyClocks } from "../clocks/key-clocks.ts";
import type { Prefetcher } from "../table/prefetch.ts";
import { COUNT, END, START, type WindowRows } from "../table/rows.ts";
import type { WindowTable } from "../table/table.ts";

export interface Bounds {
  start: number;
  end: number;
}

export interface WindowContents extends Bounds {
  count: number;
  results: Json[];
}

/** What becomes of windows. A row is only valid during the call. */
export interface WindowEvents {
  updated(row: number): void;
  closed(row: number): void;
  /** A session gives way to another. */
  retracted(row: number): void;
  /** A record has bridged these sessions, and the row `kept` will stand for them all. */
  bridged(rows: readonly number[], kept: number): void;
}

export interface WindowParts {
  table: WindowTable;
  prefetcher: Prefetcher;
  clock: StreamClock;
  events: WindowEvents;
  step: Step;
  /** Set if each key has a clock of its own. `clock` and all timers are then those of the key in focus. */
  keyClocks: KeyClocks | null;
  /** 0 without `fill`. */
  fillMs: number;
}

/** The rules of one kind of window. A window is closed once the watermark has reached its end + `lingerMs`. */
export interface WindowKind {
  readonly lingerMs: number;
  readonly openCount: number;
  /** The watermark at which the next window closes. Infinity when none is open. */
  nextDue(): number;
  /** Adds the record that was last given to `readInputs`. False if it entered no window. */
  add(key: number, time: number): boolean;
  /** Closes what the watermark has reached, by ascending end. It may yield. */
  closeDue(): void;
  /** The window that would have had to be open for a record of this time to count. */
  lastChance(time: number): Bounds;
  /** Sets its timers again, after the table and the clock have been restored. */
  resume(): void;

  /** From the start of the first open window to the end of the last. Call it only while some are open. */
  openSpan(): Bounds;
  /** The starts of the key's open windows that touch a range, ascending. */
  openStarts(key: number, from: number, to: number): number[];
  /** Takes some of those starts, in their order. */
  openWindows(key: number, starts: readonly number[]): WindowContents[];
}

export function contentsOf(rows: WindowRows, row: number): WindowContents {
  const [start, end] = [rows.get(row, START), rows.get(row, END)];
  return { start, end, count: rows.get(row, COUNT), results: rows.results(row) };
}

/** The contents of a row that was made only to be read. */
export function takeContents(rows: WindowRows, row: number): WindowContents {
  const contents = contentsOf(rows, row);
  rows.free(row);
  return contents;
}

/** Whether `fill` gives the window that follows a closing one, if that stays empty. */
export function isFilled({ table, clock, fillMs }: WindowParts, closing: number, next: Bounds): boolean {
  return next.end <= table.rows.filledFrom(closing) + fillMs && next.start <= clock.reached;
}
