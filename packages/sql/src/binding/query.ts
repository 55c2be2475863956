import { quote } from "@casement/topology";
import type { SelectStmt, WithClause } from "libpg-query";
import { Refusal } from "../model/refusal.ts";
import { type Column, converted, type Expr, sameAs } from "../plan/expr.ts";
import type { Plan, Relation } from "../plan/plan.ts";
import { distinct, fieldsOf, requireKey, use } from "../plan/relations.ts";
import { commonType } from "../scalars/index.ts";
import { startOf, wholeNumberOf } from "../syntax/tree.ts";
import { Clause } from "./clause.ts";
import type { Environment } from "./environment.ts";
import { renamed } from "./from.ts";
import { Names } from "./names.ts";
import { limited } from "./ordering.ts";
import { sortItems, sortKeyOf } from "./over.ts";
import { bindSelect } from "./select.ts";

export function bindQuery(select: SelectStmt, around: Environment): Relation {
  const environment = withQueries(select.withClause, around);
  const { op, all, larg, rarg } = select;
  if (!larg || !rarg) return bindSelect(select, environment);

  const location = startOf(rarg);
  const [left, right] = [bindQuery(larg, environment), bindQuery(rarg, environment)];
  let result: Relation;
  if (op === "SETOP_UNION") {
    result = all ? unionOf([left, right], location) : distinct(unionOf([left, right], location), location);
  } else {
    if (all) throw new Refusal(location, "INTERSECT ALL and EXCEPT ALL aren't supported.", "Leave out ALL.");
    const [kept = left, other = right] = alike([left, right], location);
    const [rows, partners] = [distinct(kept, location), use(other, location)];
    const conditions = rows.fields.map(({ value }, index) =>
      sameAs(value, requireKey(partners.fields[index]?.value ?? value)),
    );
    const kind = op === "SETOP_EXCEPT" ? "anti" : "semi";
    result = {
      ...rows,
      plan: { op: "join", kind, left: rows.plan, right: partners.plan, conditions, location },
    };
  }
  const names = new Names([{ name: "", fields: result.fields }]);
  const { expressions } = new Clause({
    names,
    rows: result,
    environment,
    withoutSubqueries: "Name a column.",
  });
  const order = sortItems(select.sortClause).map((item) => {
    const place = wholeNumberOf(item.node);
    const value = place === undefined ? expressions.value(item.node) : result.fields[place - 1]?.value;
    if (value) return sortKeyOf(value, item);
    throw new Refusal(
      startOf(item.node),
      `There is no column number ${place}.`,
      `Use 1 to ${result.fields.length}.`,
    );
  });
  return limited(result, order, select);
}

/** Each query of WITH sees those before it. */
export function withQueries(clause: WithClause | undefined, around: Environment): Environment {
  if (clause?.recursive)
    throw new Refusal(
      clause.location ?? 0,
      "A topology has no cycles, so WITH can't be recursive.",
      "Write a join for each level.",
    );
  const queries = new Map<string, Relation>();
  const environment: Environment = {
    ...around,
    relation(name, location) {
      const query = queries.get(name);
      return query ? { ...query, name } : around.relation(name, location);
    },
  };
  for (const node of clause?.ctes ?? []) {
    const {
      ctename = "",
      ctequery,
      aliascolnames,
      location = 0,
    } = "CommonTableExpr" in node ? node.CommonTableExpr : {};
    if (!ctequery || !("SelectStmt" in ctequery))
      throw new Refusal(location, "WITH takes only queries.", "Use SELECT.");
    if (queries.has(ctename))
      throw new Refusal(location, `${quote(ctename)} is defined twice.`, "Rename one.");
    const { plan, fields } = environment.query(ctequery.SelectStmt, environment);
    queries.set(ctename, use({ plan, fields: renamed(fields, aliascolnames, location) }, location, ctename));
  }
  return environment;
}

/** Converts each column to the type that it has in common with the others of its place. */
function alike(relations: Relation[], location: number): Relation[] {
  const counts = relations.map(({ fields }) => fields.length);
  if (new Set(counts).size > 1)
    throw new Refusal(
      location,
      `The queries have ${counts.join(" and ")} columns.`,
      "Give them the same columns.",
    );
  const typeAt = (index: number) =>
    commonType(
      relations.flatMap(({ fields }) => fields[index]?.value.type ?? []),
      location,
    );
  return relations.map(({ plan, fields }) => ({
    plan,
    fields: fields.map(({ name, value }, index) => ({ name, value: converted(value, typeAt(index)) })),
  }));
}

export function unionOf(relations: Relation[], location: number): Relation {
  const parts = alike(relations, location);
  const columns: Column[] = parts[0]?.fields.map(({ name, value }) => ({ name, type: value.type })) ?? [];
  const inputs = parts.map(({ plan, fields }): Plan => {
    const values = fields.flatMap(({ value }, index): [Column, Expr][] =>
      columns[index] ? [[columns[index], value]] : [],
    );
    return { op: "project", input: plan, values: new Map(values), location };
  });
  return { plan: { op: "union", inputs, location }, fields: fieldsOf(columns, location) };
}
