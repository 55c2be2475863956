import type { WindowDef } from "libpg-query";
import { Refusal } from "../model/refusal.ts";
import type { Frame } from "../plan/plan.ts";
import { intervalMs } from "../scalars/index.ts";
import { startOf, wholeNumberOf } from "../syntax/tree.ts";

/** The bits of Postgres' `frameOptions`. */
export const bits = {
  written: 0x1,
  rows: 0x4,
  groups: 0x8,
  fromFirst: 0x20,
  toLast: 0x100,
  fromCurrent: 0x200,
  toCurrent: 0x400,
  fromPreceding: 0x800,
  toPreceding: 0x1000,
  excludes: 0x38000,
};

export function frameOf({
  frameOptions: options = 0,
  startOffset,
  endOffset,
  location = 0,
}: WindowDef): Frame {
  const isRows = (options & bits.rows) !== 0;
  const hasCurrent = (options & bits.toCurrent) !== 0;
  const endsBefore = isRows && options & bits.toPreceding && wholeNumberOf(endOffset) === 1;
  const startsBefore = options & (bits.fromFirst | bits.fromCurrent | bits.fromPreceding);
  if (options & (bits.groups | bits.excludes) || !startsBefore || !(hasCurrent || endsBefore)) {
    const remedy = "Let it end at CURRENT ROW, or with ROWS at 1 PRECEDING.";
    throw new Refusal(location, "This frame isn't supported.", remedy);
  }
  const frame = { hasCurrent, hasPeers: !isRows };
  if (options & bits.fromFirst) return frame;
  const length = !startOffset ? 0 : isRows ? wholeNumberOf(startOffset) : intervalMs(startOffset);
  if (length === undefined || length < (hasCurrent ? 0 : 1))
    throw new Refusal(
      startOf(startOffset),
      "The frame's length must be a constant above 0.",
      "Write 10 PRECEDING.",
    );
  return isRows ? { ...frame, rows: length + Number(hasCurrent) } : { ...frame, sizeMs: length };
}
