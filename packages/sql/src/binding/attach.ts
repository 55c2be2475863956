import {
  booleanType,
  type Column,
  columnExpr,
  type Expr,
  integerType,
  numberExpr,
  substitute,
} from "../plan/expr.ts";
import {
  type Aggregate,
  type Call,
  type Field,
  filtered,
  type Join,
  type Plan,
  type Relation,
} from "../plan/plan.ts";
import { groupedBy, typed } from "../plan/relations.ts";
import { Correlation } from "./correlation.ts";
import type { Rows } from "./environment.ts";
import { all, coalesce, constant, when } from "./expressions.ts";

export interface Subquery extends Relation {
  /** The host's columns that it reads. */
  outer: Set<Column>;
  location: number;
}

/** An aggregate without GROUP BY has a row even for an outer row that has no inner rows. */
export function totalOf(plan: Plan): { aggregate: Aggregate; having: Expr[] } | undefined {
  if (plan.op === "aggregate") return plan.groups.size === 0 ? { aggregate: plan, having: [] } : undefined;
  const below = plan.op === "filter" && totalOf(plan.input);
  return below ? { ...below, having: [...below.having, ...plan.conditions] } : undefined;
}

/** Joins a subquery to the rows, and gives its fields as the rows then have them. `exists` is whether it had a row. */
export function attach(
  rows: Rows,
  { plan, fields, outer, location }: Subquery,
  how: Pick<Join, "isScalar"> & { kind: "inner" | "left" },
): { fields: Field[]; exists: Expr } {
  const correlation = new Correlation(rows.plan, outer);
  const total = totalOf(plan);
  if (!total) {
    const { plan: right, ties: conditions } = correlation.untie(plan);
    const matched = { name: "matched", type: booleanType };
    rows.plan = { op: "join", ...how, left: rows.plan, right, conditions, matched, location };
    const exists = columnExpr(matched, location);
    const isNullAlone = (value: Expr) => how.kind === "inner" || (value.column && !correlation.isTied(value));
    const guard = (value: Expr) => (isNullAlone(value) ? value : when(exists, typed(value)));
    return { exists, fields: fields.map(({ name, value }) => ({ name, value: guard(value) })) };
  }
  const { plan: right, ties: conditions } = correlation.untieAggregate(total.aggregate);
  const kind = conditions.length > 0 ? "left" : "inner";
  rows.plan = { op: "join", kind, left: rows.plan, right, conditions, location };
  const counts = total.aggregate.calls.filter(({ fn }) => /count|Distinct/.test(fn) && kind === "left");
  const zeros = new Map(
    counts.map(({ column }) => [column, coalesce(columnExpr(column, location), numberExpr(0, location))]),
  );
  const having = total.having.map((condition) => substitute(condition, zeros));
  const exists = having.length > 0 ? all(having) : constant(true, location);
  if (how.kind === "inner") rows.plan = filtered(rows.plan, having);
  const guard = (value: Expr) => (having.length > 0 ? when(exists, typed(value)) : value);
  return {
    exists,
    fields: fields.map(({ name, value }) => ({ name, value: guard(substitute(value, zeros)) })),
  };
}

/** How many rows of a subquery meet the conditions, and with `of`, how many of those have that value. */
export function count(rows: Rows, subquery: Subquery, conditions: Expr[], of?: Expr): [Expr, Expr] {
  const { location } = subquery;
  const call = (name: string, of?: Expr): Call => ({
    column: { name, type: integerType },
    fn: "count",
    of,
    location,
  });
  const calls = of ? [call("matches"), call("known", of)] : [call("matches")];
  const plan = { ...groupedBy(filtered(subquery.plan, conditions), [], location), calls };
  const fields = calls.map(({ column }) => ({ name: column.name, value: columnExpr(column, location) }));
  const [every, known] = attach(rows, { ...subquery, plan, fields }, { kind: "left" }).fields;
  const zero = numberExpr(0, location);
  return [every?.value ?? zero, known?.value ?? zero];
}
