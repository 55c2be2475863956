// A node behind a table takes a row back by working it out again, so it relies on every row having come the same way.
// The built-in engine mends that after an edit, from the table's present rows. Here those lie on other tasks.

import {
  type CarryOver,
  digest,
  isStateful,
  optionsDigest,
  type Plan,
  type PlanNode,
  type Problem,
  type StateIdentity,
  takesTable,
} from "@casement/topology";

/** Stands for the settings that a node's rows, or those that it has been sent, can't outlive. Null if it has none. */
export function rowsDigest(plan: Plan, node: PlanNode): string | null {
  if (node.type === "sink") {
    // A row that comes straight from its table is right again at its next change, and no delete is missed.
    const isDirect = tablesInto(plan, node).every(({ feeder }) => keepsRows(feeder));
    return takesTable(node) ? String(digest(isDirect ? [] : shapesInto(plan, node))) : null;
  }
  if (takesTable(node)) return isStateful(node) ? shapeOf(plan, node) : null;
  // Rows that were stored while nothing expired have no timers.
  if (node.type === "latest") return String(digest([node.expireAfterMs !== null]));
  if (node.type === "aggregate")
    return String(digest([node.forgetAfterMs !== null, ...(node.keepEmpty ? ["keepEmpty"] : [])]));
  return node.type === "top" ? shapeOf(plan, node) : null;
}

/** For each node that gives or takes a table: a digest of all such nodes that it is connected with. */
export function tableGroupDigests(plan: Plan): Map<string, string> {
  const groups = new Map<string, Set<PlanNode>>();
  for (const node of plan.nodes.filter((each) => each.gives === "table" || takesTable(each))) {
    const group = new Set([
      node,
      ...tablesInto(plan, node).flatMap(({ feeder }) => [...(groups.get(feeder.id) ?? [])]),
    ]);
    for (const { id } of group) groups.set(id, group);
  }
  const digestOf = (group: Set<PlanNode>) =>
    digest([...group].flatMap((node) => rowsDigest(plan, node) ?? []).sort());
  return new Map([...groups].map(([id, group]) => [id, String(digestOf(group))]));
}

/** What stands in the way of giving a plan the state of an earlier version, whose nodes were saved with their `rowsDigest`. */
export function tableEditProblems(
  plan: Plan,
  { changes, earlier }: CarryOver<StateIdentity & { rows?: string }>,
): Problem[] {
  const isKept = ({ id }: PlanNode) => changes.some(({ node, outcome }) => node === id && outcome === "kept");
  return plan.nodes.flatMap((node): Problem[] => {
    const rows = rowsDigest(plan, node);
    if (rows === null) return [];
    const isOutOfStep = keepersInto(plan, node).some((keeper) => isKept(keeper) !== isKept(node));
    if (isOutOfStep || (isKept(node) && earlier.get(node.id)?.rows !== rows)) {
      const edited = tablesUpTo(plan, node).find(
        (each) => earlier.get(each.id)?.settings !== optionsDigest(each),
      );
      const edit = edited === undefined || edited === node ? "The edit" : `The edit of "${edited.id}"`;
      const message = `${edit} changes the rows that this node should have, and Kafka Streams can't work them out again from a table.`;
      const remedy = "Reset and reprocess (--reset on the command line), or undo the edit.";
      return [{ severity: "error", code: "table-edited", node: node.id, message, remedy }];
    }
    if (node.type !== "sink" || !isKept(node)) return [];
    const isEdited = (keeper: PlanNode) =>
      keeper.type === "aggregate" && earlier.get(keeper.id)?.settings !== optionsDigest(keeper);
    if (!keepersInto(plan, node).some(isEdited)) return [];
    const message = "The rows that it has written keep their old fields until they next change.";
    const remedy = "To write them all anew, reset and reprocess.";
    return [{ severity: "warning", code: "rows-not-rewritten", node: node.id, message, remedy }];
  });
}

/** Of a node that gives a table. */
function keepsRows(node: PlanNode): boolean {
  return node.type === "source" || isStateful(node);
}

function tablesInto(plan: Plan, { inputs }: PlanNode): { feeder: PlanNode; ports: string[] }[] {
  return inputs.flatMap(({ from, fromPort, toPort, carries }) => {
    const feeder = plan.nodes.find(({ id }) => id === from);
    return carries === "table" && feeder ? { feeder, ports: [fromPort, toPort] } : [];
  });
}

/** A node and all whose tables lead to it, upstream first. */
function tablesUpTo(plan: Plan, node: PlanNode): PlanNode[] {
  const found = new Set([node]);
  for (const each of found) for (const { feeder } of tablesInto(plan, each)) found.add(feeder);
  return plan.nodes.filter((each) => found.has(each));
}

/** The nearest nodes in front that keep the tables which a node takes. */
function keepersInto(plan: Plan, node: PlanNode): PlanNode[] {
  return tablesInto(plan, node).flatMap(({ feeder }) =>
    keepsRows(feeder) ? feeder : keepersInto(plan, feeder),
  );
}

function shapesInto(plan: Plan, node: PlanNode): string[] {
  return tablesInto(plan, node)
    .map(({ feeder, ports }) => [...ports, shapeOf(plan, feeder)].join(" "))
    .sort();
}

/** Paths that part and meet again would ask for the same node many times. */
const shapes = new WeakMap<PlanNode, string>();

/** Stands for how a node makes its rows of what it has stored. Those of a latest or a source are stored as they are. */
function shapeOf(plan: Plan, node: PlanNode): string {
  const shape =
    shapes.get(node) ??
    String(
      digest([
        node.type === "latest" || node.type === "source" ? "" : optionsDigest(node),
        shapesInto(plan, node),
      ]),
    );
  shapes.set(node, shape);
  return shape;
}
