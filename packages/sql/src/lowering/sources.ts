import { type JsonObject, nodeDefinitions, type Option, quote } from "@casement/topology";
import { Refusal } from "../model/refusal.ts";
import type { SqlType } from "../model/types.ts";
import type { Column } from "../plan/expr.ts";
import type { DeclaredColumn, DeclaredTable, Scan, Tap } from "../plan/plan.ts";
import { coerce, infix, quoteField, readColumn } from "../scalars/index.ts";
import { type Context, through } from "./context.ts";
import { readOptions } from "./options.ts";
import { fieldValue, keyCode, type Stream, type Value, valueAt, withNullability } from "./stream.ts";

const rowOptions = nodeDefinitions.latest.options.filter(({ name }) =>
  ["deleteWhen", "by", "expireAfter"].includes(name),
);

/** The type that a source converts a column to. */
const sourceTypes: Partial<Record<SqlType["name"], string>> = {
  text: "text",
  integer: "integer",
  numeric: "number",
  double: "number",
  interval: "number",
  boolean: "boolean",
  timestamp: "timestamp",
  date: "date",
};

function optionsOf(table: DeclaredTable) {
  const own = nodeDefinitions.source.options.filter(({ name }: Option) => name !== "columns");
  const { config, optionLocations } = readOptions(table, [
    ...own,
    ...(table.primaryKey.length > 0 ? rowOptions : []),
  ]);
  const isOfRows = ([name]: [string, unknown]) => rowOptions.some((option) => option.name === name);
  const entries = Object.entries(config);
  const source: JsonObject = Object.fromEntries(entries.filter((entry) => !isOfRows(entry)));
  return { source, rows: Object.fromEntries(entries.filter(isOfRows)), optionLocations };
}

/** The source converts a column, but neither rounds it nor looks into an array. NOT NULL is not relied on, as nothing enforces it. */
function columnValue({ field, type }: DeclaredColumn, isTime: boolean): Value {
  const plain = fieldValue([field], type, !isTime);
  const isRounded = (type.name === "numeric" || type.name === "timestamp") && type.precision !== undefined;
  const read = (at: string[]) => {
    const { code } = plain.read(at);
    if (!isRounded) return readColumn(code, type);
    return coerce({ code, type: { name: type.name }, isNullable: true }, type, 0, "assignment");
  };
  return type.name === "array" || (isRounded && !isTime) ? { read } : plain;
}

function keyOf({ primaryKey }: DeclaredTable, stream: Pick<Stream, "values">): string {
  return keyCode(primaryKey.map((column) => valueAt(stream, column).read([])));
}

