import {
  type Column,
  type Expr,
  MAX_INLINED_SIZE,
  orient,
  substitute,
  usesAny,
  usesOnly,
} from "../plan/expr.ts";
import { filtered, type Join, type Plan } from "../plan/plan.ts";
import { columnsOf, countReaders } from "../plan/walk.ts";

/** Moves each condition as far towards the tables as it can go. One that reads both sides of an inner join ends in it. */
export class FilterPusher {
  readonly #readers: Map<Plan, number>;
  readonly #shared = new Map<Plan, Plan>();

  constructor(roots: Plan[]) {
    this.#readers = countReaders(roots);
  }

  /** The plan with these conditions on its rows. They stop at a plan that others read too. */
  push(plan: Plan, conditions: Expr[] = []): Plan {
    if (!this.#isShared(plan)) return this.#into(plan, conditions);
    const done = this.#shared.get(plan) ?? this.#into(plan, []);
    this.#shared.set(plan, done);
    return filtered(done, conditions);
  }

  #isShared(plan: Plan): boolean {
    return (this.#readers.get(plan) ?? 0) > 1;
  }

  #into(plan: Plan, conditions: Expr[]): Plan {
    if (plan.op === "scan" || plan.op === "tap") return filtered(plan, conditions);
    if (plan.op === "filter") return this.push(plan.input, [...plan.conditions, ...conditions]);
    if (plan.op === "union")
      return { ...plan, inputs: plan.inputs.map((input) => this.push(input, conditions)) };
    if (plan.op === "join")
      return isPlain(plan) ? this.#innerJoins(plan, conditions) : this.#join(plan, conditions);
    const moved = conditions.map((condition) => below(plan, condition));
    const input = this.push(
      plan.input,
      moved.filter((condition) => condition !== undefined),
    );
    const outer = plan.op === "project" && moved.some(Boolean) && { hasOuterFilter: true };
    return filtered(
      { ...plan, ...outer, input },
      conditions.filter((_, index) => !moved[index]),
    );
  }

  #join(join: Join, conditions: Expr[]): Plan {
    const { kind } = join;
    const [left, right] = [new Set(columnsOf(join.left)), new Set(columnsOf(join.right))];
    const [above, on] = [[...conditions], [...join.conditions]];
    const toLeft = kind === "outer" ? [] : take(above, (one) => usesOnly(one, left));
    if (kind === "inner" || kind === "semi") toLeft.push(...take(on, (one) => usesOnly(one, left)));
    // Without the versions that fail a condition, older ones would be in force.
    const toRight = kind === "outer" || join.asOf?.time ? [] : take(on, (one) => usesOnly(one, right));
    const sides = { left: this.push(join.left, toLeft), right: this.push(join.right, toRight) };
    return filtered({ ...join, ...sides, conditions: on }, above);
  }

  /** Keeps the written order, except that a table waits until it has a key in common with those before it. */
  #innerJoins(top: Join, conditions: Expr[]): Plan {
    const pool = [...conditions];
    const waiting: { plan: Plan; columns: Set<Column>; location: number }[] = [];
    let first: Plan = top;
    while (
      (first === top || !this.#isShared(first)) &&
      (first.op === "filter" || (first.op === "join" && isPlain(first)))
    ) {
      pool.unshift(...first.conditions);
      if (first.op === "join")
        waiting.unshift({
          plan: first.right,
          columns: new Set(columnsOf(first.right)),
          location: first.location,
        });
      first = first.op === "join" ? first.left : first.input;
    }
    const joined = new Set(columnsOf(first));
    let left = this.push(
      first,
      take(pool, (one) => usesOnly(one, joined)),
    );
    const isOf = (columns: Set<Column>) => (side: Expr) => side.uses.size > 0 && usesOnly(side, columns);
    const hasKey = ({ columns }: { columns: Set<Column> }) =>
      pool.some((one) => orient(one, isOf(joined), isOf(columns))?.operator === "=");
    for (;;) {
      const [next] = waiting.splice(Math.max(0, waiting.findIndex(hasKey)), 1);
      if (!next) return filtered(left, pool);
      const right = this.push(
        next.plan,
        take(pool, (one) => usesOnly(one, next.columns)),
      );
      for (const column of next.columns) joined.add(column);
      const on = take(pool, (one) => usesOnly(one, joined));
      left = { op: "join", kind: "inner", left, right, conditions: on, location: next.location };
    }
  }
}

function isPlain({ kind, asOf }: Join): boolean {
  return kind === "inner" && !asOf;
}

/** Removes the conditions that pass the test, and gives them. */
function take(conditions: Expr[], test: (condition: Expr) => boolean): Expr[] {
  const all = conditions.splice(0);
  conditions.push(...all.filter((condition) => !test(condition)));
  return all.filter(test);
}

function plainColumns(values: Expr[]): Set<Column> {
  return new Set(values.flatMap(({ column }) => column ?? []));
}

/** The condition as it reads in front of a step, if it means the same there. */
function below(plan: Extract<Plan, { input: Plan }>, condition: Expr): Expr | undefined {
  const inlined = (values: Map<Column, Expr>) => {
    const result = substitute(condition, values);
    return result.size <= Math.max(condition.size, MAX_INLINED_SIZE) ? result : undefined;
  };
  const onlyIf = (isSame: boolean) => (isSame ? condition : undefined);
  switch (plan.op) {
    case "filter":
      return condition;
    case "project":
      return inlined(plan.values);
    case "aggregate": {
      // A condition on a window's bounds would come between the window and its aggregates.
      const isOnTime = [...condition.uses].some(({ type }) => type.name === "timestamp");
      return plan.groups.size > 0 && !isOnTime && usesOnly(condition, plan.groups)
        ? inlined(plan.groups)
        : undefined;
    }
    case "windows":
      if (plan.shape.kind === "session")
        return onlyIf(usesOnly(condition, plainColumns(plan.shape.partition ?? [])));
      return onlyIf(!usesAny(condition, new Set([plan.start, plan.end])));
    case "rank":
    case "running":
      return onlyIf(usesOnly(condition, plainColumns(plan.partition)));
    case "flatten":
      return onlyIf(!usesAny(condition, new Set([plan.item, plan.place])));
  }
}
