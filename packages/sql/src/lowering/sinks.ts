import { nodeDefinitions, quote } from "@casement/topology";
import { substitute } from "../plan/expr.ts";
import type { Field, Output, Relation } from "../plan/plan.ts";
import { quoteField, showValue } from "../scalars/index.ts";
import { type Context, inputsFrom, through } from "./context.ts";
import { readOptions } from "./options.ts";
import { keyCode, objectCode, plainValue, type Stream, valueFrom, write } from "./stream.ts";

function rowCode(fields: Field[], stream: Stream): [string, string][] {
  return fields.map(({ name, value }) => [name, showValue(write(value, stream))]);
}

/** The records as the sink writes them, through a map unless they are just that. */
function shown(stream: Stream, fields: Field[], name: string, context: Context): Stream {
  const row = rowCode(fields, stream);
  const isShown = ([field, code]: [string, string], index: number) =>
    field === stream.fields[index] && code === quoteField(field);
  if (stream.isBare && row.length === stream.fields.length && row.every(isShown)) return stream;
  const locations = fields.flatMap(({ value }) => [
    value.location,
    ...(valueFrom(value, stream).locations ?? []),
  ]);
  return through(
    stream,
    { type: "map", name: `${name}_columns`, config: { value: objectCode(row) }, locations },
    context,
  );
}

/** The queries of a UNION ALL that a result is made of. Each can have the last map as its only one. */
function branchesOf({ plan, fields }: Relation, context: Context): Relation[] {
  if (context.isShared(plan)) return [{ plan, fields }];
  if (plan.op === "union")
    return plan.inputs.flatMap((input) => branchesOf({ plan: input, fields }, context));
  if (plan.op !== "project" || ![...plan.values.values()].every(({ column }) => column))
    return [{ plan, fields }];
  const inner = fields.map(({ name, value }) => ({ name, value: substitute(value, plan.values) }));
  const branches = branchesOf({ plan: plan.input, fields: inner }, context);
  return branches.length > 1 ? branches : [{ plan, fields }];
}

function appended(output: Output, context: Context): Pick<Stream, "outlets" | "kind"> {
  const branches = branchesOf(output, context).map(({ plan, fields }) => ({
    stream: context.lower(plan),
    fields,
  }));
  if (branches.length === 1 || branches.some(({ stream }) => stream.kind === "table"))
    return shown(context.lower(output.plan), output.fields, output.name, context);
  const mapped = branches.map(({ stream, fields }) =>
    shown({ ...stream, isBare: false }, fields, stream.name, context),
  );
  return { kind: "events", outlets: mapped.flatMap(({ outlets }) => outlets) };
}

/** A table under the sink's primary key. */
function upserted(output: Output, keyFields: Field[], context: Context): Stream {
  const { name, fields, locations } = output;
  const stream = context.lower(output.plan);
  const isOwnKey =
    stream.unique?.length === keyFields.length &&
    keyFields.every(({ value }, index) => plainValue(value, stream) === stream.unique?.[index]);
  if (stream.kind === "table" && stream.isKeyed && isOwnKey) return shown(stream, fields, name, context);
  if (stream.kind === "events") {
    const key = keyCode(
      keyFields.map((field) => ({ ...write(field.value, stream), code: quoteField(field.name) })),
    );
    return through(
      shown(stream, fields, name, context),
      { type: "latest", name: `${name}_rows`, config: { key }, locations },
      context,
    );
  }
  // A row's key can't be changed, so each goes into a group of its own.
  const groupBy = keyCode(
    keyFields.map(({ value }) => ({ ...write(value, stream), code: showValue(write(value, stream)) })),
  );
  const aggregates = [{ as: "row", fn: "maxBy", of: objectCode(rowCode(fields, stream)), by: "0" }];
  const keyed = through(
    stream,
    { type: "aggregate", name: `${name}_keyed`, config: { groupBy, aggregates }, locations },
    context,
  );
  return through(
    keyed,
    { type: "map", name: `${name}_columns`, config: { value: "row" }, locations },
    context,
  );
}

export function lowerOutput(output: Output, context: Context): void {
  const { name, into, fields, locations } = output;
  const keyFields = into?.primaryKey.flatMap((column) => fields[into.columns.indexOf(column)] ?? []) ?? [];
  const stream = keyFields.length > 0 ? upserted(output, keyFields, context) : appended(output, context);
  const { config = {}, optionLocations } = into ? readOptions(into, nodeDefinitions.sink.options) : {};
  if (stream.kind === "table" && keyFields.length === 0 && (config.connector ?? "table") !== "table") {
    const message = `These rows can change, so ${quote(name)} gets updates and deletes, under keys that the nodes choose.`;
    context.remark(locations.at(-1) ?? 0, message, "Give it a PRIMARY KEY.");
  }
  context.sketch.add({
    type: "sink",
    name,
    isNamed: true,
    config: { connector: "table", ...config },
    inputs: inputsFrom(stream),
    locations,
    optionLocations,
  });
}
