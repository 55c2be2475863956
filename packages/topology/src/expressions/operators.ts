import { fromBigInt, isNumeric, type Json, jsonEqual } from "../json/json.ts";
import { canonicalJson } from "../json/text.ts";
import { limits } from "../limits.ts";
import type { ArithmeticOperator, ComparisonOperator } from "./ast.ts";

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

function roomAfter(value: Json, room: number, depth: number): number {
  if (typeof value === "string") return room - value.length - 2;
  if (typeof value !== "object" || value === null) return room - 2;
  if (depth === 0) return -1;
  let left = room - 2;
  for (const part of Array.isArray(value) ? value : Object.values(value)) {
    left = roomAfter(part, left, depth - 1);
    if (left < 0) break;
  }
  return left;
}

/** Text stays, null is no key, and all else becomes its JSON text, with an object's fields sorted. */
export function toKey(value: Json): string | null {
  if (typeof value === "string" || value === null) return value;
  return typeof value === "object" ? canonicalJson(value) : String(value);
}

const isExact = (value: number | bigint) => typeof value === "bigint" || Number.isSafeInteger(value);

/** The rare path, with an operand that is not a double. Two integers give an exact integer. */
function mixed(
  a: Json,
  b: Json,
  exactly: ((a: bigint, b: bigint) => bigint) | null,
  roughly: (a: number, b: number) => number,
): Json {
  if (!isNumeric(a) || !isNumeric(b)) return null;
  if (!exactly || !isExact(a) || !isExact(b)) return finite(roughly(Number(a), Number(b)));
  const result = exactly(BigInt(a), BigInt(b));
  return Number.isFinite(Number(result)) ? fromBigInt(result) : null;
}

function arithmetic(
  roughly: (a: number, b: number) => number,
  exactly: ((a: bigint, b: bigint) => bigint) | null,
): (a: Json, b: Json) => Json {
  return (a, b) =>
    typeof a === "number" && typeof b === "number" ? finite(roughly(a, b)) : mixed(a, b, exactly, roughly);
}

const add = arithmetic(
  (a, b) => a + b,
  (a, b) => a + b,
);
const remainder = arithmetic(
  (a, b) => a % b,
  (a, b) => a % b,
);

export const arithmeticOperators: Record<ArithmeticOperator, (a: Json, b: Json) => Json> = {
  "+": (a, b) => (typeof a === "string" && typeof b === "string" ? bounded(a + b) : add(a, b)),
  "-": arithmetic(
    (a, b) => a - b,
    (a, b) => a - b,
  ),
  "*": arithmetic(
    (a, b) => a * b,
    (a, b) => a * b,
  ),
  "/": arithmetic((a, b) => a / b, null),
  "%": (a, b) => (b === 0 ? null : remainder(a, b)),
};

type Ordered = number | bigint | string;

function ordered(a: Json, b: Json): boolean {
  return typeof a === "string" ? typeof b === "string" : isNumeric(a) && isNumeric(b);
}

export const comparisonOperators: Record<ComparisonOperator, (a: Json, b: Json) => boolean> = {
  "==": jsonEqual,
  "!=": (a, b) => !jsonEqual(a, b),
  "<": (a, b) => ordered(a, b) && (a as Ordered) < (b as Ordered),
  "<=": (a, b) => ordered(a, b) && (a as Ordered) <= (b as Ordered),
  ">": (a, b) => ordered(a, b) && (a as Ordered) > (b as Ordered),
  ">=": (a, b) => ordered(a, b) && (a as Ordered) >= (b as Ordered),
};

export function isIn(item: Json, list: Json): boolean {
  return Array.isArray(list) && list.some((candidate) => jsonEqual(item, candidate));
}

export function negate(value: Json): Json {
  if (typeof value === "number") return 0 - value;
  return typeof value === "bigint" ? -value : null;
}
