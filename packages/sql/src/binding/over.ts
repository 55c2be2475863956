import { quote } from "@casement/topology";
import type { FuncCall, Node, SortBy, WindowDef } from "libpg-query";
import { Refusal } from "../model/refusal.ts";
import type { SqlType } from "../model/types.ts";
import { columnExpr, derive, type Expr, integerType, numberExpr, sameAs } from "../plan/expr.ts";
import type { Call, Frame, Plan, Running, SortKey } from "../plan/plan.ts";
import { groupedBy, requireKey, requireOrder, typed } from "../plan/relations.ts";
import { wordsOf } from "../scalars/index.ts";
import { wholeNumberOf } from "../syntax/tree.ts";
import { asNumber, bindAggregate } from "./aggregates.ts";
import type { Clause } from "./clause.ts";
import { compare, when } from "./expressions.ts";
import { bits, frameOf } from "./frames.ts";
import { signatureOf } from "./grouping.ts";

const lacking: Record<string, string> = {
  lead: "Use LAG from the later row.",
  dense_rank: "Use RANK or ROW_NUMBER over a subquery with DISTINCT.",
};

export function sortKeyOf(value: Expr, { sortby_dir, sortby_nulls }: Omit<SortBy, "node">): SortKey {
  if (sortby_dir === "SORTBY_USING")
    throw new Refusal(value.location, "USING gives no order here.", "Use ASC or DESC.");
  const isDescending = sortby_dir === "SORTBY_DESC";
  const areNullsFirst =
    sortby_nulls === "SORTBY_NULLS_DEFAULT" ? isDescending : sortby_nulls === "SORTBY_NULLS_FIRST";
  return {
    by: value.type.name === "boolean" ? asNumber(value) : requireOrder(typed(value)),
    isDescending,
    areNullsFirst,
  };
}

export function sortItems(nodes: Node[] = []): (Omit<SortBy, "node"> & { node: Node })[] {
  return nodes.flatMap((item) =>
    "SortBy" in item && item.SortBy.node ? { ...item.SortBy, node: item.SortBy.node } : [],
  );
}

/** The calls with OVER in one query. */
export class OverCalls {
  readonly #clause: Clause;
  readonly #named: WindowDef[];
  readonly #running = new Map<string, Running>();
  /** These give tables, so they come after the running ones, which need events. */
  readonly #totals: ((input: Plan) => Plan)[] = [];
  readonly #ranks: ((input: Plan) => Plan)[] = [];

  constructor(clause: Clause, windowClause: Node[] = []) {
    this.#clause = clause;
    this.#named = windowClause.flatMap((node) => ("WindowDef" in node ? node.WindowDef : []));
  }

