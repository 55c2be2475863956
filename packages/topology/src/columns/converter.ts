// Reads values as their columns' declared types. Columns.java does the same.

import { toKey } from "../expressions/operators.ts";
import { shortened } from "../problems/counters.ts";
import { isNumeric } from "../values/json/decimal.ts";
import { isJsonObject, type Json, type JsonObject, matchField, setField } from "../values/json/json.ts";
import { asNumber, toExact } from "../values/json/numbers.ts";
import { nestingOf, parseJson, stringifyJson } from "../values/json/text.ts";
import { limits } from "../values/limits.ts";
import { isCalendarTime } from "../values/time/calendar.ts";
import { TimeReader } from "../values/time/reader.ts";
import type { Column, ColumnType, DeclaredColumns } from "./options.ts";

const DAY_MS = 86_400_000;
const SHOWN_LENGTH = 80;

/** Why a record can't be read as its source's columns say. */
export class Misfit {
  constructor(readonly message: string) {}
}

/** Gives the value itself if that has the type already, and undefined if it doesn't fit. It never gets null. */
type Conversion = (value: Json) => Json | undefined;

const nouns: Record<ColumnType, string> = {
  text: "text",
  integer: "a whole number",
  number: "a number",
  boolean: "a boolean",
  timestamp: "a timestamp",
  date: "a date",
  json: "JSON",
};

const truths = new Map([
  ...["true", "t", "yes", "1"].map((word) => [word, true] as const),
  ...["false", "f", "no", "0"].map((word) => [word, false] as const),
]);

/** The kind of plain value that a column takes as it is, which can be tested without a call. */
type PlainKind = "text" | "number" | "whole" | "time" | null;

export class ColumnConverter {
  private readonly columns: readonly (Column & { convert: Conversion; plain: PlainKind })[];

  /** `areCells`: the records are rows of a file such as CSV, where JSON is written as text. */
  constructor(
    { list, times }: DeclaredColumns,
    private readonly areCells: boolean,
  ) {
    const timeUnit = times.timeUnit ?? "ms";
    const timestampIn = (timeZone: string) => timestampOf({ ...times, timeUnit, timeZone });
    const [inZone, inUtc] = [timestampIn(times.timeZone), timestampIn("UTC")];
    const conversions: Record<ColumnType, Conversion> = {
      text: toKey,
      integer: unlessBlank(toInteger),
      number: unlessBlank(toNumber),
      boolean: unlessBlank((value) => (typeof value === "boolean" ? value : toBoolean(value))),
      timestamp: unlessBlank(inZone),
      date: unlessBlank((value) => dayOf(inUtc(times.timeFormat === null ? withoutTimeOfDay(value) : value))),
      json: areCells ? unlessBlank(fromJsonText) : (value) => value,
    };
    const isInMs = timeUnit === "ms" && times.timeFormat === null;
    const plains: Record<ColumnType, PlainKind> = {
      text: "text",
      integer: "whole",
      number: "number",
      boolean: null,
      timestamp: isInMs ? "time" : null,
      date: null,
      json: null,
    };
    this.columns = list.map(({ name, type }) => ({
      name,
      type,
      convert: conversions[type],
      plain: plains[type],
    }));
  }

  /** As a column's `convert`, but quicker for the values that have their type already. */
  value(index: number, given: Json): Json | undefined {
    const { plain, convert } = this.columns[index] as (typeof this.columns)[number];
    if (typeof given === "number") {
      if (plain === "number") return given;
      const isInRange = plain === "whole" || (plain === "time" && isCalendarTime(given));
      if (isInRange && Number.isInteger(given)) return given;
    } else if (plain === "text" && typeof given === "string") return given;
    return convert(given);
  }

  /** Gives the value itself if nothing changes. A tombstone stays one. */
  row(value: Json, { keepsMisfits = false } = {}): Json | Misfit {
    if (!isJsonObject(value))
      return value === null || keepsMisfits
        ? value
        : new Misfit("The record is no object, so it has no columns.");
    let row: JsonObject = value;
    for (const { name, type, convert } of this.columns) {
      const field = Object.hasOwn(value, name) ? name : this.otherSpellingIn(value, name);
      const given = field === undefined ? null : (value[field] ?? null);
      const read = given === null ? null : convert(given);
      if (read === undefined && keepsMisfits) continue;
      if (read === undefined) return misfit(name, type, given);
      // Expressions find a cell under any spelling, and any other field only under the one that they have.
      const target = this.areCells ? field : name;
      if (given === null || (read === given && target === field)) continue;
      if (row === value) row = { ...value };
      setField(row, target as string, read);
    }
    return row;
  }

  /** The field that differs from a name only in letter case, unless that is a column of its own. */
  private otherSpellingIn(row: JsonObject, name: string): string | undefined {
    const field = matchField(name, Object.keys(row));
    return this.columns.some((column) => column.name === field) ? undefined : field;
  }
}

function misfit(name: string, type: ColumnType, given: Json): Misfit {
  const shown = shortened(stringifyJson(given), SHOWN_LENGTH);
  const remedy =
    type === "timestamp" || type === "date"
      ? " For an unusual date, set timeFormat, and for a number its timeUnit."
      : "";
  return new Misfit(
    `The column ${JSON.stringify(name)} holds ${shown}, which is not ${nouns[type]}.${remedy}`,
  );
}

function unlessBlank(convert: Conversion): Conversion {
  return (value) => {
    const read = convert(value);
    return read === undefined && typeof value === "string" && value.trim() === "" ? null : read;
  };
}

function toNumber(value: Json): Json | undefined {
  return asNumber(value) ?? undefined;
}

function toInteger(value: Json): Json | undefined {
  if (Number.isInteger(value)) return value;
  const number = toNumber(value);
  return isNumeric(number) && toExact(number).isInteger() ? number : undefined;
}

function toBoolean(value: Json): Json | undefined {
  return truths.get(toKey(value)?.trim().toLowerCase() ?? "");
}

function fromJsonText(value: Json): Json | undefined {
  if (typeof value !== "string") return value;
  if (nestingOf(value) > limits.expressionDepth) return undefined;
  try {
    return parseJson(value);
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/** One format seldom suits all columns, so date text that doesn't fit it may still be in a usual spelling. */
function timestampOf(options: DeclaredColumns["times"]): (value: Json) => number | undefined {
  const own = new TimeReader(options);
  const usual = options.timeFormat === null ? null : new TimeReader({ ...options, timeFormat: null });
  return (value) => {
    let time = own.readAlone(value);
    if (Number.isNaN(time) && usual !== null && toNumber(value) === undefined) time = usual.readAlone(value);
    // Microseconds that are taken for milliseconds lie where no function could show them.
    return isCalendarTime(time) ? time : undefined;
  };
}

/** The day of "2025-01-06T23:00-05:00" is the one that it names, though in UTC the next has begun. */
function withoutTimeOfDay(value: Json): Json {
  return typeof value === "string" && /^\d{4}-\d\d-\d\d[T ]\d/.test(value) ? value.slice(0, 10) : value;
}

function dayOf(time: number | undefined): number | undefined {
  return time === undefined ? undefined : Math.floor(time / DAY_MS) * DAY_MS;
}
