import type { StreamKind } from "@casement/topology";
import type { Scalar, SqlType } from "../model/types.ts";
import type { Column, Expr, Read } from "../plan/expr.ts";
import type { DeclaredTable } from "../plan/plan.ts";
import { allOf, anyOf, choose, infix, list, quoteField, quoteText, whenTrue } from "../scalars/index.ts";
import type { Outlet } from "./sketch.ts";

/** How a record gives a column. Columns that are copies of each other share one. */
export interface Value {
  /** `at` is where the record lies, such as ["left"] in a join's result. */
  read(at: string[]): Scalar;
  /** Set if it is just a field. */
  path?: string[];
  /** Set if it is worked out: the expressions that do so. */
  locations?: number[];
}

export interface EventTime {
  /** Equals the records' timestamp. */
  value: Value;
  /** How far out of order they may be, or null for no promise. */
  graceMs: number | null;
  /** A node in front holds records until its own clock moves, so they may lag any other stream by any time. */
  isHeld: boolean;
}

/** What a plan has become. Its columns are worked out only where a node reads them, so a projection needs no map. */
export interface Stream {
  /** Several, for a union of events. */
  outlets: Outlet[];
  kind: StreamKind;
  /** Of the nearest table or view, for the ids of the nodes behind it. */
  name: string;
  values: Map<Column, Value>;
  /** The fields of a record that values read. With `isBare`, it has no others. */
  fields: string[];
  isBare: boolean;
  time?: EventTime;
  /** No two rows agree in all of these. */
  unique?: Value[];
  /** Those are the row's key too. */
  isKeyed?: boolean;
  /** The key is a named group's, in which a text or list such as `[null]` makes way for null. */
  hasGroupKey?: boolean;
  tables: Set<DeclaredTable | string>;
  /** "static" if all of it comes from files without time, which can be read to their end before any event. */
  pace: "static" | "live" | "mixed";
}

export function fieldValue(path: string[], type: SqlType, isNullable: boolean): Value {
  return { path, read: (at) => ({ code: quoteField(...at, ...path), type, isNullable }) };
}

export function withNullability(value: Value, isNullable: boolean): Value {
  return { ...value, read: (at) => ({ ...value.read(at), isNullable }) };
}

export function valueAt({ values }: Pick<Stream, "values">, column: Column): Value {
  const value = values.get(column);
  if (!value) throw new Error(`The plan has lost the column ${column.name}.`);
  return value;
}

export function reader(stream: Pick<Stream, "values">, at: string[] = []): Read {
  return (column) => valueAt(stream, column).read(at);
}

export function write(expr: Expr, stream: Stream): Scalar {
  return expr.write(reader(stream));
}

/** The stream's own value, if the expression is just a column. */
export function plainValue({ column }: Expr, { values }: Stream): Value | undefined {
  return column && values.get(column);
}

export function valueFrom(expr: Expr, stream: Stream): Value {
  const inner = [...expr.uses].flatMap((column) => valueAt(stream, column).locations ?? []);
  const locations = [...new Set([expr.location, ...inner])];
  // Without this, a chain of views that each read a column twice would double the work with each link.
  const written = new Map<string, Scalar>();
  const read = (at: string[]) => {
    const scalar = written.get(String(at)) ?? expr.write(reader(stream, at));
    written.set(String(at), scalar);
    return scalar;
  };
  return plainValue(expr, stream) ?? { read, locations };
}

export function conditionCode(conditions: Expr[], read: Read): string {
  return allOf(conditions.map((condition) => whenTrue(condition.write(read))));
}

/** The stream with each value replaced, or lost where `change` gives none. */
export function remapped(stream: Stream, change: (value: Value) => Value | undefined): Stream {
  const changed = new Map<Value, Value | undefined>();
  const once = (value: Value) => {
    if (!changed.has(value)) changed.set(value, change(value));
    return changed.get(value);
  };
  const values = new Map<Column, Value>();
  for (const [column, value] of stream.values) {
    const now = once(value);
    if (now) values.set(column, now);
  }
  const time = stream.time && once(stream.time.value);
  const unique = stream.unique?.map(once);
  return {
    ...stream,
    values,
    time: stream.time && time && { ...stream.time, value: time },
    unique: unique?.every((value) => value !== undefined) ? unique : undefined,
  };
}

export function combined(streams: Stream[]): Pick<Stream, "tables" | "pace"> {
  const [pace = "mixed", other] = new Set(streams.map((stream) => stream.pace));
  return { tables: new Set(streams.flatMap(({ tables }) => [...tables])), pace: other ? "mixed" : pace };
}

/** A name for a new field, which is added to `fields`. To the nodes a dot is a path, and a CSV's names have no letter case. */
export function newField(wish: string, fields: string[]): string {
  const plain = wish.replace(/^\$|\./g, "_").replace(/^(\s*|__proto__|\?column\?)$/, "value");
  const taken = new Set(fields.map((name) => name.toLowerCase()));
  let name = plain;
  for (let number = 2; taken.has(name.toLowerCase()); number++) name = `${plain}_${number}`;
  fields.push(name);
  return name;
}

export function objectCode(fields: [name: string, code: string][]): string {
  const entries = fields.map(
    ([name, code]) => `${quoteField(name) === name ? name : quoteText(name)}: ${code}`,
  );
  return entries.length === 0 ? "{}" : `{ ${entries.join(", ")} }`;
}

/** A key of these parts. It is null, and so matches nothing, if a part is null that isn't `nullSafe`. */
export function keyCode(parts: Scalar[], nullSafe: boolean[] = []): string {
  const [only, second] = parts;
  if (!only) return '"all"';
  if (!second && !nullSafe[0]) return only.code;
  const nulls = parts.filter(({ isNullable }, index) => isNullable && !nullSafe[index]);
  const hasNull = anyOf(nulls.map(({ code }) => infix(code, "==", "null")));
  return choose(hasNull, "null", list(parts.map(({ code }) => code)));
}

/** For PARTITION BY, where null is a group like any other. */
export function partitionCode(parts: Scalar[]): string {
  return keyCode(
    parts,
    parts.map(({ isNullable }) => isNullable),
  );
}
