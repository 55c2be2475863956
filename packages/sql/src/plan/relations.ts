import { Refusal } from "../model/refusal.ts";
import { type Column, columnExpr, converted, type Expr } from "./expr.ts";
import type { Aggregate, Field, Plan, Project, Relation } from "./plan.ts";

/** A literal that nothing has given a type is text. */
export function typed(expr: Expr): Expr {
  return expr.type.name === "unknown" ? converted(expr, { name: "text" }) : expr;
}

export function fieldsOf(columns: Iterable<Column>, location: number): Field[] {
  return [...columns].map((column) => ({ name: column.name, value: columnExpr(column, location) }));
}

function withNewColumns(fields: Field[]): Map<Column, Expr> {
  return new Map(fields.map(({ name, value }) => [{ name, type: typed(value).type }, typed(value)]));
}

/** One use of a relation, under columns of its own. */
export function use({ plan, fields }: Relation, location: number, name?: string): Relation {
  const values = withNewColumns(fields);
  const project: Project = { op: "project", input: plan, values, location, name };
  return { plan: project, fields: fieldsOf(values.keys(), location) };
}

export function groupedBy(input: Plan, fields: Field[], location: number): Aggregate {
  for (const { value } of fields) requireKey(value);
  return { op: "aggregate", input, groups: withNewColumns(fields), calls: [], location };
}

export function distinct({ plan, fields }: Relation, location: number): Relation {
  const aggregate = groupedBy(plan, fields, location);
  return { plan: aggregate, fields: fieldsOf(aggregate.groups.keys(), location) };
}

/** Keys are compared as text, by which JSON's 7 and "7" would be one. */
export function requireKey(expr: Expr): Expr {
  if (expr.type.name !== "json") return expr;
  throw new Refusal(expr.location, "Rows can't be grouped by JSON.", "Take a text out of it with ->>.");
}

/** Numbers and text are all that the nodes can put in order. */
export function requireOrder(expr: Expr): Expr {
  if (expr.type.name !== "json" && expr.type.name !== "array") return expr;
  const cause = `${expr.type.name === "json" ? "JSON" : "An array"} has no order here.`;
  throw new Refusal(expr.location, cause, "Take a number or a text out of it.");
}

/** `wish`, or that with the lowest number that makes it new. It is added to `taken`. */
export function claim(wish: string, taken: Set<string>): string {
  let name = wish;
  for (let number = 2; taken.has(name); number++) name = `${wish}_${number}`;
  taken.add(name);
  return name;
}
