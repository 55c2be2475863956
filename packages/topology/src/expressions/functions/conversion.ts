import { isNumeric } from "../../values/json/decimal.ts";
import { isJsonObject, type Json } from "../../values/json/json.ts";
import { asNumber, canonicalNumber, fromBigInt } from "../../values/json/numbers.ts";
import { canonicalJson, nestingOf, parseJson } from "../../values/json/text.ts";
import { limits } from "../../values/limits.ts";
import { bounded, toKey } from "../operators.ts";
import { type ExpressionFunction, isWhole, typeOf } from "./function.ts";

function toNumber(value: Json): Json {
  return typeof value === "boolean" ? Number(value) : asNumber(value);
}

function toInteger(value: Json, bits: Json = 64): Json {
  const text = isNumeric(value) ? canonicalNumber(value) : value;
  if (typeof text !== "string" || !/^[-+]?\d{1,100}$/.test(text.trim())) return null;
  const integer = BigInt(text);
  return isWhole(bits) && bits >= 1 && bits <= 64 && BigInt.asIntN(bits, integer) === integer
    ? fromBigInt(integer)
    : null;
}

const truths = new Map(Object.entries({ true: true, yes: true, 1: true, false: false, no: false, 0: false }));

function fromJsonText(text: Json): Json {
  if (typeof text !== "string" || nestingOf(text) > limits.expressionDepth) return null;
  try {
    return parseJson(text);
  } catch (error) {
    if (error instanceof SyntaxError) return null;
    throw error;
  }
}

export const conversionFunctions: ExpressionFunction[] = [
  {
    name: "number",
    params: ["value"],
    returns: "number",
    help: "Decimal text as a number; true is 1 and false is 0.",
    example: ['number("007")', 7],
    run: toNumber,
  },
  {
    name: "integer",
    params: ["value", "bits?"],
    returns: "number",
    help: "A whole number, or its digits as text, if it fits this many bits with its sign (at most and by default 64).",
    example: ['integer("007") + (integer(1.5) ?? 0)', 7],
    run: toInteger,
  },
  {
    name: "text",
    params: ["value"],
    returns: "text",
    help: "The value as text, as a key would have it. Null stays null.",
    example: ["text(1.5)", "1.5"],
    run: (value) => (value === null ? null : bounded(toKey(value) ?? "")),
  },
  {
    name: "boolean",
    params: ["value"],
    returns: "boolean",
    help: "True for true, yes and 1, false for false, no and 0, also as text in any case; otherwise null.",
    example: ['boolean("Yes")', true],
    run: (value) => truths.get(toKey(value)?.trim().toLowerCase() ?? "") ?? null,
  },
  {
    name: "parseJson",
    params: ["text"],
    returns: "any",
    help: "JSON text as a value.",
    example: ["parseJson('{\"a\": 1}').a", 1],
    run: fromJsonText,
  },
  {
    name: "toJson",
    params: ["value"],
    returns: "text",
    help: "The value as JSON text, with fields sorted by name.",
    example: ['toJson([1, "a"])', '[1,"a"]'],
    run: (value) => bounded(canonicalJson(value)),
  },
  {
    name: "typeOf",
    params: ["value"],
    returns: "text",
    help: "One of null, boolean, number, text, list and object.",
    example: ["typeOf(1)", "number"],
    run: typeOf,
  },
  {
    name: "keys",
    params: ["object"],
    returns: "list",
    help: "The names of an object's fields, sorted.",
    example: ['keys(parseJson(\'{"b": 1, "a": 2}\'))', ["a", "b"]],
    run: (value) => (isJsonObject(value) ? Object.keys(value).sort() : null),
  },
  {
    name: "coalesce",
    params: ["...values"],
    returns: "any",
    help: "The first value that isn't null.",
    example: ["coalesce(null, 2, 3)", 2],
    run: (...values) => values.find((value) => value !== null) ?? null,
  },
  {
    name: "invalid",
    params: ["reason", "value"],
    returns: "null",
    help: "Null. Unless the value is null too, the record is counted as a surprise with this reason.",
    example: ['5 > 3 ? invalid("The size is above 3", 5) : 5', null],
    // The watch does the counting.
    run: () => null,
  },
];
