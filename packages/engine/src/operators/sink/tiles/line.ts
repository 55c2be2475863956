import { getField, parseInstant, type TileSpec, tileLimits, toDouble } from "@casement/topology";
import type { PlainRecord } from "../../../api/output.ts";
import type { TileContent, TileLine, TilePoint } from "../../../api/tile.ts";
import { compareValues } from "../../../records/order.ts";
import { groupRows, type Measure, shortLabel } from "./measure.ts";
import { TileProblem, type TileRows, timeOf } from "./rows.ts";
import { areRound, stretchFor, withZeros } from "./stretches.ts";

/** A point for each time among the rows, oldest first. */
export function pointsOf(
  rows: PlainRecord[],
  measure: Measure,
  timeAt: (row: PlainRecord) => number,
): TilePoint[] {
  const points = [...groupRows(rows, timeAt)].flatMap(([time, group]) => {
    const value = measure.of(group);
    return value === null ? [] : { time, value };
  });
  return points.sort((a, b) => a.time - b.time);
}

export function lineOf(
  all: TileRows,
  measure: Measure,
  spec: TileSpec,
): { content: TileContent; isCut: boolean } {
  // A window that has lost rows would show as a dip, so it is left out while there are others.
  const whole = spec.windows?.stepMs ? all.rows.filter((row) => !all.mayBeCut(row)) : all.rows;
  let isCut = whole.length === 0;
  const times = new Map<PlainRecord, number>();
  for (const row of isCut ? all.rows : whole) {
    const time = pointTime(row, measure, spec, all.basis.isTable);
    if (time === null) measure.skipped++;
    else times.set(row, time);
  }
  if (times.size === 0)
    throw new TileProblem(
      "No row has a time. Under Time, name a field with epoch milliseconds or ISO 8601 text.",
    );

  const stretchMs = stretchOf([...times.values()], measure, spec, all.basis.isTable);
  if (stretchMs) for (const [row, time] of times) times.set(row, Math.floor(time / stretchMs) * stretchMs);
  const distinct = [...new Set(times.values())].sort((a, b) => b - a);
  if (stretchMs && all.basis.isCut) {
    // Trimming has taken rows from the first stretch. By a time of the tile's own, it may have from any.
    if (spec.time || distinct.length === 1) isCut = true;
    else distinct.pop();
  }
  const from = distinct[Math.min(distinct.length, tileLimits.points) - 1] ?? 0;
  const timeAt = (row: PlainRecord) => times.get(row) as number;
  const shown = [...times.keys()].filter((row) => timeAt(row) >= from);
  const lines = [...groupRows(shown, measure.labelOf)]
    .map(([label, rows]) => ({ label: shortLabel(label), points: pointsOf(rows, measure, timeAt) }))
    .filter(({ points }) => points.length > 0);
  const highest = lines
    .map((line) => ({ line, peak: peakOf(line) }))
    .sort((a, b) => b.peak - a.peak || compareValues(a.line.label, b.line.label))
    .slice(0, tileLimits.lines)
    .map(({ line }) =>
      stretchMs && measure.path === null
        ? { ...line, points: withZeros(line.points, from, distinct[0] ?? from, stretchMs) }
        : line,
    )
    .sort((a, b) => compareValues(a.label, b.label));
  const hasEarlierPoints = distinct.length > tileLimits.points || all.basis.isCut;
  return { content: { show: "line", lines: highest, of: lines.length, hasEarlierPoints, stretchMs }, isCut };
}

/** Events seldom share a millisecond, so they are combined by stretches of time. Null where the times will do. */
function stretchOf(times: number[], measure: Measure, spec: TileSpec, isTable: boolean): number | null {
  const combines = measure.path === null || (spec.combine ?? "last") !== "last";
  const areWindows = spec.time ? false : isTable || Boolean(spec.windows?.sizeMs);
  const areGrouped = spec.time !== null && measure.path !== null && areRound(times);
  return combines && !areWindows && !areGrouped ? stretchFor(times) : null;
}

/** A table's row has the time of its last change, which is not the time that it is about. */
function pointTime(row: PlainRecord, measure: Measure, spec: TileSpec, isTable: boolean): number | null {
  if (spec.time) return parseInstant(measure.at(row, spec.time));
  return isTable ? parseInstant(getField(row.value, "windowEnd")) : timeOf(row, spec);
}

function peakOf({ points }: TileLine): number {
  return Math.max(...points.map(({ value }) => Math.abs(toDouble(value))));
}
