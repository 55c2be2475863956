import { isTimeZone, quote } from "@casement/topology";
import type { Scalar, SqlType } from "../../model/types.ts";
import { refuse } from "../code/refuse.ts";
import { anyOf, call, choose, infix, quoteText } from "../code/syntax.ts";
import { derived, invalid, numberIn, writtenText } from "../code/values.ts";
import { calendarFields, formatByTemplate, parseByTemplate } from "../patterns/time-format.ts";
import { numericWith } from "../types/common.ts";
import { describeType, types } from "../types/names.ts";
import { unitNamed } from "../types/time-literals.ts";
import { endMs, firstMs, movedBy } from "../types/time-range.ts";
import { type Definition, define, giving, partial } from "./definition.ts";

const { timestamp, timestamptz } = types;

/** Postgres takes a date for midnight in the session's zone. */
const hasZone = ({ type }: Scalar) => type.name !== "timestamp" || type.hasZone === true;
const likeTime = (time: Scalar) => (hasZone(time) ? timestamptz : timestamp);

const own = (name: string) => (time: string) => call(name, time);
const msOfMinute = (time: string) => infix(time, "-", call("startOf", time, '"minute"'));

const dateFields: Record<string, (time: string) => string> = {
  year: own("year"),
  month: own("month"),
  day: own("day"),
  isodow: own("dayOfWeek"),
  ...calendarFields,
  epoch: (time) => infix(time, "*", 0.001),
};
const clockFields: typeof dateFields = {
  hour: own("hour"),
  minute: own("minute"),
  second: (time) => infix(msOfMinute(time), "*", 0.001),
  millisecond: msOfMinute,
  microseconds: (time) => infix(msOfMinute(time), "*", 1000),
};
const scales = new Map(Object.entries({ epoch: 6, second: 6, millisecond: 3 }));

function extracting(typeFor: (scale: number) => SqlType): Definition["translate"] {
  return (field, time) => {
    const name = unitNamed(writtenText(field, "field"));
    const isDate = time.type.name === "date";
    const fields = new Map(Object.entries({ ...dateFields, ...(!isDate && clockFields) }));
    const known = time.type.name === "interval" ? ["epoch"] : [...fields.keys()];
    const read = known.includes(name) ? fields.get(name) : undefined;
    if (!read)
      refuse(
        `The field ${quote(name)} can't be taken from a value of type ${describeType(time.type)}.`,
        `Use ${known.join(", ")}.`,
      );
    return derived(read(time.code), typeFor(isDate ? 0 : (scales.get(name) ?? 0)), [time]);
  };
}

const units = ["second", "minute", "hour", "day", "week", "month", "quarter", "year"];

function truncated(unit: Scalar, time: string): string {
  const name = unitNamed(writtenText(unit, "unit"));
  if (name === "millisecond" || name === "microseconds") return time;
  if (!units.includes(name))
    refuse(`The unit ${quote(name)} isn't supported.`, `Use one of ${units.join(", ")}.`);
  return call("startOf", time, quoteText(name));
}

function inZone(name: "toLocalTime" | "fromLocalTime", time: Scalar, zone: Scalar, type: SqlType): Scalar {
  const written = writtenText(zone, "time zone");
  if (/^(?:UTC|GMT)$/i.test(written)) return derived(time.code, type, [time]);
  // To Postgres, CET is a fixed offset, and '+02' lies west of Greenwich.
  if (!written.includes("/") || !isTimeZone(written))
    refuse(
      `The time zone ${quote(written)} isn't supported.`,
      "Use 'UTC', or an IANA name such as 'Europe/Berlin'.",
    );
  return movedBy((code) => call(name, code, quoteText(written)), time, type);
}

function dateBin(stride: Scalar, time: Scalar, origin: Scalar): Scalar {
  const ms = numberIn(stride) ?? 0;
  if (ms <= 0)
    refuse("The stride of date_bin must be written out, and be above zero.", "Write INTERVAL '15 minutes'.");
  const past = infix(infix(infix(infix(time.code, "-", origin.code), "%", ms), "+", ms), "%", ms);
  return derived(infix(time.code, "-", past), hasZone(origin) ? timestamptz : likeTime(time), [time, origin]);
}

const [firstSecond, endSecond] = [firstMs / 1000, endMs / 1000];

/** Milliseconds that are given by mistake lie past the year 9999, where no function could show them. */
function fromSeconds(seconds: Scalar): Scalar {
  const ms = infix(seconds.code, "*", 1000);
  const isOutside = anyOf([infix(seconds.code, "<", firstSecond), infix(seconds.code, ">=", endSecond)]);
  const failure = invalid("The seconds of to_timestamp were outside the years 1000 to 9999", seconds);
  const code = choose(isOutside, failure, seconds.type.name === "integer" ? ms : call("floor", ms));
  return { code, type: timestamptz, isNullable: true };
}

function reading(type: SqlType, finish: (time: string) => string): Definition["translate"] {
  return (text, template) =>
    partial(type, "Text did not fit the template for its time", (code) =>
      finish(parseByTemplate(code, writtenText(template, "template"))),
    )(text);
}

export const timeFunctions: Definition[] = [
  define(
    "extract(field FROM time)",
    ["text", "timestamp"],
    `One of ${Object.keys({ ...dateFields, ...clockFields }).join(", ")}. Of an interval, only epoch.`,
    extracting(numericWith),
  ),
  define("extract(field FROM interval)", ["text", "interval"], null, extracting(numericWith)),
  define(
    "date_part(field, time)",
    ["text", "timestamp"],
    "As extract, in double precision.",
    extracting(() => types.double),
  ),
  define(
    "date_part(field, interval)",
    ["text", "interval"],
    null,
    extracting(() => types.double),
  ),
  define(
    "date_trunc(unit, time)",
    ["text", "timestamp"],
    `The start of the time's ${units.join(", ")}.`,
    (unit, time) => derived(truncated(unit, time.code), likeTime(time), [time]),
  ),
  define(
    "date_bin(stride, time, origin)",
    ["interval", "timestamp", "timestamp"],
    "The start of the time's bin, where one bin starts at the origin.",
    dateBin,
  ),
  define(
    "date(time)",
    ["timestamp"],
    "The time's day.",
    giving(types.date, (time) => call("startOf", time, '"day"')),
  ),
  define("to_char(time, template)", ["timestamp", "text"], "The time as text.", (time, template) => {
    const code = formatByTemplate(time.code, writtenText(template, "template"));
    return { code, type: types.text, isNullable: time.isNullable || code === "null" };
  }),
  define("to_timestamp(seconds)", ["double"], "The time that is this many seconds after 1970.", fromSeconds),
  define(
    "to_timestamp(text, template)",
    ["text", "text"],
    "Reads text as a time.",
    reading(timestamptz, (time) => time),
  ),
  define(
    "to_date(text, template)",
    ["text", "text"],
    "Reads text as a date.",
    reading(types.date, (time) => call("startOf", time, '"day"')),
  ),
  define(
    "timezone(zone, time)",
    ["text", "timestamp"],
    "The same as time AT TIME ZONE zone.",
    (zone, time) =>
      hasZone(time)
        ? inZone("toLocalTime", time, zone, timestamp)
        : inZone("fromLocalTime", time, zone, timestamptz),
  ),
];
