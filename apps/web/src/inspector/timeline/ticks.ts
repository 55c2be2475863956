import { DAY, HOUR, MINUTE, SECOND, wallClock, zoneOffsetMs } from "../text/time.ts";
import type { TimeRange } from "./range.ts";

export interface Tick {
  time: number;
  label: string;
  /** A tick at local midnight, which is labelled with its date. */
  startsDay: boolean;
}

const STEPS_MS = [
  ...[1, 2, 5, 10, 20, 50, 100, 200, 500],
  ...[1, 2, 5, 10, 20, 30].map((count) => count * SECOND),
  ...[1, 2, 5, 10, 15, 30].map((count) => count * MINUTE),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
  ...[1, 2, 7, 14, 28, 91, 182, 364].map((count) => count * DAY),
];

/** About `most` round times of the zone's wall clock within the range. */
export function timeTicks({ from, to }: TimeRange, most: number, zone: string): Tick[] {
  const least = (to - from) / Math.max(1, most);
  if (!(least > 0 && Number.isFinite(least))) return [];
  const step = STEPS_MS.find((each) => each >= least) ?? Math.ceil(least / (364 * DAY)) * 364 * DAY;
  const first = Math.floor((from + zoneOffsetMs(from, zone)) / step);
  const ticks: Tick[] = [];
  // Counted rather than open-ended: past 2^53, adding a step may not move a time at all.
  for (let index = 0; index <= most + 3; index++) {
    const local = (first + index) * step;
    const time = local - zoneOffsetMs(local - zoneOffsetMs(local, zone), zone);
    if (time < from || time > to || time <= (ticks.at(-1)?.time ?? -Infinity)) continue;
    ticks.push(tickAt(time, step, zone));
  }
  return ticks;
}

function tickAt(time: number, stepMs: number, zone: string): Tick {
  const clock = wallClock(time, zone);
  const startsDay = stepMs >= DAY || (clock.time === "00:00:00" && !clock.fraction);
  if (startsDay) return { time, startsDay, label: clock.date };
  return { time, startsDay, label: stepMs >= MINUTE ? clock.time.slice(0, 5) : clock.time + clock.fraction };
}
