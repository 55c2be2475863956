import { startOfDate, timeOfDay } from "./calendar.ts";
import type { Zone } from "./zone.ts";

function twoDigits(text: string, at: number): number {
  const tens = text.charCodeAt(at) - 48;
  const ones = text.charCodeAt(at + 1) - 48;
  return tens >= 0 && tens <= 9 && ones >= 0 && ones <= 9 ? tens * 10 + ones : Number.NaN;
}

/** Times in a row mostly share their date. */
const last = { date: Number.NaN, start: Number.NaN };

function startOfDateIn(text: string): number {
  const year = twoDigits(text, 0) * 100 + twoDigits(text, 2);
  const month = twoDigits(text, 5);
  const day = twoDigits(text, 8);
  const date = (year * 100 + month) * 100 + day;
  if (date !== last.date) [last.date, last.start] = [date, startOfDate(year, month, day)];
  return last.start;
}

/**
 * The fast path for `2024-01-31T10:15:00`, with any fraction, and with `Z`, `+01:00` or no zone. It gives NaN
 * for all else, which the general reader then tries.
 */
export function readIsoTime(text: string, zone: Zone, near?: number): number {
  if (text[4] !== "-" || text[7] !== "-" || text[13] !== ":" || text[16] !== ":") return Number.NaN;
  if (text[10] !== "T" && text[10] !== " ") return Number.NaN;
  let at = 19;
  let milli = 0;
  if (text[at] === ".") {
    for (at = 20; at < text.length; at++) {
      const digit = text.charCodeAt(at) - 48;
      if (digit < 0 || digit > 9) break;
      if (at < 23) milli += digit * (at === 20 ? 100 : at === 21 ? 10 : 1);
    }
    if (at === 20) return Number.NaN;
  }
  const local =
    startOfDateIn(text) + timeOfDay(twoDigits(text, 11), twoDigits(text, 14), twoDigits(text, 17), milli);
  const left = text.length - at;
  if (left === 1 && text[at] === "Z") return local;
  if (left === 0) return zone.toInstant(local, near);
  if (left !== 6 || text[at + 3] !== ":" || (text[at] !== "+" && text[at] !== "-")) return Number.NaN;
  const offset = timeOfDay(twoDigits(text, at + 1), twoDigits(text, at + 4), 0, 0);
  return offset <= 18 * 3_600_000 ? local + (text[at] === "+" ? -offset : offset) : Number.NaN;
}
