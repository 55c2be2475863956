import type { Node, SelectStmt, SubLink } from "libpg-query";
import { Refusal } from "../model/refusal.ts";
import { booleanType, type Column, derive, type Expr, numberExpr, usesOnly } from "../plan/expr.ts";
import { filtered, type Join } from "../plan/plan.ts";
import { typed } from "../plan/relations.ts";
import { allOf, anyOf, infix, wordsOf } from "../scalars/index.ts";
import { attach, count, type Subquery, totalOf } from "./attach.ts";
import { Correlation } from "./correlation.ts";
import type { Environment, Rows } from "./environment.ts";
import { all, compare, constant, type Expressions, truthTest, when } from "./expressions.ts";

/** The clause that a subquery stands in. */
export interface Host {
  rows: Rows;
  environment: Environment;
  expressions: Expressions;
  /** A column of the clause's own query. */
  column(words: string[], location: number): Expr | undefined;
}

export function bindSubquery(
  select: SelectStmt,
  location: number,
  host: Omit<Host, "expressions">,
): Subquery {
  const outer = new Set<Column>();
  const relation = host.environment.query(select, {
    ...host.environment,
    outer(words, at) {
      const own = host.column(words, at);
      for (const column of own?.uses ?? []) outer.add(column);
      return own ?? host.environment.outer?.(words, at);
    },
  });
  return { ...relation, outer, location };
}

function subqueryOf({ subselect, location = 0 }: SubLink, host: Host): Subquery {
  return bindSubquery(subselect && "SelectStmt" in subselect ? subselect.SelectStmt : {}, location, host);
}

/** The comparisons of IN, ANY or ALL, one for each column. The subquery gains the columns that they read of the host. */
function comparisonsOf(link: SubLink, subquery: Subquery, host: Host): Expr[] {
  const { testexpr, operName } = link;
  if (!testexpr) return [];
  const operator = wordsOf(operName).at(-1) ?? "=";
  const tested = "RowExpr" in testexpr ? (testexpr.RowExpr.args ?? []) : [testexpr];
  if (tested.length !== subquery.fields.length || (tested.length > 1 && operator !== "=")) {
    const cause = `The subquery gives ${subquery.fields.length} columns, which can't be compared with ${tested.length} by ${operator}.`;
    throw new Refusal(subquery.location, cause, "Select one column, or use EXISTS.");
  }
  return subquery.fields.map(({ value }, index) => {
    const own = host.expressions.value(tested[index] ?? testexpr);
    for (const column of own.uses) subquery.outer.add(column);
    return compare(operator, own, typed(value));
  });
}

/** A subquery as a value. */
export function bindSubLink(link: SubLink, host: Host): Expr {
  const { rows } = host;
  const { subLinkType: type, location = 0 } = link;
  const subquery = subqueryOf(link, host);
  if (type === "EXPR_SUBLINK") {
    const [field, other] = attach(rows, subquery, { kind: "left", isScalar: !subquery.hasOneRow }).fields;
    if (field && !other) return typed(field.value);
    throw new Refusal(
      location,
      "A subquery that is used as a value must give one column.",
      "Select only one.",
    );
  }
  if (type !== "EXISTS_SUBLINK" && type !== "ANY_SUBLINK" && type !== "ALL_SUBLINK")
    throw new Refusal(location, "This kind of subquery isn't supported.", "Use IN, EXISTS or a join.");

  const comparisons = comparisonsOf(link, subquery, host);
  const [yes, no, unknown] = [constant(true, location), constant(false, location), constant(null, location)];
  const isAbove = (a: Expr, b = numberExpr(0, location)) => compare(">", a, b);
  if (totalOf(subquery.plan)) {
    const fields = comparisons.length > 0 ? [{ name: "test", value: all(comparisons) }] : [];
    const one = attach(rows, { ...subquery, fields }, { kind: "left" });
    return when(one.exists, one.fields[0]?.value ?? yes, type === "ALL_SUBLINK" ? yes : no);
  }
  const some = (conditions: Expr[]) => isAbove(count(rows, subquery, conditions)[0]);
  if (type === "EXISTS_SUBLINK") return some([]);
  const test = all(comparisons);
  if (type === "ALL_SUBLINK") {
    const undecided = when(some([truthTest(test, "IS_UNKNOWN")]), unknown, yes);
    return when(some([compare("=", test, no)]), no, undecided);
  }
  const sides = comparisons.length === 1 ? comparisons[0]?.comparison : undefined;
  if (!sides || !usesOnly(sides.left, subquery.outer))
    return when(some(comparisons), yes, when(some([truthTest(test, "IS_UNKNOWN")]), unknown, no));
  // Counting the nulls spares a look at every pair.
  const found = some(comparisons);
  const [every, known] = count(rows, subquery, [], sides.right);
  const isNull = derive(booleanType, location, [sides.left], ([{ code }]) => ({
    code: infix(code, "==", "null"),
    isNullable: false,
  }));
  return when(found, yes, when(when(isNull, isAbove(every), isAbove(every, known)), unknown, no));
}

