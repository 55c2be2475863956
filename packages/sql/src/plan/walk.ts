import { sqlLimits } from "../model/limits.ts";
import { Refusal } from "../model/refusal.ts";
import type { Column, Expr } from "./expr.ts";
import type { Call, Plan } from "./plan.ts";

export function inputsOf(plan: Plan): Plan[] {
  if (plan.op === "join") return [plan.left, plan.right];
  if (plan.op === "union") return plan.inputs;
  return "input" in plan ? [plan.input] : [];
}

/** Each plan once, and after all that read it. */
export function readersFirst(roots: Plan[]): Plan[] {
  const readers = countReaders(roots);
  const order: Plan[] = [];
  const release = (plan: Plan) => {
    const left = (readers.get(plan) ?? 0) - 1;
    readers.set(plan, left);
    if (left === 0) order.push(plan);
  };
  roots.forEach(release);
  for (const plan of order) inputsOf(plan).forEach(release);
  return order;
}

export function countReaders(roots: Plan[]): Map<Plan, number> {
  const readers = new Map<Plan, number>();
  const add = (plan: Plan) => readers.set(plan, (readers.get(plan) ?? 0) + 1);
  roots.forEach(add);
  for (const plan of readers.keys()) inputsOf(plan).forEach(add);
  return readers;
}

export function partsOfCall({ of, where }: Call): Expr[] {
  return [of, where].filter((part) => part !== undefined);
}

/** What a plan works out from the rows of its inputs. */
export function expressionsOf(plan: Plan): Expr[] {
  switch (plan.op) {
    case "filter":
      return plan.conditions;
    case "project":
      return [...plan.values.values()];
    case "join":
      return plan.asOf?.time ? [...plan.conditions, plan.asOf.time] : plan.conditions;
    case "aggregate":
      return [...plan.groups.values(), ...plan.calls.flatMap(partsOfCall)];
    case "windows":
      return [plan.time, ...((plan.shape.kind === "session" && plan.shape.partition) || [])];
    case "rank":
      return [...plan.partition, ...plan.order.map(({ by }) => by)];
    case "running":
      return [...plan.partition, plan.time, ...plan.calls.flatMap(partsOfCall)];
    case "flatten":
      return [plan.of];
    default:
      return [];
  }
}

export function columnsOf(plan: Plan): Column[] {
  switch (plan.op) {
    case "scan":
      return plan.table.columns;
    case "tap":
      return plan.columns;
    case "filter":
      return columnsOf(plan.input);
    case "project":
      return [...plan.values.keys()];
    case "join":
      if (plan.kind === "semi" || plan.kind === "anti") return columnsOf(plan.left);
      return [...columnsOf(plan.left), ...columnsOf(plan.right), ...(plan.matched ? [plan.matched] : [])];
    case "aggregate":
      return [...plan.groups.keys(), ...plan.calls.map(({ column }) => column)];
    case "windows":
      return [...columnsOf(plan.input), plan.start, plan.end];
    case "rank":
      return [...columnsOf(plan.input), plan.column];
    case "running":
      return [...columnsOf(plan.input), ...plan.calls.map(({ column }) => column)];
    case "flatten":
      return [...columnsOf(plan.input), plan.item, plan.place];
    case "union":
      return plan.inputs.slice(0, 1).flatMap(columnsOf);
  }
}

/** Optimising and lowering recurse over a plan, and so need it to be shallow. */
export function requireFewSteps(root: Plan): void {
  const steps = new Map<Plan, number>();
  for (const plan of readersFirst([root]).toReversed()) {
    const own = 1 + Math.max(0, ...inputsOf(plan).map((input) => steps.get(input) ?? 0));
    steps.set(plan, own);
    if (own <= sqlLimits.steps) continue;
    const cause = `The way from a table to here has more steps than the limit of ${sqlLimits.steps}.`;
    throw new Refusal(plan.location, cause, "Split the SQL into several topologies.");
  }
}
