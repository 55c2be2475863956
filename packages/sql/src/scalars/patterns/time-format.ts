// The templates of to_char, to_date and to_timestamp, as patterns in Java's letters.

import { limits, quote } from "@casement/topology";
import { refuse } from "../code/refuse.ts";
import { call, infix, quoteText } from "../code/syntax.ts";
import { dayMs } from "../types/time-literals.ts";

const format = (time: string, pattern: string) => call("formatTime", time, quoteText(pattern));
const dayOfYear = (time: string) => call("number", format(time, "D"));
/** An ISO week belongs to the year that its Thursday is in. */
const thursday = (time: string) => infix(call("startOf", time, '"week"'), "+", 3 * dayMs);
const weekOfYear = (time: string) => call("div", infix(dayOfYear(time), "+", 6), 7);

/** The fields that no one function gives. */
export const calendarFields = {
  doy: dayOfYear,
  dow: (time: string) => infix(call("dayOfWeek", time), "%", 7),
  quarter: (time: string) => call("div", infix(call("month", time), "+", 2), 3),
  week: (time: string) => weekOfYear(thursday(time)),
  isoyear: (time: string) => call("year", thursday(time)),
};

/** Letters of a pattern, or code where there are none. */
type Piece = string | ((time: string) => string);

/** Each with its letters, and with those under FM, which leaves out the padding. */
const numbers = new Map(
  Object.entries({
    YYYY: ["yyyy"],
    YY: ["yy", null],
    MM: ["MM", "M"],
    DDD: ["DDD", "D"],
    DD: ["dd", "d"],
    HH24: ["HH", "H"],
    HH12: ["hh", "h"],
    HH: ["hh", "h"],
    MI: ["mm", "m"],
    SS: ["ss", "s"],
    MS: ["SSS"],
    US: ["SSSSSS"],
    ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((count) => [`FF${count}`, ["S".repeat(count)]])),
  }),
);

const computed = new Map<string, [width: number, (time: string) => string]>([
  ["IYYY", [1, calendarFields.isoyear]],
  ["IW", [2, calendarFields.week]],
  ["WW", [2, weekOfYear]],
  ["ID", [1, (time) => call("dayOfWeek", time)]],
  ["D", [1, (time) => infix(calendarFields.dow(time), "+", 1)]],
  ["Q", [1, calendarFields.quarter]],
]);

const names = new Map(
  Object.entries({ Month: "MMMM", Mon: "MMM", Day: "EEEE", Dy: "EEE", AM: "a", PM: "a" }),
);

/** Some that we lack start as others do, and must not be taken for those. */
const lacking = ["SSSS", "IDDD", "Y,YYY"];
const spellings = [...lacking, ...numbers.keys(), ...computed.keys(), ...names.keys()]
  .flatMap((name) => [name, name.toUpperCase(), name.toLowerCase()])
  .sort((a, b) => b.length - a.length);
const tokenPattern = new RegExp(
  String.raw`"((?:[^"\\]|\\.)*)"|(FM|fm)?(${spellings.join("|")})|[A-Za-z"\\]+|([^A-Za-z"\\]+)`,
  "gs",
);

function refuseToken(token: string): never {
  return refuse(
    `${quote(token)} isn't supported in a template for times.`,
    `Use those of 'YYYY-MM-DD HH24:MI:SS.MS', and put other letters in double quotes. docs/sql-functions.md lists all.`,
  );
}

function pieceFor(token: string, isUnpadded: boolean): Piece {
  const number = numbers.get(token.toUpperCase());
  if (number) return number.at(isUnpadded ? -1 : 0) ?? refuseToken(`FM${token}`);
  const [width = 1, compute] = computed.get(token.toUpperCase()) ?? [];
  if (compute) {
    const text = (time: string) => call("text", compute(time));
    return width === 1 || isUnpadded ? text : (time) => call("padStart", text(time), width, '"0"');
  }
  const [name, letters] =
    [...names].find(([known]) => known.toLowerCase() === token.toLowerCase()) ?? refuseToken(token);
  const isPadded = letters.length === 4 && !isUnpadded;
  if (name === token && !isPadded) return letters;
  return (time) => {
    const text = format(time, letters);
    const cased = name === token ? text : call(token === token.toLowerCase() ? "lower" : "upper", text);
    return isPadded ? call("slice", infix(cased, "+", quoteText(" ".repeat(6))), 0, 9) : cased;
  };
}

/** Neighbouring letters and plain text are joined into one pattern. */
function piecesOf(template: string): Piece[] {
  if (template.length > limits.patternLength / 5)
    refuse("The template is too long.", "Join several with ||.");
  if (/HH(?:12|24)?:mm/.test(template))
    refuse("In a template, mm is the month.", "Write HH24:MI for hours and minutes.");
  const pieces: Piece[] = [];
  for (const [whole, quoted, unpadded, token, plain] of template.matchAll(tokenPattern)) {
    const text = quoted?.replace(/\\(.)/gs, "$1") ?? plain;
    const piece = token ? pieceFor(token, unpadded !== undefined) : literal(text ?? refuseToken(whole));
    const last = pieces.at(-1);
    // Equal letters side by side would read as one run, and two quotes as one that is meant.
    if (typeof last === "string" && typeof piece === "string" && last.at(-1) !== piece[0])
      pieces[pieces.length - 1] = last + piece;
    else if (piece !== "") pieces.push(piece);
  }
  return pieces;
}

function literal(text: string): string {
  if (/^[-/:., ']*$/.test(text)) return text.replaceAll("'", "''");
  return `'${text.replaceAll("'", "''")}'`;
}

export function formatByTemplate(time: string, template: string): string {
  if (template === "") return "null";
  const parts = piecesOf(template).map((piece) =>
    typeof piece === "string" ? format(time, piece) : piece(time),
  );
  return parts.join(" + ") || call("slice", format(time, "y"), 0, 0);
}

export function parseByTemplate(text: string, template: string): string {
  const [pattern, ...others] = piecesOf(template);
  const letters = typeof pattern === "string" && others.length === 0 ? pattern.replace(/'[^']*'/g, "") : "";
  const isWhole =
    [/yyyy/, /M/, /d/].every((part) => part.test(letters)) && /h/.test(letters) === /a/.test(letters);
  if (typeof pattern !== "string" || !isWhole || /[DE]/.test(letters))
    refuse(
      `Text can't be read by the template ${quote(template)}.`,
      "Use YYYY, MM or Mon, and DD, and for a time HH24, MI, SS and MS.",
    );
  return call("parseTime", text, quoteText(pattern));
}
