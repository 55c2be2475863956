import { RE2JS } from "re2js";
import { type DateContext, type DateFields, instantOf, noContext } from "./date-fields.ts";
import { type Letter, letters } from "./pattern-letters.ts";
import { patternWriter, type Written } from "./pattern-writer.ts";
import type { Zone } from "./zone.ts";

export interface TimePattern {
  /** Epoch milliseconds, or NaN. `zone` applies unless the text names its own. */
  parse(text: string, zone: Zone, context?: DateContext): number;
  format(time: number, zone: Zone): string;
}

type Token = { run: string } | { literal: string } | { bracket: "[" | "]" };

function tokenize(pattern: string): Token[] {
  return Array.from(pattern.matchAll(/([a-zA-Z])\1*|'((?:[^']|'')*)'|./gs), ([token, letter, quoted]) => {
    if (letter) return { run: token };
    if (token === "[" || token === "]") return { bracket: token };
    return { literal: quoted === undefined ? token : quoted.replaceAll("''", "'") || "'" };
  });
}

const letterFor = (run: string) => letters[run.charAt(0)]?.(run.length) ?? null;
const lettersIn = (pattern: string) =>
  tokenize(pattern).flatMap((token) => ("run" in token ? [token.run] : []));

/** Why a pattern can't be used, or null. */
export function patternFault(pattern: string): string | null {
  if (pattern.length > 100) return "it is longer than 100 characters";
  if (pattern.includes("%")) return "% codes are strftime's, not Java's";
  if (pattern.split("'").length % 2 === 0) return "a quote is never closed";
  let open = 0;
  for (const token of tokenize(pattern)) {
    if ("bracket" in token) open += token.bracket === "[" ? 1 : -1;
    if (open < 0) return "a ] has no [";
    if (!("run" in token) || letterFor(token.run)) continue;
    if (token.run.startsWith("Y")) return "Y is the year of the week; the year is yyyy";
    return `"${token.run}" is not a pattern letter here; plain letters go in single quotes, as in 'T'`;
  }
  return open > 0 ? "a [ is never closed" : null;
}

/** Why a pattern can't give a record its time, or null. It catches the letters that are misread in silence. */
export function timeFormatFault(pattern: string, yearIsGiven = false): string | null {
  const fault = patternFault(pattern);
  if (fault) return fault;
  const used = lettersIn(pattern).map((run) => run.charAt(0));
  const has = (any: string) => used.some((letter) => any.includes(letter));
  if (!has("yu") && !yearIsGiven) return "it has no year (yyyy), and the source's year is not set";
  if (has("D") && has("ML")) return "D is the day of the year; the day of the month is dd";
  if (!has("DML")) return "it has no month (MM; mm is minutes)";
  if (used.filter((letter) => letter === "M").length > 1) return "it has the month twice (minutes are mm)";
  if (has("h") && !has("a")) return "hh is for a twelve-hour clock and needs a (AM or PM); 0 to 23 is HH";
  if (has("S") && !has("s")) return "S is a fraction of a second; seconds are ss";
  return null;
}

/** Compiles a pattern that `patternFault` has passed. */
export function compilePattern(pattern: string): TimePattern {
  const tokens = tokenize(pattern);
  const parts = tokens.map((token) => ("run" in token ? letterFor(token.run) : null));
  const groups = parts.filter((part): part is Letter => part !== null);
  const shapes = tokens.map((token, index) => {
    if ("literal" in token) return RE2JS.quote(token.literal);
    if ("bracket" in token) return token.bracket === "[" ? "(?:" : ")?";
    // With no separator beside it, only its width tells where a number ends.
    const shape = parts[index]?.shape ?? "";
    const packed = [parts[index - 1], parts[index + 1]].some((part) => part?.shape.startsWith("\\d"));
    return `(${packed && shape.startsWith("\\d{1,") && token.run.length > 1 ? `\\d{${token.run.length}}` : shape})`;
  });
  const written = tokens.map((token, index): Written => {
    const letter = parts[index];
    return "run" in token && letter ? { run: token.run, letter } : "literal" in token ? token.literal : "";
  });
  const match = matcherFor(shapes.join(""), groups.length);
  return {
    parse(text, zone, context = noContext) {
      const found = text.length > 200 ? null : match(text.trim());
      if (!found) return Number.NaN;
      const fields: DateFields = { month: 1, day: 1, hour: 0, minute: 0, second: 0, milli: 0 };
      for (const [index, letter] of groups.entries()) {
        const piece = found[index + 1];
        if (piece) letter.read(piece, fields);
      }
      // "15:04 PM" says the same thing twice.
      if (fields.hour > 12 && /^p/i.test(fields.half ?? "")) fields.half = undefined;
      return instantOf(fields, zone, context);
    },
    format: patternWriter(written),
  };
}

/** The built-in engine is faster, but backtracks, which only a pattern of ordinary size keeps cheap. */
function matcherFor(shape: string, groups: number): (text: string) => (string | null | undefined)[] | null {
  if (groups <= 12 && shape.split("[a-z]").length <= 5 && shape.split(")?").length <= 8) {
    const native = new RegExp(`^${shape}$`, "i");
    return (text) => native.exec(text);
  }
  const linear = RE2JS.compile(shape, RE2JS.CASE_INSENSITIVE);
  return (text) => {
    const matcher = linear.matcher(text);
    return matcher.matches() ? Array.from({ length: groups + 1 }, (_, index) => matcher.group(index)) : null;
  };
}
