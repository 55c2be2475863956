import { Decimal as Library } from "decimal.js";
import { limits } from "../limits.ts";
import { type Numeric, toDouble } from "./decimal.ts";
import { type Exact, fromExact, toExact } from "./numbers.ts";
import { shortProduct, shortQuotient, shortRemainder, shortRounded, shortSum } from "./short-decimals.ts";

/** The result of a calculation: rounded half to even to 34 digits, and null past 1.8e308. */
export function toResult(exact: Exact): Numeric | null {
  const rounded = exact.toSignificantDigits(limits.significantDigits);
  if (!rounded.isFinite()) return null;
  if (rounded.e < -limits.numberExponent) return 0;
  const result = fromExact(rounded);
  return rounded.e < 308 || Number.isFinite(toDouble(result)) ? result : null;
}

export function add(a: Numeric, b: Numeric): Numeric | null {
  const sum = typeof a === "number" && typeof b === "number" ? shortSum(a, b) : Number.NaN;
  return Number.isNaN(sum) ? toResult(toExact(a).plus(toExact(b))) : sum;
}

export function subtract(a: Numeric, b: Numeric): Numeric | null {
  return add(a, negated(b));
}

export function multiply(a: Numeric, b: Numeric): Numeric | null {
  const product = typeof a === "number" && typeof b === "number" ? shortProduct(a, b) : Number.NaN;
  return Number.isNaN(product) ? toResult(toExact(a).times(toExact(b))) : product;
}

/** It has the sign of `a`. */
export function remainder(a: Numeric, b: Numeric): Numeric | null {
  if (b === 0) return null;
  const rest = typeof a === "number" && typeof b === "number" ? shortRemainder(a, b) : Number.NaN;
  return Number.isNaN(rest) ? toResult(toExact(a).modulo(toExact(b))) : rest;
}

export function divide(a: Numeric, b: Numeric): number | null {
  const x = toDouble(a);
  const y = toDouble(b);
  const nearest = shortQuotient(x, y);
  const quotient = Number.isNaN(nearest) ? x / y : nearest;
  return Number.isFinite(quotient) && Number.isFinite(y) ? quotient : null;
}

/** The quotient without its fraction, which is exact however long the numbers are. */
export function wholeQuotient(a: Numeric, b: Numeric): Numeric | null {
  if (b === 0) return null;
  if (typeof a === "number" && typeof b === "number" && Number.isSafeInteger(a) && Number.isSafeInteger(b))
    return (a - (a % b)) / b + 0;
  return toResult(toExact(a).dividedToIntegerBy(toExact(b)));
}

export function negated(value: Numeric): Numeric {
  if (typeof value === "number") return 0 - value;
  return typeof value === "bigint" ? -value : fromExact(toExact(value).negated());
}

export function floor(value: Numeric): Numeric {
  if (typeof value === "object") return fromExact(toExact(value).floor());
  return typeof value === "number" ? Math.floor(value) : value;
}

export function ceil(value: Numeric): Numeric {
  return negated(floor(negated(value)));
}

const powersOfTen = Array.from({ length: 16 }, (_, places) => Number(`1e${places}`));

/** Rounds to this many decimal places. A half goes away from zero. */
export function round(value: Numeric, places: number): Numeric {
  if (typeof value === "bigint" || Number.isInteger(value)) return value;
  const scale = powersOfTen[places];
  const rounded = typeof value === "number" && scale ? shortRounded(value, scale) : Number.NaN;
  if (!Number.isNaN(rounded)) return rounded;
  return fromExact(toExact(value).toDecimalPlaces(places, Library.ROUND_HALF_UP));
}
