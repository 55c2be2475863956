import { isNumeric, type Numeric, numberText, toDouble } from "../json/decimal.ts";
import type { Json } from "../json/json.ts";
import { parseNumber } from "../json/numbers.ts";
import { stringifyJson } from "../json/text.ts";
import { quote } from "../suggest.ts";
import type { DateContext } from "./date-fields.ts";
import { readIsoTime } from "./iso.ts";
import { lookalikeOf } from "./lookalikes.ts";
import { type TimeGuesses, type TimeOptions, type TimeUnit, unitNames } from "./options.ts";
import { compilePattern, patternFault, type TimePattern } from "./pattern.ts";
import { dateOrderOf, faultyPartOf, readSpelling } from "./spellings.ts";
import { type Zone, zoneNamed } from "./zone.ts";

/** The last time that a Date can hold. */
export const latest = 8.64e15;

const unitsByDigits: Record<number, TimeUnit> = { 10: "s", 16: "us", 19: "ns" };
const faultsOfParts = {
  year: "has no year. Set the source's year to that of the first record.",
  weekday: "names a weekday that its date doesn't fall on.",
  zone: "names a zone that is unknown or has several meanings. Set timeZone to the zone that uses it.",
};

/** Turns what a source's `time` expression gives into timestamps, and settles once what the data leaves open. */
export class TimeReader {
  readonly guesses: TimeGuesses;
  private readonly zone: Zone;
  private readonly pattern: TimePattern | null;
  private readonly options: TimeOptions;
  private readonly context: DateContext;
  private unit: TimeUnit | null;
  private sawEitherOrder = false;

  constructor(options: TimeOptions, saved: TimeGuesses = { unit: null, dateOrder: null }) {
    this.options = options;
    this.guesses = { unit: options.timeUnit ? null : saved.unit, dateOrder: saved.dateOrder };
    if (this.guesses.unit && saved.lookalike && options.timeFormat === null)
      this.guesses.lookalike = saved.lookalike;
    if (options.timeFormat !== null) this.guesses.dateOrder = null;
    else if (saved.datePattern) this.guesses.datePattern = saved.datePattern;
    this.context = { previous: Number.NaN, year: options.year ?? null };
    this.unit = options.timeUnit ?? saved.unit;
    this.zone = zoneNamed(options.timeZone);
    this.pattern = options.timeFormat === null ? null : compilePattern(options.timeFormat);
  }

  /** True while dates were seen that could be read both ways, and none that settles it. */
  get ambiguous(): boolean {
    return this.sawEitherOrder && this.guesses.dateOrder === null;
  }

  /**
   * Epoch milliseconds, or NaN for a time that is missing, unreadable or negative. The time of the record before
   * it settles a missing year, and an hour that the clocks repeat.
   */
  read(value: Json, previous = Number.NaN): number {
    if (typeof value === "number" && this.unit === "ms" && this.pattern === null) {
      return value >= 0 && value <= latest ? Math.floor(value) : Number.NaN;
    }
    this.context.previous = previous;
    const time = this.convert(value);
    return time >= 0 && time <= latest ? time : Number.NaN;
  }

  /** Like `read`, but no other value has a say in what this one means, and it may be before 1970. The unit must be set. */
  readAlone(value: Json): number {
    this.guesses.dateOrder = null;
    const isInMs = typeof value === "number" && this.unit === "ms" && this.pattern === null;
    const time = isInMs ? Math.floor(value) : this.convert(value);
    return Math.abs(time) <= latest ? time : Number.NaN;
  }

  /** Looks ahead at a value, to settle whether day or month comes first. */
  learn(value: Json): void {
    if (typeof value !== "string" || this.pattern || this.guesses.dateOrder) return;
    const evidence = dateOrderOf(value, this.zone, this.context);
    if (evidence === "either") this.sawEitherOrder = true;
    if (evidence === "either" || evidence === null) return;
    this.guesses.dateOrder = evidence;
    const pattern =
      evidence === "day-first" ? patternLike(value, "dd", "MM") : patternLike(value, "MM", "dd");
    const meant = readSpelling(value, this.zone, evidence, this.context);
    if (!patternFault(pattern) && compilePattern(pattern).parse(value, this.zone, this.context) === meant)
      this.guesses.datePattern = pattern;
  }

