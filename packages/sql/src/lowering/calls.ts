import type { JsonObject } from "@casement/topology";
import type { Column } from "../plan/expr.ts";
import type { Call } from "../plan/plan.ts";
import { whenTrue } from "../scalars/index.ts";
import { fieldValue, newField, type Stream, type Value, write } from "./stream.ts";

/** The option `aggregates` of a node, and the values that read its results. Their names are added to `fields`. */
export function lowerCalls(
  calls: Call[],
  input: Stream,
  fields: string[],
  canBeEmpty: boolean,
): { aggregates: JsonObject[]; values: Map<Column, Value> } {
  const aggregates: JsonObject[] = [];
  const values = new Map<Column, Value>();
  for (const call of calls) {
    const of = call.of && write(call.of, input);
    const where = call.where && { where: whenTrue(write(call.where, input)) };
    const as = newField(call.column.name, fields);
    const canSeeNothing = Boolean(canBeEmpty || of?.isNullable || where);
    const fn = call.fn === "sum" && canSeeNothing ? "sumOrNull" : call.fn;
    aggregates.push({ as, fn, ...(of && (fn !== "count" || of.isNullable) && { of: of.code }), ...where });
    const isNullable = !/count|Distinct/.test(fn) && (canSeeNothing || fn === "stddev");
    values.set(call.column, fieldValue([as], call.column.type, isNullable));
  }
  return { aggregates, values };
}
