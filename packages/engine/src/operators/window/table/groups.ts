import { groupKeyValue, isKeyedAsList, type Json, parseJson, type WindowPlan } from "@casement/topology";
import type { ExpressionCompiler } from "../../../expressions/compiler.ts";
import type { KeyReader } from "../../../expressions/reader.ts";
import { type CompactKey, keyFromValue } from "../../../records/keys.ts";
import type { WindowRows } from "./rows.ts";

/** Null where the record's own key is the group. */
export function compileGroup(
  node: WindowPlan,
  compile: ExpressionCompiler,
  rows: WindowRows,
): KeyReader | null {
  if (node.groupFields === null) return node.groupBy && compile.key(node.groupBy);
  const readers = node.groupFields.map(({ value }) => compile.keyValue(value));
  return (record) => {
    const values = readers.map((read) => read(record));
    rows.groupIsText = values.length === 1 && typeof values[0] === "string";
    return keyFromValue(groupKeyValue(values));
  };
}

/** The values of a named group, from its key. */
export function groupValues(names: number, key: CompactKey, isText: boolean): Json[] {
  if (names === 0) return [];
  if (isText)
    return key !== "[null]" && isKeyedAsList(String(key))
      ? (parseJson(String(key)) as Json[])
      : [String(key)];
  const value = typeof key === "number" ? key : parseJson(key);
  return names > 1 || isKeyedAsList(value) ? (value as Json[]) : [value];
}
