import type { JsonObject } from "@casement/topology";
import { type Expr, integerType, orient } from "../plan/expr.ts";
import type { Filter, Flatten, Project, Union } from "../plan/plan.ts";
import { columnsOf } from "../plan/walk.ts";
import { asTable, type Context, inputsFrom, materialise, through } from "./context.ts";
import {
  combined,
  conditionCode,
  fieldValue,
  newField,
  objectCode,
  plainValue,
  reader,
  remapped,
  type Stream,
  valueAt,
  valueFrom,
  withNullability,
  write,
} from "./stream.ts";

/** Longer code is worked out once by a map, and not again in each node that reads it. */
const MAX_INLINED_CODE = 400;

export function lowerFilter({ input, conditions }: Filter, context: Context): Stream {
  return filter(context.lower(input), conditions, context);
}

export function filter(stream: Stream, conditions: Expr[], context: Context): Stream {
  if (conditions.length === 0) return stream;
  const config = { where: conditionCode(conditions, reader(stream)) };
  const locations = conditions.map(({ location }) => location);
  const kept = through(
    stream,
    { type: "filter", name: `${stream.name}_filtered`, config, locations },
    context,
  );
  const fixed = conditions.flatMap((condition) => {
    const sides = orient(
      condition,
      (side) => side.column !== undefined,
      (side) => side.uses.size === 0,
    );
    return sides?.operator === "=" ? plainValue(sides.left, stream) : [];
  });
  if (kept.unique?.some((value) => fixed.includes(value)))
    Object.assign(kept, { unique: kept.unique.filter((value) => !fixed.includes(value)), isKeyed: false });
  // What a comparison has let pass isn't null, which spares the nodes behind it their checks.
  const compared = conditions.flatMap(({ comparison }) =>
    comparison && comparison.operator !== "same"
      ? [comparison.left, comparison.right].map((side) => plainValue(side, stream))
      : [],
  );
  return remapped(kept, (value) => (compared.includes(value) ? withNullability(value, false) : value));
}

export function projected({ values }: Project, input: Stream, { needed }: Context): Stream {
  const kept = [...values].filter(([column]) => needed.has(column));
  return { ...input, values: new Map(kept.map(([column, value]) => [column, valueFrom(value, input)])) };
}

export function lowerProject(project: Project, context: Context): Stream {
  const before = context.sketch.nodes.length;
  let stream = projected(project, context.lower(project.input), context);
  const computed = [...stream.values.values()].filter(({ locations }) => locations);
  const isLong = computed.some((value) => value.read([]).code.length > MAX_INLINED_CODE);
  if (isLong || (computed.length > 0 && context.isShared(project))) stream = materialise(stream, context);
  const { name, location, hasOuterFilter } = project;
  if (name === undefined) return stream;
  const [outlet, other] = stream.outlets;
  const last =
    hasOuterFilter && outlet && "type" in outlet && outlet.type === "filter"
      ? outlet.inputs[0]?.from
      : outlet;
  if (last && "type" in last) {
    last.locations.push(location);
    const isOwn = !other && !last.isNamed && context.sketch.nodes.indexOf(last) >= before;
    if (isOwn && name !== stream.name) Object.assign(last, { name, isNamed: true });
  }
  return { ...stream, name };
}

export function lowerFlatten(
  { input, of, item, place, keepsEmpty, location }: Flatten,
  context: Context,
): Stream {
  const stream = context.lower(input);
  const [fields, values] = [[...stream.fields], new Map(stream.values)];
  const config: JsonObject = { of: write(of, stream).code };
  config.as = newField(item.name, fields);
  values.set(item, fieldValue([config.as], item.type, true));
  if (context.needed.has(place)) {
    config.indexAs = newField("index", fields);
    const index = fieldValue([config.indexAs], integerType, keepsEmpty);
    values.set(place, {
      read: (at) => ({ ...index.read(at), code: `${index.read(at).code} + 1` }),
      locations: [location],
    });
  }
  if (keepsEmpty) config.keepEmpty = true;
  const name = `${stream.name}_unnested`;
  return {
    ...through(stream, { type: "flatten", name, config, locations: [location] }, context),
    fields,
    values,
    unique: undefined,
  };
}

export function lowerUnion(union: Union, context: Context): Stream {
  const { location } = union;
  const fields: string[] = [];
  const columns = columnsOf(union).flatMap((column) =>
    context.needed.has(column) ? { column, field: newField(column.name, fields) } : [],
  );
  const inputs = union.inputs.map(context.lower);
  const seen = new Set<unknown>();
  const branches = inputs.map((input): Stream => {
    const isInPlace = columns.every(({ column, field }) => String(valueAt(input, column).path) === field);
    // Two edges between the same two ports would be one.
    const isRepeated = input.kind === "events" && input.outlets.some((outlet) => seen.has(outlet));
    for (const outlet of input.outlets) seen.add(outlet);
    if (isInPlace && !isRepeated) return input;
    const config = {
      value: objectCode(columns.map(({ column, field }) => [field, valueAt(input, column).read([]).code])),
    };
    const mapped = through(
      input,
      { type: "map", name: `${input.name}_columns`, config, locations: [location] },
      context,
    );
    return { ...mapped, fields, isBare: true };
  });
  const values = new Map(
    columns.map(({ column, field }) => {
      const isNullable = inputs.some((input) => valueAt(input, column).read([]).isNullable);
      return [column, fieldValue([field], column.type, isNullable)];
    }),
  );
  const isBare = branches.every((branch) => branch.isBare && String(branch.fields) === String(fields));
  const shape = { name: inputs[0]?.name ?? "union", values, fields, isBare, ...combined(inputs) };
  if (branches.some(({ kind }) => kind === "table")) {
    const { outlets } = branches
      .map((branch): Pick<Stream, "outlets"> => asTable(branch, location, context))
      .reduce((left, right) => {
        const sides = [...inputsFrom(left, "left"), ...inputsFrom(right, "right")];
        return {
          outlets: [
            context.sketch.add({
              type: "union",
              name: `${shape.name}_union`,
              config: {},
              inputs: sides,
              locations: [location],
            }),
          ],
        };
      });
    return { ...shape, outlets, kind: "table" };
  }
  const timed = columns.find(({ column }) =>
    inputs.every((input) => input.time?.value === valueAt(input, column) && !input.time.isHeld),
  );
  const graces = inputs.map(({ time }) => time?.graceMs ?? null);
  const graceMs = graces.every((grace) => grace !== null) ? Math.max(...graces) : null;
  const time = timed && { value: valueAt({ values }, timed.column), graceMs, isHeld: false };
  return { ...shape, outlets: branches.flatMap(({ outlets }) => outlets), kind: "events", time };
}
