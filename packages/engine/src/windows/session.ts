import { Column } from "../state/column.ts";
import type { Bounds, WindowKind, WindowParts } from "./kind.ts";
import { RowPerWindow } from "./row-per-window.ts";
import { END, START } from "./rows.ts";

/** With a gap of 5, records at 10 and 20 are two sessions, and one at 15 bridges them into [10, 20]. */
export class SessionWindows extends RowPerWindow implements WindowKind {
  /**
   * By row: when its timer runs out. A session that grows keeps its timer and sets another when that runs
   * out, which costs a timer per gap instead of one per record.
   */
  private readonly timerOf = new Column(Number.NaN);

  constructor(
    parts: WindowParts,
    private readonly gapMs: number,
  ) {
    super(parts, gapMs + 1);
  }

  add(key: number, time: number): boolean {
    const { rows, lists, gapMs } = this;
    const beyond = lists.countUpTo(key, time + gapMs);
    let first = beyond;
    while (first > 0 && rows.get(lists.at(key, first - 1), END) >= time - gapMs) first--;

    if (first === beyond) {
      if (!this.wouldBeOpen(time)) return false;
      this.enter(this.open(key, first, time, time));
      return true;
    }

    const row = lists.at(key, first);
    const start = Math.min(time, rows.get(row, START));
    const end = Math.max(time, rows.get(lists.at(key, beyond - 1), END));
    if (start !== end)
      for (let index = first; index < beyond; index++) this.events.retracted(lists.at(key, index));
    if (beyond - first > 1) this.bridge(lists.all(key).slice(first, beyond));
    rows.set(row, START, start);
    rows.set(row, END, end);
    this.enter(row);
    return true;
  }

  override nextDue(): number {
    const { timers } = this;
    while (timers.nextTime < Infinity) {
      const due = timers.nextTime;
      const row = timers.pop();
      if (!this.confirmDue(row, due)) continue;
      this.setTimer(row);
      return due;
    }
    return Infinity;
  }

  lastChance(time: number): Bounds {
    return { start: time, end: time };
  }

  protected override setTimer(row: number): void {
    this.timerOf.set(row, this.dueOf(row));
    super.setTimer(row);
  }

  protected override confirmDue(row: number, due: number): boolean {
    if (this.timerOf.get(row) !== due) return false;
    this.timerOf.reset(row);
    if (this.dueOf(row) === due) return true;
    this.setTimer(row);
    return false;
  }

  private bridge(sessions: readonly number[]): void {
    this.events.bridged(sessions);
    for (const other of sessions.slice(1)) {
      this.rows.merge(sessions[0] as number, other);
      this.timerOf.reset(other);
      this.table.remove(other);
      this.openCount--;
    }
  }
}
