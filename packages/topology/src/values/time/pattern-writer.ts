// Writes times by a pattern. Few pieces of the text differ from one time to the next, so the pieces are remembered.
import { dayMs } from "./calendar.ts";
import type { Letter } from "./pattern-letters.ts";
import type { Zone } from "./zone.ts";

/** Literal text, or a run of one letter. */
export type Written = string | { run: string; letter: Letter };

type Unit = readonly [ms: number, count: number];

const hours: Unit = [3_600_000, 24];

/** The one part of the time of day that a letter shows. Any other letter follows from the day and the zone. */
const units: Record<string, Unit | undefined> = {
  H: hours,
  h: hours,
  a: hours,
  m: [60_000, 60],
  s: [1000, 60],
  S: [1, 1000],
};

interface Piece {
  parts: Written[];
  /** Undefined if it stays the same all day. */
  unit: Unit | undefined;
  /** By the unit's value, or else the one text for the day. */
  texts: (string | undefined)[];
}

function piecesOf(parts: readonly Written[]): Piece[] {
  const pieces: Piece[] = [];
  for (const part of parts) {
    const last = pieces.at(-1);
    const unit = typeof part === "string" ? last?.unit : units[part.run.charAt(0)];
    if (last && last.unit === unit) last.parts.push(part);
    else pieces.push({ parts: [part], unit, texts: new Array(unit?.[1] ?? 1).fill(undefined) });
  }
  return pieces;
}

export function writeParts(parts: readonly Written[], time: number, zone: Zone): string {
  const offset = zone.offsetAt(time);
  const local = new Date(time + offset);
  return parts
    .map((part) => (typeof part === "string" ? part : part.letter.write(local, offset, zone)))
    .join("");
}

/** Gives what `writeParts` does, for times in whole milliseconds. */
export function patternWriter(parts: readonly Written[]): (time: number, zone: Zone) => string {
  const pieces = piecesOf(parts);
  const last = { time: Number.NaN, day: Number.NaN, offset: Number.NaN, zone: null as Zone | null, text: "" };
  return (time, zone) => {
    if (time === last.time && zone === last.zone) return last.text;
    const offset = zone.offsetAt(time);
    const day = Math.floor((time + offset) / dayMs);
    const isNewDay = day !== last.day || offset !== last.offset || zone !== last.zone;
    const ofDay = (time + offset - day * dayMs) | 0;
    let text = "";
    for (const { parts, unit, texts } of pieces) {
      const at = unit === undefined ? 0 : ((ofDay / unit[0]) | 0) % unit[1];
      if (texts[at] === undefined || (isNewDay && unit === undefined))
        texts[at] = writeParts(parts, time, zone);
      text += texts[at];
    }
    last.time = time;
    last.day = day;
    last.offset = offset;
    last.zone = zone;
    last.text = text;
    return text;
  };
}
