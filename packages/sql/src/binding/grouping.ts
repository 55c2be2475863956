import { quote } from "@casement/topology";
import type { Node } from "libpg-query";
import { Refusal } from "../model/refusal.ts";
import { type Column, columnExpr, type Expr, substitute, usesOnly } from "../plan/expr.ts";
import type { Aggregate, Field } from "../plan/plan.ts";
import { groupedBy, requireKey, typed } from "../plan/relations.ts";
import { defaultName, wordsOf } from "../scalars/index.ts";
import { calledName, findNode, startOf } from "../syntax/tree.ts";
import { bindAggregate, isAggregate } from "./aggregates.ts";
import { Clause } from "./clause.ts";
import type { Names } from "./names.ts";
import { bindWindows, boundsOf, isWindowFunction, lastMoment } from "./time-windows.ts";

/** Text that is the same for two spellings of one expression, such as `a + 1` and `t.a + 1`. */
export function signatureOf(tree: unknown, names: Names): string {
  return JSON.stringify(tree, (key, part) => {
    if (/location|_start$|_end$/.test(key)) return undefined;
    if (key === "subselect") return startOf(part);
    const field = key === "ColumnRef" && names.find(wordsOf(part.fields), part.location);
    return field ? [...names.tables.flatMap(({ fields }) => fields), ...names.fields].indexOf(field) : part;
  });
}

/** GROUP BY, and the aggregates that the clauses after it turn out to use. */
export class Grouping {
  /** For the clauses that see groups in place of rows. */
  readonly clause: Clause;
  readonly #before: Clause;
  readonly #plan: Aggregate;
  /** Group expressions and aggregates, by their signatures. */
  readonly #known = new Map<string, Expr>();
  readonly #columns = new Map<Column, Expr>();
  #window?: { name: string; start: Expr; end: Expr };

  constructor(before: Clause, location: number) {
    this.#before = before;
    this.#plan = groupedBy(before.rows.plan, [], location);
    this.clause = new Clause({
      ...before.setting,
      rows: { plan: this.#plan },
      see: (value, name) => this.#see(value, name),
      resolve: (node) => this.#resolve(node),
    });
  }

  groupBy(node: Node): void {
    if ("GroupingSet" in node) {
      if (node.GroupingSet.kind === "GROUPING_SET_EMPTY") return;
      const remedy = "Write a query for each grouping, and join them with UNION ALL.";
      throw new Refusal(startOf(node), "ROLLUP, CUBE and GROUPING SETS aren't supported.", remedy);
    }
    const { rows, expressions, setting } = this.#before;
    const name = calledName(node) ?? "";
    if ("RowExpr" in node) {
      for (const part of node.RowExpr.args ?? []) this.groupBy(part);
    } else if ("FuncCall" in node && isWindowFunction(name)) {
      const windows = bindWindows(node.FuncCall, node.FuncCall.args ?? [], rows.plan, expressions);
      const [start, end] = boundsOf(windows);
      rows.plan = windows;
      this.#window = { name, start: this.groupByField(start), end: this.groupByField(end) };
    } else {
      const group = this.groupByField({ name: defaultName(node), value: expressions.value(node) });
      this.#known.set(signatureOf(node, setting.names), group);
    }
  }

  groupByField({ name, value }: Field): Expr {
    const earlier = value.column && this.#columns.get(value.column);
    if (earlier) return earlier;
    const column = { name, type: typed(requireKey(value)).type };
    const group = columnExpr(column, value.location);
    this.#plan.groups.set(column, typed(value));
    if (value.column) this.#columns.set(value.column, group);
    this.#plan.input = this.#before.rows.plan;
    return group;
  }

  /** Gives a group or an aggregate the name under which it is selected, so that no map has to rename it. */
  name({ name, value: { column } }: Field): void {
    const isOwn =
      column && (this.#plan.groups.has(column) || this.#plan.calls.some((call) => call.column === column));
    if (isOwn) column.name = name;
  }

  #see(value: Expr, name: string): Expr {
    if (usesOnly(value, this.#columns)) return substitute(value, this.#columns);
    const remedy = "Add it to GROUP BY, or use an aggregate of it, such as max.";
    throw new Refusal(value.location, `${quote(name)} may differ within a group.`, remedy);
  }

  #resolve(node: Node): Expr | undefined {
    if ("A_Const" in node || "SubLink" in node) return undefined;
    const [, kind, bound] = /^(\w+)_(start|end|rowtime)$/.exec(calledName(node) ?? "") ?? [];
    if (this.#window && kind === this.#window.name) {
      const { start, end } = this.#window;
      return bound === "rowtime" ? lastMoment(end) : bound === "start" ? start : end;
    }
    const signature = signatureOf(node, this.#before.setting.names);
    const known = this.#known.get(signature);
    if (known || !isAggregate(node)) return known;
    const { call, result } = bindAggregate(node.FuncCall, this.#before.expressions);
    this.#requireOwnColumn(node, call.of ?? call.where);
    this.#plan.calls.push(call);
    this.#plan.input = this.#before.rows.plan;
    this.#known.set(signature, result);
    return result;
  }

  /** In SQL, an aggregate of only outer columns belongs to the outer query. */
  #requireOwnColumn(node: Node, of: Expr | undefined): void {
    const { names, environment } = this.#before.setting;
    const isOuter = (part: Node) => "ColumnRef" in part && !names.find(wordsOf(part.ColumnRef.fields), 0);
    const isOwn = (part: Node) => "ColumnRef" in part && !isOuter(part);
    if (!of || !environment.outer || !findNode(node, isOuter) || findNode(node, isOwn)) return;
    const remedy = "Work it out in the outer query.";
    throw new Refusal(of.location, "This aggregate reads only columns of the outer query.", remedy);
  }
}
