import type { TileAnswer, TileBasis } from "@casement/engine";
import {
  type Combination,
  describeDuration,
  type Numeric,
  numberText,
  type TileSpec,
} from "@casement/topology";
import { formatCount, plural } from "../../../widgets/numbers.ts";
import { formatTime, formatTimeNear, HOUR, SECOND } from "../../../widgets/text/time.ts";
import { briefText } from "../../../widgets/text/values.ts";

/** Every whole digit, in groups. A long fraction ends in "…", unless the tile asks for it to be rounded. */
export function tileNumber(value: Numeric, decimals: number | null): string {
  const digits = numberText(value);
  if (decimals === null || /e\+/.test(digits))
    return briefText(value).replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));
  const places = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  return new Intl.NumberFormat("en", { ...places, signDisplay: "negative" }).format(digits as `${number}`);
}

const combinedWords: Record<Combination, string> = {
  sum: "Sum of",
  min: "Lowest",
  max: "Highest",
  avg: "Average of",
  count: "Rows",
  last: "Latest",
};

/** What the numbers are: "Sum of volume", or "Rows per 10 s". */
export function measureWords({ content, field, combined }: TileAnswer): string {
  if (content.show === "table") return content.isSorted && field ? `Sorted by ${field}` : "";
  const stretchMs = content.show === "line" && content.stretchMs;
  const per = stretchMs && `per ${describeDuration(stretchMs)}${stretchMs > HOUR ? " in UTC" : ""}`;
  return [combined && combinedWords[combined], field, per].filter(Boolean).join(" ");
}

/** Which rows they are of: "14:05:00 – 14:05:20". The date is left out if it is that of `nowMs`. */
export function basisWords(basis: TileBasis, spec: TileSpec, zone: string, nowMs: number | null): string {
  const { window, isTable, total, newestTime } = basis;
  const at = (time: number): string =>
    nowMs === null ? formatTime(time, zone) : formatTimeNear(time, nowMs, zone);
  if (window) {
    const range = `${at(window.start)} – ${formatTimeNear(window.end, window.start, zone)}`;
    return spec.windows?.updates ? `${range}, so far` : range;
  }
  if (isTable) return `${plural(total, "row")} in the table`;
  return newestTime === null ? "" : `up to ${at(Math.floor(newestTime / SECOND) * SECOND)}`;
}

/** Why the numbers may not be whole. */
export function cautionsOf({ basis, skipped, content }: TileAnswer): string[] {
  const { isCut, read, total } = basis;
  const cut = `Rows are missing: this is of the latest ${formatCount(read)} of ${formatCount(total)}.`;
  const lack = content.show === "line" ? "number or no time" : "number";
  return [
    ...(isCut && content.show !== "nothing" ? [cut] : []),
    ...(skipped > 0 ? [`Leaves out ${plural(skipped, "row")} with no ${lack}.`] : []),
  ];
}

/** "Highest 10 of 52". Null if all are shown. */
export function partWords(which: string, shown: number, of: number | null): string | null {
  if (of === null) return `${which} ${formatCount(shown)}`;
  return shown < of ? `${which} ${formatCount(shown)} of ${formatCount(of)}` : null;
}