  finish(): void {
    const { rows } = this.#clause;
    for (const add of [...this.#totals.splice(0), ...this.#ranks.splice(0)]) rows.plan = add(rows.plan);
  }

  bind(call: FuncCall, written: WindowDef): Expr {
    const { expressions } = this.#clause;
    const { location = 0 } = call;
    const name = wordsOf(call.funcname).at(-1) ?? "";
    const over = this.#definition(written, this.#named);
    const partition = (over.partitionClause ?? []).map((node) => requireKey(typed(expressions.value(node))));
    const order = sortItems(over.orderClause).map((item) => sortKeyOf(expressions.value(item.node), item));
    const isRank = name === "row_number" || name === "rank";
    const isPositional = /^(lag|first_value|last_value)$/.test(name);
    if ((isRank || isPositional) && (call.agg_filter || call.agg_order || (isRank && call.args)))
      throw new Refusal(
        location,
        `${name.toUpperCase()} is no aggregate, and takes ${isRank ? "nothing but OVER" : "no FILTER or order of its own"}.`,
        "Filter the rows in WHERE, and order them in OVER.",
      );
    if (isRank) {
      const column = { name, type: integerType };
      const hasTies = name === "rank";
      this.#ranks.push((input) => ({ op: "rank", input, partition, order, hasTies, column, location }));
      return columnExpr(column, location);
    }
    if (/^(lead|dense_rank|ntile|percent_rank|cume_dist|nth_value)$/.test(name))
      throw new Refusal(
        location,
        `${quote(name)} isn't supported.`,
        lacking[name] ?? "Use ROW_NUMBER, RANK or LAG.",
      );
    if (call.agg_distinct && name !== "count")
      throw new Refusal(location, "DISTINCT can't be used with OVER.", "Leave it out.");

    const options = over.frameOptions ?? 0;
    const isWhole =
      options & bits.fromFirst && (options & bits.toLast || (order.length === 0 && !(options & bits.rows)));
    if (isWhole && !isPositional && !(options & bits.excludes)) return this.#total(call, partition);

    const [key, other] = order;
    if (!key || other || key.isDescending) {
      const remedy = "Write ORDER BY with the table's time column alone, ascending.";
      throw new Refusal(
        location,
        `${name.toUpperCase()} … OVER takes rows in the order of their time.`,
        remedy,
      );
    }
    const add = (frame: Frame, ...calls: Call[]) =>
      this.#run(over, { partition, time: key.by, frame, calls, location });
    if (name === "lag") return this.#lag(call, add);
    if (isPositional) {
      const [value, extra] = (call.args ?? []).map((node) => typed(expressions.value(node)));
      if (!value || extra) throw new Refusal(location, `${name} takes one value.`, `Write ${name}(value).`);
      const picked = pick(name === "first_value" ? "first" : "last", name, value);
      add(frameOf(over), picked.call);
      return picked.result;
    }
    const { call: aggregate, result } = bindAggregate(call, expressions);
    add(frameOf(over), aggregate);
    return result;
  }

  #definition(over: WindowDef, earlier: WindowDef[]): WindowDef {
    const name = over.refname ?? (this.#named.includes(over) ? undefined : over.name);
    if (name === undefined) return over;
    const index = earlier.findIndex((one) => one.name === name);
    const found = earlier[index];
    if (!found)
      throw new Refusal(
        over.location ?? 0,
        `There is no window ${quote(name)}.`,
        "Define it in a WINDOW clause.",
      );
    const base = this.#definition(found, earlier.slice(0, index));
    if (over.refname === undefined) return base;
    if (
      over.partitionClause ||
      (over.orderClause && base.orderClause) ||
      (base.frameOptions ?? 0) & bits.written
    )
      throw new Refusal(
        over.location ?? 0,
        `A window can add only an order and a frame to ${quote(name)}, which must have no frame itself.`,
        `Write OVER ${name} without parentheses, or write the whole window out.`,
      );
    return {
      ...over,
      partitionClause: base.partitionClause,
      orderClause: over.orderClause ?? base.orderClause,
    };
  }

  /** Calls with the same partition and frame share a node. */
  #run(over: WindowDef, step: Omit<Running, "op" | "input">): void {
    const { rows, setting } = this.#clause;
    const signature = signatureOf([over.partitionClause, over.orderClause, step.frame], setting.names);
    const earlier = this.#running.get(signature);
    // A join that was added since may give what these calls read.
    let last = rows.plan;
    while (last !== earlier && last.op === "running") last = last.input;
    if (last === earlier) {
      earlier.calls.push(...step.calls);
      return;
    }
    const running: Running = { op: "running", input: rows.plan, ...step };
    this.#running.set(signature, running);
    rows.plan = running;
  }

  #lag({ args = [], location = 0 }: FuncCall, add: (frame: Frame, ...calls: Call[]) => void): Expr {
    const { expressions } = this.#clause;
    const [node, distance, otherwise, extra] = args;
    const rows = distance ? wholeNumberOf(distance) : 1;
    if (!node || extra || rows === undefined || rows < 1)
      throw new Refusal(
        location,
        "LAG goes back by a constant number of rows, from 1.",
        "Write LAG(value, 2, default).",
      );
    const { call, result } = pick("first", "previous", typed(expressions.value(node)));
    const frame = { rows, hasCurrent: false, hasPeers: false };
    if (rows === 1 && !otherwise) {
      add(frame, call);
      return result;
    }
    const count: Call = { column: { name: "earlier", type: integerType }, fn: "count", location };
    add(frame, call, count);
    const isFarEnough = compare("=", columnExpr(count.column, location), numberExpr(rows, location));
    return when(isFarEnough, result, otherwise && expressions.value(otherwise));
  }

  /** An aggregate of the whole partition, which is joined back to each of its rows. */
  #total(written: FuncCall, partition: Expr[]): Expr {
    const { call, result } = bindAggregate(written, this.#clause.expressions);
    const { location } = call;
    this.#totals.push((left) => {
      const fields = partition.map((value) => ({ name: value.column?.name ?? "key", value }));
      const right = { ...groupedBy(left, fields, location), calls: [call] };
      const conditions = [...right.groups].map(([group, value]) =>
        sameAs(value, columnExpr(group, location)),
      );
      return { op: "join", kind: "inner", left, right, conditions, location };
    });
    return result;
  }
}

/** The first or last value of a frame. It travels in a list, as those aggregates skip null. */
function pick(fn: "first" | "last", name: string, value: Expr): { call: Call; result: Expr } {
  const { location } = value;
  const type: SqlType = { name: "array", of: value.type };
  const of = derive(type, location, [value], ([{ code }]) => ({ code: `[${code}]`, isNullable: false }));
  const column = { name, type };
  const result = derive(value.type, location, [columnExpr(column, location)], ([{ code }]) => ({
    code: `${code}[0]`,
    isNullable: true,
  }));
  return { call: { column, fn, of, location }, result };
}
