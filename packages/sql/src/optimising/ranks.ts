import { type Column, type Expr, orient } from "../plan/expr.ts";
import type { Plan } from "../plan/plan.ts";
import { inputsOf, readersFirst } from "../plan/walk.ts";

/** The highest value of each column in the rows that a plan's readers keep. */
type Bounds = Map<Column, number>;

/** What a comparison with a constant says of a column. With `isAll`, it says nothing more of places from 1. */
function boundOf(condition: Expr): { column: Column; highest: number; isAll: boolean } | undefined {
  const sides = orient(
    condition,
    (side) => side.column !== undefined,
    (side) => side.offset?.from === null,
  );
  const [column, number] = [sides?.left.column, sides?.right.offset?.by];
  if (!sides || !column || number === undefined) return undefined;
  if (sides.operator === ">=" && number <= 1) return { column, highest: Infinity, isAll: true };
  if (!["<", "<=", "="].includes(sides.operator)) return undefined;
  return {
    column,
    highest: sides.operator === "<" ? number - 1 : number,
    isAll: sides.operator !== "=" || number === 1,
  };
}

function boundsBelow(plan: Plan, above: Bounds): Bounds {
  const bounds: Bounds = new Map(plan.op === "filter" || plan.op === "flatten" ? above : []);
  if (plan.op === "project") {
    for (const [own, { column }] of plan.values) {
      if (column && above.has(own)) bounds.set(column, above.get(own) ?? Infinity);
    }
  }
  if (plan.op === "filter") {
    for (const { column, highest } of plan.conditions.flatMap((one) => boundOf(one) ?? []))
      bounds.set(column, Math.min(highest, bounds.get(column) ?? Infinity));
  }
  return bounds;
}

function limitOf(plan: Plan, column: Column): number {
  if (plan.op === "rank" && plan.column === column) return plan.limit ?? Infinity;
  if (plan.op === "filter") return limitOf(plan.input, column);
  const inner = plan.op === "project" && plan.values.get(column)?.column;
  return inner ? limitOf(plan.input, inner) : Infinity;
}

/** Gives each rank the highest place that its readers keep, and removes the conditions that say no more than that. */
export function limitRanks(roots: Plan[]): void {
  const plans = readersFirst(roots);
  const kept = new Map<Plan, Bounds>(roots.map((root) => [root, new Map()]));
  for (const plan of plans) {
    const above = kept.get(plan) ?? new Map();
    const highest = plan.op === "rank" ? above.get(plan.column) : undefined;
    if (plan.op === "rank" && highest !== undefined && highest < Infinity) plan.limit = Math.max(1, highest);
    const bounds = boundsBelow(plan, above);
    for (const input of inputsOf(plan)) {
      const others = kept.get(input) ?? bounds;
      kept.set(
        input,
        new Map([...bounds].map(([column, own]) => [column, Math.max(own, others.get(column) ?? Infinity)])),
      );
    }
  }
  for (const plan of plans) {
    if (plan.op !== "filter") continue;
    plan.conditions = plan.conditions.filter((condition) => {
      const bound = boundOf(condition);
      const limit = bound?.isAll ? limitOf(plan.input, bound.column) : Infinity;
      return limit === Infinity || limit > (bound?.highest ?? 0);
    });
  }
}
