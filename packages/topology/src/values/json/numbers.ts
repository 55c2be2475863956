import { Decimal as Library } from "decimal.js";
import { limits } from "../limits.ts";
import { isNumeric, type Numeric, numberText, toDouble } from "./decimal.ts";

/** A number while it is calculated with. */
export type Exact = Library;

/** The precision is more than the limits on numbers let a sum or a product have, so the library never rounds. */
const Exact = Library.clone({
  precision: 2 * (limits.numberExponent + limits.numberLength) + 100,
  rounding: Library.ROUND_HALF_EVEN,
  toExpNeg: -7,
  toExpPos: 309,
});

/** A double's shortest text is the text that it was read from, if that had no more digits than this. */
export const DOUBLE_DIGITS = 15;

const maxSafe = BigInt(Number.MAX_SAFE_INTEGER);

/** An integer in the form that `Json` gives it. */
export function fromBigInt(value: bigint): number | bigint {
  return value > maxSafe || value < -maxSafe ? value : Number(value);
}

export function toExact(value: Numeric | string): Exact {
  return new Exact(typeof value === "object" || typeof value === "bigint" ? numberText(value) : value);
}

/** The plainest form that holds the number. A whole number is written out, unless it is mostly zeros. */
export function fromExact(exact: Exact): Numeric {
  const digits = exact.toString();
  // No double's shortest text has more than 17 digits.
  if (exact.precision() > 17 && !exact.isInteger()) return { digits, mark: 0n };
  const double = Number(digits);
  if (exact.isInteger() && Math.abs(double) > Number.MAX_SAFE_INTEGER) {
    if (!Number.isFinite(double)) return { digits, mark: 0n };
    return exact.e >= limits.significantDigits && exact.equals(double) ? double : BigInt(digits);
  }
  return String(double) === digits ? double : { digits, mark: 0n };
}

export function isDecimalText(text: string): boolean {
  return /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?$/.test(text);
}

/** Reads the text of a decimal number. Null if it is past the limits. */
export function parseAnyNumber(text: string): Numeric | null {
  const double = Number(text);
  const size = Math.abs(double);
  if (size <= Number.MAX_SAFE_INTEGER) {
    const isShort = text.length <= DOUBLE_DIGITS && (size > 1e-300 || !/e/i.test(text));
    if (isShort || String(double) === text) return double;
  } else if (size < Infinity && !isTooLong(text) && /^[-+]?\d+$/.test(text)) return BigInt(text);
  if (Number.isNaN(double) || isTooLong(text)) return null;

  const exact = toExact(text);
  // The library takes what lies below its own range for 0.
  if (exact.isZero()) return /^[^e]*[1-9]/i.test(text) ? null : double;
  if (!(Math.abs(exact.e) <= limits.numberExponent)) return null;
  const number = size < Infinity && exact.equals(double) ? double : fromExact(exact);
  // It may be written out a little longer than it came, and must then be read again from a checkpoint.
  return isTooLong(numberText(number)) ? null : number;
}

function isTooLong(text: string): boolean {
  return text.length - Number(text[0] === "-") > limits.numberLength;
}

/** Reads text that may or may not be meant as a number. Past 1.8e308 it is null: "12e4567" is a code. */
export function parseNumber(text: string): Numeric | null {
  const value = parseAnyNumber(text);
  return value !== null && Number.isFinite(toDouble(value)) ? value : null;
}

/** A number as it is, or decimal text, which may have white space around it. Null for all else. */
export function asNumber(value: unknown): Numeric | null {
  if (typeof value !== "string") return isNumeric(value) ? value : null;
  const text = value.trim();
  return isDecimalText(text) ? parseNumber(text) : null;
}

/** The same text for equal numbers: 1e21 equals the integer with those digits. */
export function canonicalNumber(value: Numeric): string {
  return typeof value === "number" && Math.abs(value) >= 1e21 ? toExact(value).toFixed() : numberText(value);
}

/** Negative if `a` is the lower, zero if they are equal, and otherwise positive. */
export function compareNumbers(a: Numeric, b: Numeric): number {
  // Rounding to a double keeps the order, so only a tie needs the digits.
  const x = toDouble(a);
  const y = toDouble(b);
  if (x !== y) return x < y ? -1 : 1;
  return a === b ? 0 : toExact(a).comparedTo(toExact(b));
}
