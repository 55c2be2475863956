import { isNumeric, toDouble } from "../../values/json/decimal.ts";
import type { Json } from "../../values/json/json.ts";
import { isCalendarTime } from "../../values/time/calendar.ts";
import { parseDuration } from "../../values/time/duration.ts";
import { compilePattern } from "../../values/time/pattern.ts";
import { readUsualDate } from "../../values/time/spellings.ts";
import { type Zone, zoneNamed } from "../../values/time/zone.ts";
import type { ExpressionFunction } from "./function.ts";

/** Epoch milliseconds from the year 1000 to 9999, from a number of them or from date text; otherwise NaN. */
export function toTime(value: Json, zone: Zone): number {
  const read = typeof value === "string" ? readUsualDate(value, zone, null) : value;
  const time = isNumeric(read) ? toDouble(read) : Number.NaN;
  return isCalendarTime(time) ? Math.floor(time) : Number.NaN;
}

function datePart(
  name: string,
  help: string,
  expected: number,
  read: (local: Date) => number,
): ExpressionFunction {
  return {
    name,
    params: ["time", "zone?"],
    returns: "number",
    help,
    example: [`${name}(1700000000000)`, expected],
    prepare: (written) => {
      const zone = zoneNamed(written.zone ?? "UTC");
      return (value) => {
        const time = toTime(value, zone);
        return Number.isNaN(time) ? null : read(new Date(time + zone.offsetAt(time)));
      };
    },
  };
}

export const dateFunctions: ExpressionFunction[] = [
  datePart("year", "The year.", 2023, (local) => local.getUTCFullYear()),
  datePart("month", "The month, from 1 to 12.", 11, (local) => local.getUTCMonth() + 1),
  datePart("day", "The day of the month.", 14, (local) => local.getUTCDate()),
  datePart("dayOfWeek", "From 1 for Monday to 7 for Sunday.", 2, (local) => local.getUTCDay() || 7),
  datePart("hour", "The hour, from 0 to 23.", 22, (local) => local.getUTCHours()),
  datePart("minute", "The minute.", 13, (local) => local.getUTCMinutes()),
  datePart("second", "The second.", 20, (local) => local.getUTCSeconds()),
  {
    name: "formatTime",
    params: ["time", "pattern?", "zone?"],
    returns: "text",
    help: "The time as text, by a pattern in Java's letters. Without one: 2023-11-14T22:13:20.000Z.",
    example: ['formatTime(1700000000000, "yyyy-MM-dd HH:mm", "Europe/Berlin")', "2023-11-14 23:13"],
    prepare: (written) => {
      const zone = zoneNamed(written.zone ?? "UTC");
      const pattern = compilePattern(written.pattern ?? "yyyy-MM-dd'T'HH:mm:ss.SSSXXX");
      return (value) => {
        const time = toTime(value, zone);
        return Number.isNaN(time) ? null : pattern.format(time, zone);
      };
    },
  },
  {
    name: "parseTime",
    params: ["text", "pattern?", "zone?"],
    returns: "number",
    help: "Date text as epoch milliseconds, by a pattern in Java's letters, or else in a usual spelling.",
    example: ['parseTime("02/01/1970", "dd/MM/yyyy")', 86_400_000],
    prepare: (written) => {
      const zone = zoneNamed(written.zone ?? "UTC");
      const pattern = written.pattern === undefined ? null : compilePattern(written.pattern);
      // A date that is written out, as in `at > parseTime("2024-01-01")`, is thus read only once.
      let [known, time] = ["", Number.NaN];
      return (text) => {
        if (typeof text !== "string") return null;
        if (text !== known) time = toTime(pattern ? pattern.parse(text, zone) : text, zone);
        known = text;
        return Number.isNaN(time) ? null : time;
      };
    },
  },
  {
    name: "duration",
    params: ["text"],
    returns: "number",
    help: "A duration in milliseconds.",
    example: ['duration("1h30m")', 5_400_000],
    run: (text) => (typeof text === "string" ? parseDuration(text) : null),
  },
];
