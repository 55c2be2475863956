import type { Aggregate } from "../aggregates/option.ts";
import { droppedPort } from "../definitions/ports.ts";
import type { Plan, PlanNode } from "../model/plan.ts";
import { flowOf } from "../nodes/index.ts";

/** The node that made a sink's rows, seen through the filters, routes and maps behind it. */
export interface Origin {
  node: PlanNode;
  /** Those of its aggregates that reach the sink as they were. */
  aggregates: Aggregate[];
  /** Whether a field reaches the sink as it was. */
  keeps(field: string): boolean;
  keepsKeys: boolean;
}

/** Null where rows of several origins meet, or the rows are dropped records. */
export function originOf(plan: Plan, sink: PlanNode): Origin | null {
  const edited = new Set<string>();
  let [node, keepsKeys, keepsValue] = [sink, true, true];
  for (;;) {
    const [edge, other] = node.inputs;
    const before = plan.nodes.find(({ id }) => id === edge?.from);
    if (!before || other || edge?.fromPort === droppedPort) return null;
    node = before;
    const { passThrough, resultKey, aggregates } = flowOf(node);
    if (passThrough === null) {
      const keeps = (field: string) => keepsValue && !edited.has(field);
      return { node, keeps, keepsKeys, aggregates: (aggregates ?? []).filter(({ as }) => keeps(as)) };
    }
    keepsKeys &&= resultKey.from === "record";
    if (passThrough.kind === "edit") {
      keepsValue &&= !passThrough.replacesValue;
      for (const field of [...passThrough.sets, ...passThrough.drops]) edited.add(field);
    }
  }
}