  /** Why `read` gave NaN. */
  explain(value: Json): string {
    if (value === null) return "The time is missing.";
    const shown = typeof value === "string" ? quote(value) : stringifyJson(value).slice(0, 80);
    if (this.convert(value) < 0) return `The time ${shown} is before 1970.`;
    if (this.pattern) return `${shown} doesn't fit the timeFormat ${quote(this.options.timeFormat ?? "")}.`;
    if (isNumeric(value))
      return `${shown} is too large for a time in ${unitNames[this.unit ?? "ms"]}. Set timeUnit.`;
    const part = typeof value === "string" ? faultyPartOf(value, this.zone, this.context) : null;
    if (part) return `${shown} ${faultsOfParts[part]}`;
    const evidence = typeof value === "string" ? dateOrderOf(value, this.zone, this.context) : null;
    if (evidence === null)
      return `${shown} is not a date in a usual spelling. Set timeFormat to its pattern.`;
    const [dayFirst, monthFirst] = [
      patternLike(String(value), "dd", "MM"),
      patternLike(String(value), "MM", "dd"),
    ];
    const cause =
      evidence === "either"
        ? "could have the day or the month first"
        : `is ${evidence}, but other dates are ${this.guesses.dateOrder}`;
    return `${shown} ${cause}. Set timeFormat to "${dayFirst}" or "${monthFirst}".`;
  }

  /** For a date that lacks only its year: the latest year in which it is a date, and not after `now`. */
  likelyYear(value: Json, now: number): number | undefined {
    if (typeof value !== "string" || faultyPartOf(value, this.zone, this.context) !== "year")
      return undefined;
    const thisYear = new Date(now).getUTCFullYear();
    // Leap days and weekdays come round in 28 years.
    return Array.from({ length: 29 }, (_, back) => thisYear - back).find(
      (year) => new TimeReader({ ...this.options, year }, this.guesses).read(value) <= now,
    );
  }

  private convert(value: Json): number {
    if (this.pattern) {
      const text = isNumeric(value) ? numberText(value) : value;
      return typeof text === "string" ? this.pattern.parse(text, this.zone, this.context) : Number.NaN;
    }
    if (isNumeric(value)) return this.fromNumber(value);
    if (typeof value !== "string") return Number.NaN;
    const iso = readIsoTime(value, this.zone, this.context.previous);
    if (!Number.isNaN(iso)) return iso;
    if (/^\s*-?\d+(?:\.\d+)?\s*$/.test(value))
      return this.fromNumber(parseNumber(value.trim()) ?? Number.NaN);
    this.learn(value);
    return readSpelling(value, this.zone, this.guesses.dateOrder, this.context);
  }

  private fromNumber(number: Numeric): number {
    const value = typeof number === "object" ? toDouble(number) : number;
    // 0 is the same time in every unit, and decides none.
    if (!((value > 0 || (value < 0 && this.unit !== null)) && value < Infinity)) return Number(value);
    if (this.unit === null) {
      const digits = (typeof value === "bigint" ? value : BigInt(Math.floor(value))).toString().length;
      this.unit = unitsByDigits[digits] ?? "ms";
      this.guesses.unit = this.unit;
      const lookalike = lookalikeOf(value);
      if (lookalike) this.guesses.lookalike = lookalike;
    }
    // By way of microseconds, since 1700000000.123 * 1000 falls just short of a whole number.
    if (this.unit === "s") return Math.floor(Math.round(Number(value) * 1e6) / 1000);
    const perMs = this.unit === "ns" ? 1_000_000 : this.unit === "us" ? 1000 : 1;
    return typeof value === "bigint" ? Number(value / BigInt(perMs)) : Math.floor(value / perMs);
  }
}

export function createTimeReader(options: TimeOptions, saved?: TimeGuesses): TimeReader {
  return new TimeReader(options, saved);
}

/** The pattern of a date such as "01/02/2024 10:15", for a message to offer. */
function patternLike(text: string, first: string, second: string): string {
  const twelveHours = /[ap]m\b/i.test(text);
  return text
    .trim()
    .replace(/[ap]m\b/i, "a")
    .replace("T", "'T'")
    .replace(
      /^\d+(\D)\d+(?:\1(\d+))?/,
      (_, mark, year) => `${first}${mark}${second}${year ? mark + "y".repeat(year.length) : ""}`,
    )
    .replace(/\d+:\d+/, twelveHours ? "hh:mm" : "HH:mm")
    .replace(/mm:\d+/, "mm:ss")
    .replace(/ss([.,])\d+/, "ss$1SSS")
    .replace(/(?:Z|[-+]\d\d:?\d\d)$/, "XXX");
}
