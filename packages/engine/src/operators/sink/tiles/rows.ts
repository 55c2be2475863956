import { getField, type TileSpec, type TileWindows, tileLimits } from "@casement/topology";
import type { RowsAnswer, RowsQuery } from "../../../api/inspection.ts";
import type { PlainRecord } from "../../../api/output.ts";
import type { TileBasis } from "../../../api/tile.ts";

export type RowsPage = Omit<RowsQuery, "type" | "node">;
export type ReadRows = (query: RowsPage) => RowsAnswer;

/** A tile that has no true answer. */
export class TileProblem extends Error {}

const MOST_BYTES = 64 * 2 ** 20;

export interface TileRows {
  /** Oldest first, or a table's by key. Of a window that gave updates, only the last. */
  rows: PlainRecord[];
  basis: TileBasis;
  /** Whether trimmed rows may have belonged to the same window as this one. */
  mayBeCut(row: PlainRecord): boolean;
}

function boundIn({ value }: PlainRecord, field: string | null): number {
  const bound = getField(value, field ?? "");
  return typeof bound === "string" ? Date.parse(bound) : Number(bound);
}

function windowStartOf(row: PlainRecord, { start, end, sizeMs }: TileWindows): number {
  return start === null ? boundIn(row, end) - (sizeMs ?? 0) : boundIn(row, start);
}

function windowEndOf(row: PlainRecord, { start, end, sizeMs }: TileWindows): number {
  return end === null ? boundIn(row, start) + (sizeMs ?? 0) : boundIn(row, end);
}

/** When a row happened: for a window's result, at the window's end. */
export function timeOf(row: PlainRecord, { windows }: TileSpec): number {
  return windows ? windowEndOf(row, windows) : row.timestamp;
}

/** Reads the latest `most` events, or the first `most` rows of a table. */
export function readRows(read: ReadRows, spec: TileSpec, most: number): TileRows {
  const { total, kept, isTable = false } = read({ limit: 0 });
  const offset = isTable ? 0 : Math.max(0, kept - most);
  const { rows } = read({ offset, limit: most, maxBytes: MOST_BYTES });
  const [oldest] = rows;
  const { windows } = spec;
  const isTrimmed = rows.length < total;
  const standing = windows?.updates ? withoutReplaced(rows, windows) : rows;
  const newest = standing.reduce((latest, row) => Math.max(latest, timeOf(row, spec)), -Infinity);
  const newestTime = standing.length > 0 ? newest : null;
  return {
    rows: standing,
    basis: { isTable, total, read: rows.length, window: null, newestTime, isCut: isTrimmed },
    mayBeCut: (row) => isTrimmed && (!windows?.stepMs || !oldest || wasUnderWay(row, oldest, windows)),
  };
}

/**
 * Whether a row's window may have given results before `oldest` came. Final results come in the order of their ends.
 * An update comes while its window is open, so the clock was then before the end of its grace.
 */
function wasUnderWay(row: PlainRecord, oldest: PlainRecord, windows: TileWindows): boolean {
  const { updates, graceMs } = windows;
  if (updates) return windowStartOf(row, windows) < windowEndOf(oldest, windows) + graceMs;
  return windowEndOf(row, windows) <= windowEndOf(oldest, windows);
}

function withoutReplaced(rows: PlainRecord[], windows: TileWindows): PlainRecord[] {
  const latest = new Map<string, PlainRecord>();
  for (const row of rows) {
    const window = JSON.stringify([row.key, windowStartOf(row, windows), windowEndOf(row, windows)]);
    latest.delete(window);
    if (getField(row.value, "retracted") !== true) latest.set(window, row);
  }
  return [...latest.values()];
}

/** All that a tile may read. Part of a table would give a wrong total or a wrong winner, so that is refused. */
export function readAll(read: ReadRows, spec: TileSpec): TileRows {
  const { total, isTable } = read({ limit: 0 });
  const all = isTable && total > tileLimits.rowsRead ? null : readRows(read, spec, tileLimits.rowsRead);
  if (all && !(isTable && all.basis.isCut)) return all;
  const [rows, most] = [total, tileLimits.rowsRead].map((count) => count.toLocaleString("en"));
  throw new TileProblem(
    `The table has ${rows} rows, and a tile reads at most ${most} or 64 MB. Put a top or an aggregate node in front of the sink.`,
  );
}

/** Final results come in the order of their ends, so the newest `count` windows are found without reading all rows. */
export function readWindows(read: ReadRows, spec: TileSpec, count: number): TileRows {
  const { stepMs = null, updates = false } = spec.windows ?? {};
  if (stepMs === null || updates) return readAll(read, spec);
  for (let most = 256; most < tileLimits.rowsRead; most *= 4) {
    const latest = readRows(read, spec, most);
    const [oldest] = latest.rows;
    const from = (latest.basis.newestTime ?? 0) - count * stepMs;
    if (!oldest || latest.basis.read < most || timeOf(oldest, spec) <= from) return latest;
  }
  return readAll(read, spec);
}

/** What holds now: of windows that all keys share, the newest. Otherwise all rows. */
export function present(all: TileRows, spec: TileSpec): TileRows {
  const { newestTime } = all.basis;
  const rows = spec.windows?.stepMs ? all.rows.filter((row) => timeOf(row, spec) === newestTime) : [];
  const [first] = rows;
  if (!first || !spec.windows) return all;
  const window = { start: windowStartOf(first, spec.windows), end: windowEndOf(first, spec.windows) };
  return { ...all, rows, basis: { ...all.basis, window, isCut: all.mayBeCut(first) } };
}
