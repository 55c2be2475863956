import { add, divide, multiply, negated, remainder, subtract } from "../values/json/arithmetic.ts";
import { isDecimal, isNumeric } from "../values/json/decimal.ts";
import { type Json, jsonEqual } from "../values/json/json.ts";
import { canonicalNumber, compareNumbers } from "../values/json/numbers.ts";
import { canonicalJson } from "../values/json/text.ts";
import { limits } from "../values/limits.ts";
import type { ArithmeticOperator, ComparisonOperator } from "./syntax/ast.ts";

export function finite(value: number): number | null {
  return Number.isFinite(value) ? value : null;
}

export function bounded(text: string): string | null {
  return text.length > limits.textLength ? null : text;
}

/**
 * Null for a value that would be too large or too deep to write out. Lists share their parts, so forty map
 * nodes that each set `a` to `[a, a]` take no memory, and would take a sink for ever.
 */
export function boundedValue(value: Json): Json {
  return roomAfter(value, limits.textLength, limits.valueDepth) < 0 ? null : value;
}

/** Roughly its length as JSON. Measuring stops just past the limit, which a value that is too deep also gets. */
export function sizeOf(value: Json): number {
  return limits.textLength - roomAfter(value, limits.textLength, limits.valueDepth);
}

function roomAfter(value: Json, room: number, depth: number): number {
  if (typeof value === "string") return room - value.length - 2;
  if (typeof value !== "object" || value === null) return room - 2;
  if (isDecimal(value)) return room - value.digits.length;
  if (depth === 0) return -1;
  let left = room - 2;
  if (Array.isArray(value)) {
    for (let at = 0; at < value.length && left >= 0; at++)
      left = roomAfter(value[at] as Json, left, depth - 1);
    return left;
  }
  for (const name in value) {
    left = roomAfter(value[name] as Json, left, depth - 1);
    if (left < 0) break;
  }
  return left;
}

/** Text stays, null is no key, and all else becomes its JSON text, with an object's fields sorted. */
export function toKey(value: Json): string | null {
  if (typeof value === "string" || value === null) return value;
  return isNumeric(value) ? canonicalNumber(value) : canonicalJson(value);
}

export const arithmeticOperators: Record<ArithmeticOperator, (a: Json, b: Json) => Json> = {
  "+": (a, b) => {
    if (typeof a === "string" && typeof b === "string") return bounded(a + b);
    return isNumeric(a) && isNumeric(b) ? add(a, b) : null;
  },
  "-": (a, b) => (isNumeric(a) && isNumeric(b) ? subtract(a, b) : null),
  "*": (a, b) => (isNumeric(a) && isNumeric(b) ? multiply(a, b) : null),
  "/": (a, b) => (isNumeric(a) && isNumeric(b) ? divide(a, b) : null),
  "%": (a, b) => (isNumeric(a) && isNumeric(b) ? remainder(a, b) : null),
};

/** Below, at or above zero. NaN, for which every comparison is false, unless both are numbers or both are text. */
export function order(a: Json, b: Json): number {
  if (typeof a === "number" && typeof b === "number") return a - b;
  if (typeof a === "string" && typeof b === "string") return a < b ? -1 : Number(a !== b);
  return isNumeric(a) && isNumeric(b) ? compareNumbers(a, b) : Number.NaN;
}

export const comparisonOperators: Record<ComparisonOperator, (a: Json, b: Json) => boolean> = {
  "==": jsonEqual,
  "!=": (a, b) => !jsonEqual(a, b),
  "<": (a, b) => order(a, b) < 0,
  "<=": (a, b) => order(a, b) <= 0,
  ">": (a, b) => order(a, b) > 0,
  ">=": (a, b) => order(a, b) >= 0,
};

export function isIn(item: Json, list: Json): boolean {
  return Array.isArray(list) && list.some((candidate) => jsonEqual(item, candidate));
}

export function negate(value: Json): Json {
  return isNumeric(value) ? negated(value) : null;
}
