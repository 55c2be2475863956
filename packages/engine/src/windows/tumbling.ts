import { localDayWindows } from "@casement/topology";
import type { Bounds, WindowKind, WindowParts } from "./kind.ts";
import { RowPerWindow } from "./row-per-window.ts";

/** With a size of 10, the times 0 and 9 fall in [0, 10), and 10 in [10, 20). */
export class TumblingWindows extends RowPerWindow implements WindowKind {
  private readonly boundsOf: (time: number) => Bounds;
  /** The window of the last record, which is nearly always that of the next. */
  private current: Bounds = { start: 0, end: 0 };

  constructor(parts: WindowParts, sizeMs: number, timeZone: string | null) {
    super(parts, 0);
    this.boundsOf = timeZone === null ? epochWindows(sizeMs) : localDayWindows(timeZone, sizeMs);
  }

  add(key: number, time: number): boolean {
    const { start, end } = this.lastChance(time);
    if (!this.wouldBeOpen(end)) return false;
    this.enter(this.findOrOpen(key, start, end));
    return true;
  }

  lastChance(time: number): Bounds {
    if (time < this.current.start || time >= this.current.end) this.current = this.boundsOf(time);
    return this.current;
  }
}

function epochWindows(sizeMs: number): (time: number) => Bounds {
  return (time) => {
    const start = Math.floor(time / sizeMs) * sizeMs;
    return { start, end: start + sizeMs };
  };
}
