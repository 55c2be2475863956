import { type FieldScope, shapeOfText } from "../expressions/shapes/expression-shape.ts";
import type { FieldInfo } from "../expressions/shapes/shape.ts";
import type { Expression } from "../expressions/syntax/ast.ts";
import { checkDistinct } from "../options/names.ts";
import type { Option } from "../options/option.ts";
import type { OptionValues } from "../options/values.ts";
import { textOf } from "../options/words.ts";
import type { Report } from "../problems/problem.ts";
import { isJsonObject, type Json, type JsonObject } from "../values/json/json.ts";

/** What the option `groupBy` says. At most one of the two is set, and with neither the record's key is the group. */
export interface Grouping {
  groupBy: Expression | null;
  /** Named groups. They become fields of the result, and null is a group like any other. */
  groupFields: { name: string; value: Expression }[] | null;
}

export function groupByOption(help: string): Option {
  return {
    name: "groupBy",
    label: "Group by",
    help,
    control: "expression",
    orNames: true,
    placeholder: "The record's key",
  };
}

/** `reserved` are the fields that the node's results have anyway. */
export function readGrouping(values: OptionValues, report: Report, reserved: readonly string[]): Grouping {
  if (!isJsonObject(values.raw("groupBy"))) {
    return { groupBy: values.optional("groupBy", values.expression), groupFields: null };
  }
  const groupFields = values.assignments("groupBy");
  const names = groupFields.map(({ name }) => name);
  checkDistinct(names, reserved, (index) => `groupBy.${names[index]}`, report);
  return { groupBy: null, groupFields };
}

export function groupNames({ groupFields }: Grouping): string[] {
  return groupFields?.map(({ name }) => name) ?? [];
}

export function groupingExpressions({ groupBy, groupFields }: Grouping): (Expression | null)[] {
  return groupFields?.map(({ value }) => value) ?? [groupBy];
}

/**
 * Null's key is `[null]`, which the text `[null]` and a list of one null would have too. So those take the list of
 * themselves, and so in turn does whatever would have that key.
 */
export function isKeyedAsList(value: Json): boolean {
  if (typeof value !== "string") {
    let inner: Json = value;
    while (Array.isArray(inner) && inner.length === 1) inner = inner[0] as Json;
    return inner === null;
  }
  if (value[0] !== "[") return false;
  let key = "[null]";
  while (key.length < value.length) key = JSON.stringify([key]);
  return key === value;
}

/** What a named group's key is the text of: "all" for no names, the value of one unless `isKeyedAsList`, or else the list. */
export function groupKeyValue(values: Json[]): Json {
  if (values.length === 0) return "all";
  return values.length === 1 && !isKeyedAsList(values[0] ?? null) ? (values[0] as Json) : values;
}

/** For `KeyedInput.key`. For named groups it reads what they read, but is not what the engine works out. */
export function groupKeyExpression({ groupBy, groupFields }: Grouping): Expression | null {
  if (groupFields === null) return groupBy;
  const parts = groupFields.map(({ value }) => value);
  const text = `[${parts.map((part) => part.text).join(", ")}]`;
  const ast = { kind: "list" as const, items: parts.map((part) => part.ast), from: 0, to: text.length };
  return { text, ast, ignoreCase: parts.some((part) => part.ignoreCase) };
}

/** For `StateRules.identity`. The names are left out, so that a renamed group keeps its state. */
export function groupingIdentity({ groupBy, groupFields }: Grouping): unknown {
  return groupFields === null ? groupBy : { named: groupFields.map(({ value }) => value) };
}

/** The fields that the named groups of a config give, which may be half filled in. */
export function inferGroups({ groupBy }: JsonObject, scope: FieldScope): FieldInfo[] {
  const named = Object.entries(isJsonObject(groupBy) ? groupBy : {});
  return named.flatMap(([name, text]) => (name === "" ? [] : { ...shapeOfText(text, scope), name }));
}

/** " by user", " by region, day", " over all", or nothing for the record's key. */
export function summarizeGrouping(config: JsonObject): string {
  if (!isJsonObject(config.groupBy)) {
    const text = textOf(config, "groupBy", "");
    return text && ` by ${text}`;
  }
  const names = Object.keys(config.groupBy).map((name) => name.trim() || "…");
  return names.length === 0 ? " over all" : ` by ${names.join(", ")}`;
}
