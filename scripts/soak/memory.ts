import { execFileSync } from "node:child_process";
import { median } from "../../bench/figures.ts";

const MB = 1024 * 1024;
/** Growth up to a tenth, or this much, is put down to the garbage collector's timing. */
const SLACK_BYTES = 8 * MB;

export function residentBytes(pid: number): number {
  return 1024 * Number(execFileSync("ps", ["-o", "rss=", "-p", String(pid)], { encoding: "utf8" }));
}

/** Readings of several processes, at even intervals. */
export class MemoryLog {
  readonly #readings = new Map<string, number[]>();

  add(name: string, bytes: number): void {
    this.#readings.set(name, [...(this.#readings.get(name) ?? []), bytes]);
  }

  /** The median of each quarter of the run. The first is warm-up, so the last is compared with the second. */
  summarize(): { name: string; quartersMb: number[]; flat: boolean }[] {
    return [...this.#readings].map(([name, readings]) => {
      const size = readings.length / 4;
      const quarters = [0, 1, 2, 3].map((index) => median(readings.slice(index * size, (index + 1) * size)));
      const [, second = Number.NaN, , last = Number.NaN] = quarters;
      const flat = last - second <= Math.max(SLACK_BYTES, second / 10);
      return { name, quartersMb: quarters.map((bytes) => Math.round(bytes / MB)), flat };
    });
  }
}
