import type { Node, SelectStmt } from "libpg-query";
import { sqlLimits } from "../model/limits.ts";
import { Refusal } from "../model/refusal.ts";
import { columnExpr, type Expr } from "../plan/expr.ts";
import type { Field, Flatten, Relation } from "../plan/plan.ts";
import { distinct, requireKey, typed } from "../plan/relations.ts";
import { defaultName, wordsOf } from "../scalars/index.ts";
import { calledName, findNode, startOf, wholeNumberOf } from "../syntax/tree.ts";
import { isAggregate } from "./aggregates.ts";
import { Clause } from "./clause.ts";
import type { Environment } from "./environment.ts";
import { bindFrom, flatten } from "./from.ts";
import { Grouping, signatureOf } from "./grouping.ts";
import { type Names, named } from "./names.ts";
import { keepPlaces, limited } from "./ordering.ts";
import { OverCalls, sortItems, sortKeyOf } from "./over.ts";

/** An item of the select list: an expression, or a column that `*` stands for. */
type Target = { name: string; location: number } & ({ node: Node } | { field: Field });

export function bindSelect(select: SelectStmt, environment: Environment): Relation {
  const { fromClause: [first, ...others] = [], groupClause = [], havingClause, sortClause } = select;
  const location = startOf(select);
  if (!first)
    throw new Refusal(
      location,
      "A query without FROM has no input to draw.",
      "Keep constant rows in a file.",
    );
  if (select.intoClause || select.lockingClause)
    throw new Refusal(
      location,
      "INTO and FOR UPDATE have no meaning here.",
      "Use INSERT INTO, or leave it out.",
    );
  const { plan, names } = bindFrom([first, ...others], environment);
  let clause = new Clause({ names, rows: { plan }, environment });
  clause.keep(select.whereClause);

  const targets = targetsOf(select, names);
  let grouping: Grouping | undefined;
  const aggregate = findNode([select.targetList, sortClause, select.windowClause], isAggregate);
  if (groupClause.length > 0 || havingClause || aggregate) {
    grouping = new Grouping(clause, startOf(groupClause[0] ?? aggregate ?? havingClause));
    for (const node of groupClause) {
      const isColumn = "ColumnRef" in node && names.find(wordsOf(node.ColumnRef.fields), startOf(node));
      const target = (!isColumn && targetFor(node, targets, names)) || { node };
      if ("node" in target) grouping.groupBy(target.node);
      else grouping.groupByField(target.field);
    }
    clause = grouping.clause;
    clause.keep(havingClause);
  }

  const list = new SelectList(clause, select);
  const fields = new Map(targets.map((target) => [target, { name: target.name, value: list.value(target) }]));
  for (const field of [...fields.values()].toReversed()) grouping?.name(field);
  const selected = (node: Node) => {
    const target = targetFor(node, targets, names) ?? targets.find((one) => isSame(one, { node }, names));
    return target && fields.get(target);
  };
  const itemValue = (node: Node) => selected(node)?.value ?? list.value({ node });
  const distinctOn = (select.distinctClause ?? []).filter((node) => Object.keys(node).length > 0);
  const isDistinct = select.distinctClause !== undefined && distinctOn.length === 0;
  const partition = distinctOn.map((node) => requireKey(typed(itemValue(node))));
  const items = sortItems(sortClause);
  const isOrderUsed = partition.length > 0 || select.limitCount !== undefined;
  const sorted = items.map((item) => ({ item, value: itemValue(item.node) }));
  let result: Relation = { plan: list.finish(), fields: [...fields.values()] };

  if (isDistinct) {
    const rows = distinct(result, location);
    for (const key of sorted) {
      const own = selected(key.item.node);
      const field = own && rows.fields[result.fields.indexOf(own)];
      if (!field)
        throw new Refusal(
          key.value.location,
          "With DISTINCT, rows are ordered by what is selected.",
          "Select it too.",
        );
      key.value = field.value;
    }
    result = rows;
  }
  const order = isOrderUsed ? sorted.map(({ item, value }) => sortKeyOf(value, item)) : [];
  if (partition.length > 0)
    result.plan = keepPlaces(result.plan, {
      partition,
      order,
      hasTies: false,
      skipped: 0,
      count: 1,
      location,
    });
  return limited(result, order, select);
}

