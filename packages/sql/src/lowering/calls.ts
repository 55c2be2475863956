import type { JsonObject } from "@casement/topology";
import { type Column, integerType } from "../plan/expr.ts";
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
  const counts = new Map<string, string>();
  const written = calls.map((call) => {
    const of = call.of && write(call.of, input);
    const where = call.where && { where: whenTrue(write(call.where, input)) };
    const as = newField(call.column.name, fields);
    const counted = { ...(of?.isNullable && { of: of.code }), ...where };
    if (call.fn === "count") counts.set(JSON.stringify(counted), as);
    aggregates.push({
      as,
      fn: call.fn,
      ...(call.fn === "count" ? counted : { ...(of && { of: of.code }), ...where }),
    });
    return { ...call, as, counted };
  });
  for (const { column, fn, as, counted, location } of written) {
    const canSeeNothing = canBeEmpty || Object.keys(counted).length > 0;
    const isNullable = !/count|Distinct/.test(fn) && (canSeeNothing || fn === "stddev");
    const result = fieldValue([as], column.type, isNullable);
    values.set(column, result);
    if (fn !== "sum" || !canSeeNothing) continue;
    // Over nothing, the nodes' sum is 0 and SQL's is null.
    let name = counts.get(JSON.stringify(counted));
    if (name === undefined) {
      name = newField(`${as}_count`, fields);
      counts.set(JSON.stringify(counted), name);
      aggregates.push({ as: name, fn: "count", ...counted });
    }
    const count = fieldValue([name], integerType, false);
    const read = (at: string[]) => ({
      ...result.read(at),
      code: `${count.read(at).code} == 0 ? null : ${result.read(at).code}`,
    });
    values.set(column, { read, locations: [location] });
  }
  return { aggregates, values };
}
