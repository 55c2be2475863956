import { isDecimal } from "../../values/json/decimal.ts";
import type { Json } from "../../values/json/json.ts";

export type ValueType = "null" | "boolean" | "number" | "text" | "list" | "object";

export function typeOf(value: Json): ValueType {
  if (value === null) return "null";
  if (typeof value === "object" && !isDecimal(value)) return Array.isArray(value) ? "list" : "object";
  if (typeof value === "string") return "text";
  return typeof value === "boolean" ? "boolean" : "number";
}

export type Run = (...args: Json[]) => Json;

/**
 * An entry in the table of functions. No function throws: an argument of the wrong type gives null, or
 * false where the result is a boolean.
 */
export type ExpressionFunction = {
  name: string;
  /**
   * `name?` is optional, and `...name` repeats. An argument named `regex`, `pattern`, `zone` or `unit` must
   * be written out as text, so that it is checked and prepared once.
   */
  params: readonly string[];
  returns: ValueType | "any";
  help: string;
  /** An expression and its value. The docs show it, and a test runs it. */
  example: [string, Json];
} & ({ run: Run } | { prepare(written: WrittenArguments): Run } | { overItems: OverItems });

/** `apply` works out the call's lambda for one item. */
export type OverItems = (list: Json[], apply: (item: Json) => Json) => Json;

/** The second parameter of a function of items. */
export const conditionParam = "item => condition";
export const valueParam = "item => value";

export interface WrittenArguments {
  regex?: string;
  pattern?: string;
  zone?: string;
  unit?: string;
}

export function onText(apply: (text: string) => Json): Run {
  return (text) => (typeof text === "string" ? apply(text) : null);
}

export function isWhole(value: Json): value is number {
  return Number.isSafeInteger(value);
}