function targetsOf({ targetList = [] }: SelectStmt, names: Names): Target[] {
  const targets: Target[] = [];
  for (const item of targetList) {
    const { name, val: node, location = 0 } = "ResTarget" in item ? item.ResTarget : {};
    if (!node) continue;
    const parts = "ColumnRef" in node ? (node.ColumnRef.fields ?? []) : [];
    if (parts.some((part) => "A_Star" in part)) {
      const fields = names.star(wordsOf(parts).at(-2), location);
      targets.push(...fields.map((field) => ({ name: field.name, field, location })));
    } else {
      const field = parts.length > 0 ? names.find(wordsOf(parts), location) : undefined;
      targets.push({ name: name ?? field?.name ?? defaultName(node), node, location });
    }
    if (targets.length > sqlLimits.columns)
      throw new Refusal(
        location,
        `There are more columns than the limit of ${sqlLimits.columns}.`,
        "Select fewer.",
      );
  }
  return targets;
}

function isSame(a: Target, b: { node: Node } | { field: Field }, names: Names): boolean {
  const [first, second] = [a, b].map((one) => {
    if ("field" in one) return one.field;
    const field =
      "ColumnRef" in one.node && names.find(wordsOf(one.node.ColumnRef.fields), startOf(one.node));
    return field || signatureOf(one.node, names);
  });
  return first === second;
}

/** The item of the select list that GROUP BY or ORDER BY names by its place or its alias. */
function targetFor(node: Node, targets: Target[], names: Names): Target | undefined {
  const place = wholeNumberOf(node);
  if (place !== undefined) {
    if (targets[place - 1]) return targets[place - 1];
    throw new Refusal(startOf(node), `There is no column number ${place}.`, `Use 1 to ${targets.length}.`);
  }
  if ("A_Const" in node) {
    const remedy = "Name a column. A name goes in double quotes, or in none.";
    throw new Refusal(startOf(node), "A constant neither groups nor orders rows.", remedy);
  }
  const [name, more] = "ColumnRef" in node ? wordsOf(node.ColumnRef.fields) : [];
  const [first, ...others] = name === undefined || more ? [] : named(targets, name);
  if (others.every((other) => first && isSame(first, other, names))) return first;
  throw new Refusal(startOf(node), `Several results are named ${name}.`, "Give each an alias of its own.");
}

/** The expressions that may use OVER and UNNEST. */
class SelectList {
  readonly #clause: Clause;
  readonly #over: OverCalls;
  #unnest?: Flatten;

  constructor(below: Clause, select: SelectStmt) {
    this.#over = new OverCalls(below, select.windowClause);
    const resolve = (node: Node) => below.setting.resolve?.(node) ?? this.#resolve(node, below);
    this.#clause = new Clause({ ...below.setting, resolve });
  }

  value(target: { node: Node } | Target): Expr {
    if ("node" in target) return this.#clause.expressions.value(target.node);
    return this.#clause.see({ ...target.field.value, location: target.location }, target.name);
  }

  finish(): Relation["plan"] {
    this.#over.finish();
    const { plan } = this.#clause.rows;
    return this.#unnest ? { ...this.#unnest, input: plan } : plan;
  }

  #resolve(node: Node, below: Clause): Expr | undefined {
    // Its join comes before OVER and UNNEST, so it can't read their results.
    if ("SubLink" in node) return below.expressions.value(node);
    if (!("FuncCall" in node)) return undefined;
    const { over, args: [list, other] = [], location = 0 } = node.FuncCall;
    if (over) return this.#over.bind(node.FuncCall, over);
    if (calledName(node) !== "unnest" || !list || other || this.#unnest) return undefined;
    this.#unnest = flatten(below.rows.plan, below.expressions.value(list), "item", false);
    return columnExpr(this.#unnest.item, location);
  }
}
