import { type TileSpec, tileLimits } from "@casement/topology";
import type { TileAnswer, TileBasis, TileContent } from "../../../api/tile.ts";
import type { Operator } from "../../../operator-interface/operator.ts";
import { compareValues } from "../../../records/order.ts";
import { lineOf, pointsOf } from "./line.ts";
import { groupRows, Measure, shortLabel } from "./measure.ts";
import {
  present,
  type ReadRows,
  readAll,
  readRows,
  readWindows,
  TileProblem,
  type TileRows,
  timeOf,
} from "./rows.ts";

const TREND_WINDOWS = 30;

/** The queries that a sink answers from its rows. */
export function rowAnswers(read: ReadRows, ignoreCase: boolean): Operator["answers"] {
  return { rows: read, tile: ({ spec }) => answerTile(read, spec, ignoreCase) };
}

function plain(content: TileContent, basis: TileBasis): TileAnswer {
  return { content, basis, field: null, combined: null, skipped: 0 };
}

function answerTile(read: ReadRows, spec: TileSpec, ignoreCase: boolean): TileAnswer {
  const { basis } = readRows(read, spec, 1);
  if (spec.show === "figure" && spec.combine === "count" && spec.windows === null) {
    const whole = { ...basis, read: basis.total, isCut: false };
    return { ...plain({ show: "figure", value: basis.total, trend: [] }, whole), combined: "count" };
  }
  if (basis.total === 0) return plain({ show: "nothing" }, basis);
  if (spec.show === "table" && spec.value === null) return unsortedTable(read, spec);
  try {
    const windows = spec.show === "figure" ? TREND_WINDOWS : 1;
    const rows = spec.show === "line" ? readAll(read, spec) : readWindows(read, spec, windows);
    return measured(rows, spec, ignoreCase);
  } catch (error) {
    if (!(error instanceof TileProblem)) throw error;
    if (spec.isAutomatic) return unsortedTable(read, spec);
    return plain({ show: "problem", message: error.message }, { ...basis, isCut: false });
  }
}

function unsortedTable(read: ReadRows, spec: TileSpec): TileAnswer {
  const updates = spec.windows?.updates;
  const { rows, basis } = readRows(read, spec, updates ? tileLimits.rowsRead : spec.limit);
  const of = !updates ? basis.total : basis.isCut ? null : rows.length;
  const shown = basis.isTable ? rows : rows.slice(-spec.limit).reverse();
  return plain({ show: "table", rows: shown, of, isSorted: false }, { ...basis, isCut: false });
}

function measured(all: TileRows, spec: TileSpec, ignoreCase: boolean): TileAnswer {
  if (all.rows.length === 0) return plain({ show: "nothing" }, all.basis);
  const measure = new Measure(spec, all, ignoreCase);
  const now = present(all, spec);
  let { basis } = now;
  let content: TileContent | null;
  if (spec.show === "line") {
    const line = lineOf(all, measure, spec);
    basis = { ...all.basis, isCut: line.isCut };
    content = line.content.show === "line" && line.content.of === 0 ? null : line.content;
  } else if (spec.show === "figure") {
    const value = measure.of(now.rows);
    const trend = basis.window ? trendOf(all, spec, ignoreCase) : [];
    // The latest row is never among those that were trimmed.
    if (!basis.window && (spec.combine ?? "last") === "last") basis = { ...basis, isCut: false };
    content = value === null ? null : { show: "figure", value, trend };
  } else if (spec.show === "table") content = sortedTable(now, measure, spec);
  else content = entriesOf(now, measure, spec, spec.show);

  const field = measure.path?.join(".") ?? null;
  if (content === null) throw new TileProblem(`There is no number in ${field} to show.`);
  const isStretched = content.show === "line" && content.stretchMs !== null;
  const combined = measure.combined ?? (isStretched ? spec.combine : null);
  return { content, basis, field, combined, skipped: measure.skipped };
}

/** It has a measure of its own, so that what it skips isn't said of the figure. */
function trendOf(all: TileRows, spec: TileSpec, ignoreCase: boolean) {
  const from = (all.basis.newestTime ?? 0) - TREND_WINDOWS * (spec.windows?.stepMs ?? 0);
  const rows = all.rows.filter((row) => timeOf(row, spec) > from && !all.mayBeCut(row));
  return pointsOf(rows, new Measure(spec, all, ignoreCase), (row) => timeOf(row, spec));
}

function entriesOf({ rows }: TileRows, measure: Measure, spec: TileSpec, show: "bars" | "ranking") {
  const entries = [...groupRows(rows, measure.labelOf)].flatMap(([label, group]) => {
    const value = measure.of(group);
    return value === null ? [] : { label: shortLabel(label), value };
  });
  entries.sort(
    (a, b) => compareValues(a.value, b.value, !spec.lowestFirst) || compareValues(a.label, b.label),
  );
  return entries.length === 0 ? null : { show, entries: entries.slice(0, spec.limit), of: entries.length };
}

function sortedTable({ rows }: TileRows, measure: Measure, spec: TileSpec): TileContent {
  const sorted = rows
    .map((row) => ({ row, by: measure.at(row, spec.value ?? []) }))
    .sort((a, b) => compareValues(a.by, b.by, !spec.lowestFirst));
  const shown = sorted.slice(0, spec.limit).map(({ row }) => row);
  return { show: "table", rows: shown, of: rows.length, isSorted: true };
}
