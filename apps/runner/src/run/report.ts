import type { DropCounts } from "@casement/engine";
import type { PipelineStatus } from "../pipeline/status.ts";
import type { RunOutcome, Terminal } from "./options.ts";

const CLEAR_LINE = "\r\x1b[K";

/** Writes to standard error, and on a terminal keeps a line of progress below what it has written. */
export class Reporter {
  readonly #out: Terminal["stderr"];
  readonly #said = new Set<string>();
  #showsProgress = false;

  constructor(out: Terminal["stderr"]) {
    this.#out = out;
  }

  /** Messages quote the data, which must not get to steer the terminal. */
  readonly say = (line: string): void => {
    this.clearProgress();
    this.#out.write(`${line.replace(/[^\P{Cc}\n]/gu, " ")}\n`);
  };

  sayOnce(line: string): void {
    if (!this.#said.has(line)) this.say(line);
    this.#said.add(line);
  }

  showProgress(line: string): void {
    if (!this.#out.isTTY) return;
    this.#out.write(CLEAR_LINE + line.slice(0, (this.#out.columns || 80) - 1));
    this.#showsProgress = true;
  }

  clearProgress(): void {
    if (this.#showsProgress) this.#out.write(CLEAR_LINE);
    this.#showsProgress = false;
  }
}

const count = (value: number): string => Math.round(value).toLocaleString("en-US");

export function progressLine({ metrics, lanes }: PipelineStatus, perSecond: number): string {
  if (metrics === null) return "Starting";
  const all = Object.values(lanes).flat();
  const sum = (field: "at" | "end" | "lag"): number =>
    all.reduce((total, lane) => total + (lane[field] ?? 0), 0);
  const parts = [`${count(metrics.read)} read`, `${count(metrics.written)} written`];
  parts.push(`${count(droppedTotal(metrics.dropped))} dropped`, `${count(perSecond)} a second`);
  if (all.every((lane) => lane.unit === "bytes" && lane.end !== null) && sum("end") > 0) {
    parts.unshift(`${Math.floor((100 * sum("at")) / sum("end"))}%`);
  } else if (all.every((lane) => lane.unit === "records" && lane.end !== null)) {
    parts.push(`${count(sum("lag"))} behind`);
  }
  return parts.join(", ");
}

/** Without separators in the numbers, as scripts read this line. */
export function summaryLine({ engine, read, written, dropped }: RunOutcome): string {
  const reasons = Object.entries(dropped).flatMap(([reason, total]) => (total ? `${reason} ${total}` : []));
  const why = reasons.length > 0 ? ` (${reasons.join(", ")})` : "";
  return `Engine ${engine}: read ${read}, written ${written}, dropped ${droppedTotal(dropped)}${why}`;
}

export function droppedTotal(dropped: DropCounts): number {
  return Object.values(dropped).reduce((sum, total) => sum + total, 0);
}
