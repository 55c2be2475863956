// The stores that a node needs besides its own, as its work is shared among tasks.

import { inputKind, isStateful, type Plan, type PlanNode } from "@casement/topology";
import { hasStore } from "./stores.ts";

/**
 * Whether the changes to one row of a join's result can come from different tasks, as its join key changes. They then
 * go through a second repartition and store, named `<node>.rows`. See RowGather.java.
 */
export function gathersRows(node: PlanNode): boolean {
  if (node.type !== "join" || node.with !== "two-tables") return false;
  const keepsRightRows = node.kind === "outer" && inputKind(node, "right") === "table";
  return node.leftKey !== null || (keepsRightRows && node.rightKey !== null);
}

/** Whether a node keeps rows by key, and gets them on this port from one that forgets groups. See Recall.java. */
export function recallsRows(plan: Plan, node: PlanNode, port: string): boolean {
  if (node.type !== "top" && node.type !== "join") return false;
  const feedersOf = ({ inputs }: PlanNode, toPort?: string) =>
    plan.nodes.filter(({ id }) =>
      inputs.some(
        (each) => each.from === id && each.carries === "table" && each.toPort === (toPort ?? each.toPort),
      ),
    );
  const feeders = new Set(feedersOf(node, port));
  for (const feeder of feeders)
    if (!isStateful(feeder)) for (const next of feedersOf(feeder)) feeders.add(next);
  return [...feeders].some((feeder) => "forgetAfterMs" in feeder && feeder.forgetAfterMs !== null);
}

/** What follows the name of the node's store in the names of its other stores. */
export function helperStores(plan: Plan, node: PlanNode): string[] {
  // A source has no store under its own name. See DebeziumRows.java.
  if (node.type === "source") return hasStore(node) ? [".rows"] : [];
  const ports = [...new Set(node.inputs.map(({ toPort }) => toPort))].sort();
  const recalls = ports.flatMap((port) => (recallsRows(plan, node, port) ? `.${port}.recall` : []));
  return gathersRows(node) ? [...recalls, ".rows"] : recalls;
}
