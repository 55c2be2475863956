import type { Column, Expr } from "../plan/expr.ts";
import type { Output } from "../plan/plan.ts";
import { expressionsOf, partsOfCall, readersFirst } from "../plan/walk.ts";
import { FilterPusher } from "./filters.ts";
import { limitRanks } from "./ranks.ts";

export interface Optimised {
  outputs: Output[];
  /** The columns that bear on a result. */
  needed: Set<Column>;
}

export function optimise(written: Output[]): Optimised {
  const roots = written.map(({ plan }) => plan);
  const pusher = new FilterPusher(roots);
  const outputs = written.map((output) => ({ ...output, plan: pusher.push(output.plan) }));
  limitRanks(outputs.map(({ plan }) => plan));
  return { outputs, needed: neededColumns(outputs) };
}

function neededColumns(outputs: Output[]): Set<Column> {
  const needed = new Set<Column>();
  const need = (values: Expr[]) => {
    for (const { uses } of values) for (const column of uses) needed.add(column);
  };
  need(outputs.flatMap(({ fields }) => fields.map(({ value }) => value)));
  for (const plan of readersFirst(outputs.map((output) => output.plan))) {
    if (plan.op === "project") {
      need([...plan.values].flatMap(([column, value]) => (needed.has(column) ? value : [])));
    } else if (plan.op === "aggregate") {
      need([
        ...plan.groups.values(),
        ...plan.calls.filter(({ column }) => needed.has(column)).flatMap(partsOfCall),
      ]);
    } else {
      need(expressionsOf(plan));
    }
  }
  return needed;
}
