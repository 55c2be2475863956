import type { TilePoint } from "../../../api/tile.ts";

const [SECOND, MINUTE, HOUR, DAY] = [1000, 60_000, 3_600_000, 86_400_000];
const YEAR = 365 * DAY;
const LENGTHS = [
  ...[1, 5, 10, 30].flatMap((count) => [count * SECOND, count * MINUTE]),
  ...[1, 6].map((count) => count * HOUR),
  ...[1, 7, 30].map((count) => count * DAY),
].sort((a, b) => a - b);
const MOST_STRETCHES = 100;

/** The shortest round length that covers the times in a hundred stretches, and that they aren't too sparse for. */
export function stretchFor(times: number[]): number {
  const sorted = [...new Set(times)].sort((a, b) => a - b);
  const span = (sorted.at(-1) ?? 0) - (sorted[0] ?? 0);
  const least = span / Math.max(1, Math.min(MOST_STRETCHES, sorted.length - 1));
  return LENGTHS.find((length) => length >= least) ?? Math.ceil(least / YEAR) * YEAR;
}

/** Whether the times already stand for stretches, as the minutes or days that a table is grouped by do. */
export function areRound(times: number[]): boolean {
  return times.every((time) => time % MINUTE === 0);
}

/** A stretch with no rows has a count all the same. */
export function withZeros(points: TilePoint[], from: number, to: number, stretchMs: number): TilePoint[] {
  const counts = new Map(points.map(({ time, value }) => [time, value]));
  return Array.from({ length: (to - from) / stretchMs + 1 }, (_, at) => {
    const time = from + at * stretchMs;
    return { time, value: counts.get(time) ?? 0 };
  });
}