/** What the table's source gives: events, or rows if its connector knows of deletes by itself. */
function sourceOf(table: DeclaredTable, context: Context): Stream {
  const known = context.sources.get(table);
  if (known) return known;
  const { name, location, time, primaryKey, graceMs } = table;
  const { source: config, rows, optionLocations } = optionsOf(table);
  if (config.connector === undefined) {
    const remedy = "Add WITH (connector = 'file', path = '…'), or another connector.";
    throw new Refusal(location, `${quote(name)} is read, and doesn't say where its rows come from.`, remedy);
  }
  const expressions = `${config.key ?? ""} ${rows.deleteWhen ?? ""}`;
  const columns = table.columns.filter(
    (column) =>
      context.needed.has(column) ||
      column === time ||
      primaryKey.includes(column) ||
      expressions.includes(column.field),
  );
  const values = new Map<Column, Value>(
    columns.map((column) => [column, columnValue(column, column === time)]),
  );
  const kind = nodeDefinitions.source.kinds.gives(config, () => "events");
  const hasOwnKey = kind === "table" && !config.envelope;
  if (kind === "table" && Object.keys(rows).length > 0)
    throw new Refusal(
      location,
      `The connector of ${quote(name)} keeps its rows by itself.`,
      `Leave out ${Object.keys(rows).join(" and ")}.`,
    );
  if (primaryKey.length > 0 && config.key !== undefined)
    throw new Refusal(
      optionLocations.get("key") ?? location,
      "The primary key is the table's key.",
      "Leave this option out.",
    );
  if (primaryKey.length > 0 && !hasOwnKey) {
    const key = keyOf(table, { values });
    // A tombstone has no columns, and only its Kafka key says which row it deletes.
    config.key = config.connector === "kafka" && kind === "events" ? infix(key, "??", "$key") : key;
  }
  if (time && !hasOwnKey) config.time = quoteField(time.field);
  if (columns.length > 0)
    config.columns = columns.map(({ field, type }) => ({
      name: field,
      type: sourceTypes[type.name] ?? "json",
    }));
  const node = context.sketch.add({
    type: "source",
    name,
    isNamed: true,
    config,
    inputs: [],
    locations: [location],
    optionLocations,
  });
  const isTimed = kind === "events" && time?.type.name === "timestamp";
  const stream: Stream = {
    outlets: [node],
    kind,
    name,
    values,
    fields: columns.map(({ field }) => field),
    isBare: false,
    time: isTimed ? { value: valueAt({ values }, time), graceMs, isHeld: false } : undefined,
    isKeyed: !hasOwnKey,
    tables: new Set([table]),
    pace: config.connector === "file" && !time && !config.follow && kind === "events" ? "static" : "live",
  };
  context.sources.set(table, stream);
  return stream;
}

export function lowerScan({ table }: Scan, context: Context): Stream {
  const { name, primaryKey, location } = table;
  const source = sourceOf(table, context);
  if (primaryKey.length === 0) return source;
  const values = new Map(source.values);
  for (const column of primaryKey) values.set(column, withNullability(valueAt(source, column), false));
  const unique = primaryKey.map((column) => valueAt({ values }, column));
  const rows: Stream = { ...source, kind: "table", values, unique, time: undefined };
  if (source.kind === "table") return rows;
  return through(
    rows,
    { type: "latest", name: `${name}_rows`, config: optionsOf(table).rows, locations: [location] },
    context,
  );
}

/** The updates of a table as events under its primary key, where a delete is a null value. */
export function historyOf(table: DeclaredTable, context: Context): Stream {
  const source = sourceOf(table, context);
  const { deleteWhen } = optionsOf(table).rows;
  if (deleteWhen === undefined) return source;
  const config = { value: `(${deleteWhen}) ? null : $value` };
  return through(
    source,
    { type: "map", name: `${table.name}_versions`, config, locations: [table.location] },
    context,
  );
}

export function lowerTap({ name, node, port, kind, columns, time }: Tap, context: Context): Stream {
  const values = new Map<Column, Value>();
  const stamp = time?.isStamp ? columns.find((column) => column === time.column) : undefined;
  for (const column of columns) {
    const plain = fieldValue([column.field], column.type, column !== time?.column);
    // No source has converted it, so it may be date text or a number.
    const read = (at: string[]) => ({ ...plain.read(at), code: `parseTime(${plain.read(at).code})` });
    const isTime = column.type.name === "timestamp" || column.type.name === "date";
    values.set(column, isTime && column !== stamp ? { read } : plain);
  }
  const stream: Stream = {
    outlets: [{ id: node, port }],
    kind,
    name,
    values,
    fields: columns.map(({ field }) => field),
    isBare: false,
    time: time && { value: valueAt({ values }, time.column), graceMs: time.graceMs, isHeld: time.isHeld },
    tables: new Set([node]),
    pace: "mixed",
  };
  if (!stamp || !context.needed.has(stamp)) return stream;
  // Only in a field does the timestamp last through a join.
  const config = { set: { [stamp.field]: "$time" } };
  // A name that needs quotes is spelt otherwise in expressions, so it can't be looked for there.
  const onlyAdds = quoteField(stamp.field) === stamp.field ? stamp.field : undefined;
  return through(stream, { type: "map", name: `${name}_timed`, config, locations: [], onlyAdds }, context);
}