/** Keeps the rows for which a condition of WHERE or HAVING is true. IN and EXISTS become semi and anti joins. */
export function applyCondition(node: Node, host: Host): void {
  const { rows } = host;
  const negated =
    "BoolExpr" in node && node.BoolExpr.boolop === "NOT_EXPR" ? node.BoolExpr.args?.[0] : undefined;
  const inner = negated ?? node;
  const link = "SubLink" in inner ? inner.SubLink : undefined;
  const type = link?.subLinkType;
  const isJoin = type === "EXISTS_SUBLINK" || type === "ANY_SUBLINK" || (type === "ALL_SUBLINK" && !negated);
  if (!link || !isJoin) {
    const condition = host.expressions.condition(node);
    rows.plan = filtered(rows.plan, [condition]);
    return;
  }
  const subquery = subqueryOf(link, host);
  const { location } = subquery;
  const comparisons = comparisonsOf(link, subquery, host);
  // The subquery's rows that decide: one of them keeps the outer row, or in an anti join removes it.
  const isAnti = negated !== undefined || type === "ALL_SUBLINK";
  const deciding = comparisons.map((one) =>
    isAnti ? truthTest(one, type === "ALL_SUBLINK" ? "IS_NOT_TRUE" : "IS_NOT_FALSE") : one,
  );
  if (totalOf(subquery.plan)) {
    const plan = filtered(subquery.plan, deciding);
    const { exists } = attach(rows, { ...subquery, plan, fields: [] }, { kind: "left" });
    rows.plan = filtered(rows.plan, [isAnti ? truthTest(exists, "IS_NOT_TRUE") : exists]);
    return;
  }
  const { plan: right, ties } = new Correlation(rows.plan, subquery.outer).untie(subquery.plan);
  const join = (conditions: Expr[]): Join => {
    return { op: "join", kind: isAnti ? "anti" : "semi", left: rows.plan, right, conditions, location };
  };
  const sides = negated && comparisons.length === 1 ? comparisons[0]?.comparison : undefined;
  if (sides?.operator !== "=" || ties.length > 0) {
    rows.plan = join([...ties, ...deciding]);
    return;
  }
  // NOT IN, without a look at every pair: no equal value, and no null on either side unless the subquery is empty.
  rows.plan = join(comparisons);
  const [every, known] = count(rows, subquery, [], sides.right);
  const hasNoNull = derive(booleanType, location, [sides.left, every, known], ([own, rows, values]) => {
    const isKnown = allOf([infix(own.code, "!=", "null"), infix(rows.code, "==", values.code)]);
    return { code: anyOf([infix(rows.code, "==", 0), isKnown]), isNullable: false };
  });
  rows.plan = filtered(rows.plan, [hasNoNull]);
}
