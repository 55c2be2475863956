import { sqlLimits } from "../model/limits.ts";
import { Refusal } from "../model/refusal.ts";
import {
  type Column,
  columnExpr,
  type Expr,
  isEquality,
  orient,
  sameAs,
  substitute,
  usesAny,
  usesOnly,
} from "../plan/expr.ts";
import { type Aggregate, filtered, type Plan, type Project } from "../plan/plan.ts";
import { fieldsOf, groupedBy } from "../plan/relations.ts";
import { expressionsOf, readersFirst } from "../plan/walk.ts";
import { compare } from "./expressions.ts";

/** A plan that reads no column of the outer query, and the conditions that tie its rows to an outer row. */
export interface Untied {
  plan: Plan;
  ties: Expr[];
}

/** Moves the conditions of a subquery that read the outer query up and out of it, so that it becomes one side of a join. */
export class Correlation {
  readonly #outerPlan: Plan;
  readonly #outer: ReadonlySet<Column>;

  constructor(outerPlan: Plan, outer: ReadonlySet<Column>) {
    this.#outerPlan = outerPlan;
    this.#outer = outer;
  }

  isTied = (expr: Expr): boolean => usesAny(expr, this.#outer);

  untie(plan: Plan): Untied {
    const culprit = this.#outer.size > 0 && readersFirst([plan]).flatMap(expressionsOf).find(this.isTied);
    if (!culprit) return { plan, ties: [] };
    const tied = expressionsOf(plan).filter(this.isTied);
    const own = expressionsOf(plan).filter((expr) => !this.isTied(expr));
    if (plan.op === "filter") {
      const input = this.untie(plan.input);
      return { plan: filtered(input.plan, own), ties: [...input.ties, ...tied] };
    }
    if (plan.op === "aggregate" && plan.groups.size > 0) return this.untieAggregate(plan);
    if (plan.op === "join" && plan.kind === "inner" && !plan.asOf) {
      const [left, right] = [this.untie(plan.left), this.untie(plan.right)];
      const join = { ...plan, left: left.plan, right: right.plan, conditions: own };
      const ties = [...left.ties, ...right.ties, ...tied];
      // Where both sides read the same rows, as for OVER (PARTITION BY …), each join doubles the ties and the work.
      if (ties.length > sqlLimits.ties) {
        const cause = `The subquery's joins read the outer query more often than the limit of ${sqlLimits.ties}.`;
        throw new Refusal(culprit.location, cause, "Compare with the outer query after the joins and OVER.");
      }
      return { plan: join, ties };
    }
    if (tied.length > 0) throw tooDeep(tied[0] ?? culprit);
    if (plan.op === "project") return this.#untieProject(plan);
    if (plan.op === "join" && plan.kind !== "outer" && this.untie(plan.right).ties.length === 0) {
      const left = this.untie(plan.left);
      return { plan: { ...plan, left: left.plan }, ties: left.ties };
    }
    if (plan.op === "flatten") {
      const input = this.untie(plan.input);
      return { plan: { ...plan, input: input.plan }, ties: input.ties };
    }
    if (plan.op !== "rank") throw tooDeep(culprit);
    const { plan: input, pairs } = this.#partition(this.untie(plan.input), []);
    const partition = [...plan.partition, ...pairs.map(({ inner }) => inner)];
    return { plan: { ...plan, input, partition }, ties: pairs.map(({ tie }) => tie) };
  }

  /** With no groups of its own, an outer row that has no inner rows gets no row, which the caller must make up for. */
  untieAggregate(plan: Aggregate): Untied {
    const { plan: input, pairs, copies } = this.#partition(this.untie(plan.input), expressionsOf(plan));
    if (pairs.length > 0 && readsSessions(plan)) {
      const cause = "Sessions can't be made anew for each row of the outer query.";
      throw new Refusal(plan.location, cause, "Group the sessions in a view, and read that in the subquery.");
    }
    const own = (expr: Expr) => substitute(expr, copies);
    const groups = new Map([...plan.groups].map(([column, value]) => [column, own(value)]));
    const ties = pairs.map(({ inner, outer, tie }) => {
      const column = { name: inner.column?.name ?? "key", type: inner.type };
      groups.set(column, inner);
      const [left, right] = [columnExpr(column, tie.location), outer];
      return tie.comparison?.operator === "same" ? sameAs(left, right) : compare("=", left, right);
    });
    const calls = plan.calls.map((call) => ({
      ...call,
      of: call.of && own(call.of),
      where: call.where && own(call.where),
    }));
    return { plan: { ...plan, input, groups, calls }, ties };
  }

  #untieProject(plan: Project): Untied {
    const input = this.untie(plan.input);
    const values = new Map(plan.values);
    const passed = new Map<Column, Expr>();
    for (const column of input.ties.flatMap(({ uses }) => [...uses])) {
      if (this.#outer.has(column) || passed.has(column)) continue;
      const copy = { ...column };
      values.set(copy, columnExpr(column, plan.location));
      passed.set(column, columnExpr(copy, plan.location));
    }
    return {
      plan: { ...plan, input: input.plan, values },
      ties: input.ties.map((tie) => substitute(tie, passed)),
    };
  }

  /**
   * Finds values of the inner rows that say which outer rows they belong to. Equalities give them at once. Any other
   * tie takes a join with the different outer values, whose `copies` then stand in for the outer columns.
   */
  #partition({ plan, ties }: Untied, others: Expr[]): Partitioned {
    const pairs = ties.flatMap((tie) => {
      const sides = orient(
        tie,
        (side) => !this.isTied(side),
        (side) => usesOnly(side, this.#outer),
      );
      const isKey = sides && isEquality(sides.operator) && sides.left.type.name !== "unknown";
      return isKey ? { inner: sides.left, outer: sides.right, tie } : [];
    });
    if (pairs.length === ties.length && !others.some(this.isTied)) return { plan, pairs, copies: new Map() };

    const { location } = plan;
    const used = [...this.#outer].filter((column) =>
      [...ties, ...others].some(({ uses }) => uses.has(column)),
    );
    const domain = groupedBy(this.#outerPlan, fieldsOf(used, location), location);
    const copied = [...domain.groups].map(([copy, outer]) => ({ inner: columnExpr(copy, location), outer }));
    const copies = new Map(
      copied.flatMap(({ inner, outer }) => (outer.column ? [[outer.column, inner]] : [])),
    );
    const conditions = ties.map((tie) => substitute(tie, copies));
    return {
      plan: { op: "join", kind: "inner", left: plan, right: domain, conditions, location },
      pairs: copied.map((pair) => ({ ...pair, tie: sameAs(pair.inner, pair.outer) })),
      copies,
    };
  }
}

interface Partitioned {
  plan: Plan;
  pairs: { inner: Expr; outer: Expr; tie: Expr }[];
  copies: Map<Column, Expr>;
}

/** Sessions are those of the groups that read them, so one more group would make other sessions. */
function readsSessions({ input }: Aggregate): boolean {
  let plan = input;
  while (plan.op === "filter" || plan.op === "project") plan = plan.input;
  return plan.op === "windows" && plan.shape.kind === "session" && !plan.shape.partition;
}

function tooDeep({ location }: Expr): Refusal {
  const remedy = "Use it in the WHERE clause of the subquery itself, or write a join.";
  return new Refusal(location, "A column of the outer query can't be used this deep in a subquery.", remedy);
}
