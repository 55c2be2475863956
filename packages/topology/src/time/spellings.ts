import { fractionToMs, hourOfDay, monthNumber, startOfDate, timeOfDay } from "./calendar.ts";
import { readIsoTime } from "./iso.ts";
import type { TimeGuesses } from "./options.ts";
import { readZone, type Zone } from "./zone.ts";

export type DateOrder = TimeGuesses["dateOrder"];

const weekday = String.raw`(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?`;
const month = String.raw`(?<month>[a-z]{3,9})\.?`;
const day = String.raw`(?<day>\d\d?)(?:st|nd|rd|th)?`;
const year = String.raw`(?<year>\d{4}|\d\d)`;
const clock = String.raw`(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d)(?:[.,](?<fraction>\d+))?)?`;
/** Not the "Am" of "America/New_York". */
const half = String.raw`(?: ?(?<half>[ap])\.?m(?![a-z]*/)\.?)?`;
const zone = String.raw`(?: ?(?<zone>[-+][\d:]+|[a-z][\w/+:-]*))?`;
/** What follows an offset and only repeats it: "(CEST)", "[Europe/Berlin]", "UTC". */
const remark = String.raw`(?: \([^)]*\)|\[[\w/+-]+\]|(?<=[-+]\d{4}) [a-z]{3,5})?`;
const time = `(?:(?:T|:|_|,? |,? at | - )${clock}${half}${zone}${remark}|(?<utc>Z))?`;

const spellings = [
  // 2001-01-31T10:15:00Z, 2001-01-31 10:15:00+01, 2001/01/31, 2001-Jan-31
  String.raw`(?<year>\d{4})(?<mark>[-/.])(?<month>\d\d?|[a-z]{3,9})\k<mark>(?<day>\d\d?)${time}`,
  // 31/01/2001, 1/31/01 3:04 PM, 31.01.2001. Not 24-01-31, which as often starts with its year.
  String.raw`(?!\d\d-\d\d-\d\d(?!\d))(?<first>\d\d?)(?<mark>[-/.])(?<next>\d\d?)\k<mark>${year}${time}`,
  // 31/Jan/2001:10:15:00 +0100, Wed, 31 Jan 2001 10:15:00 GMT, 31-Jan-01
  String.raw`${day}\.?[-/ ]${month},?[-/ ]${year}${time}`,
  // January 31, 2001 3:04 PM, Wed Jan 31 2001 10:15:00 GMT+0100 (Central European Time)
  `${month}[-/ ]${day},?[-/ ]${year}${time}`,
  // Wed Jan 31 10:15:00 UTC 2001
  String.raw`${month} ${day} ${clock}${zone} (?<year>\d{4})`,
  // 20010131T101500Z
  String.raw`(?<year>\d{4})(?<month>\d\d)(?<day>\d\d)T(?<hour>\d\d)(?<minute>\d\d)(?<second>\d\d)?(?:[.,](?<fraction>\d+))?${zone}`,
].map((spelling) => new RegExp(`^${weekday}${spelling}$`, "i"));

type Parts = Record<string, string | undefined>;

function splitDate(text: string): Parts | undefined {
  if (text.length > 100) return undefined;
  const tidy = text
    .trim()
    .replace(/\s+/g, " ")
    .replace(/^\[(.*)\]$/, "$1");
  for (const spelling of spellings) {
    const parts = spelling.exec(tidy)?.groups;
    if (parts) return parts;
  }
  return undefined;
}

function toTime(parts: Parts, defaultZone: Zone, order: DateOrder): number {
  const monthText = parts.month ?? (order === "day-first" ? parts.next : parts.first) ?? "";
  const dayText = parts.day ?? (order === "day-first" ? parts.first : parts.next);
  const shortYear = parts.year?.length === 2 ? (Number(parts.year) < 70 ? 2000 : 1900) : 0;
  const hour = Number(parts.hour ?? 0);
  const local =
    startOfDate(
      Number(parts.year) + shortYear,
      Number(monthText) || monthNumber(monthText),
      Number(dayText),
    ) +
    timeOfDay(
      parts.half ? hourOfDay(hour, parts.half) : hour,
      Number(parts.minute ?? 0),
      Number(parts.second ?? 0),
      fractionToMs(parts.fraction ?? ""),
    );
  const named = parts.zone ?? parts.utc;
  return (named === undefined ? defaultZone : readZone(named))?.toInstant(local) ?? Number.NaN;
}

/** What a date says about the order of day and month. "either": it can be read both ways, as two dates. */
type Evidence = DateOrder | "either";

function evidenceOf(parts: Parts | undefined, zone: Zone): Evidence {
  if (parts?.first === undefined || Number(parts.first) === Number(parts.next)) return null;
  const dayFirst = !Number.isNaN(toTime(parts, zone, "day-first"));
  const monthFirst = !Number.isNaN(toTime(parts, zone, "month-first"));
  if (dayFirst) return monthFirst ? "either" : "day-first";
  return monthFirst ? "month-first" : null;
}

export function dateOrderOf(text: string, zone: Zone): Evidence {
  return /^\s*\d{4}/.test(text) ? null : evidenceOf(splitDate(text), zone);
}

/** Epoch milliseconds, or NaN. With no `order`, a date that can be read both ways is NaN. */
export function readUsualDate(text: string, zone: Zone, order: DateOrder): number {
  const iso = readIsoTime(text, zone);
  return Number.isNaN(iso) ? readSpelling(text, zone, order) : iso;
}

/** `readUsualDate` without its fast path. */
export function readSpelling(text: string, zone: Zone, order: DateOrder): number {
  const parts = splitDate(text);
  const settled = order ?? evidenceOf(parts, zone);
  return parts && settled !== "either" ? toTime(parts, zone, settled) : Number.NaN;
}
