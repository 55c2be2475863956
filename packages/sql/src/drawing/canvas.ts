import type { Shape, Topology, TopologyEdge, TopologyNode } from "@casement/topology";
import { flowOfDraft } from "@casement/topology";
import { cardHeight, columnWidth, rowGap, tidyPositions } from "@casement/topology/layout";
import type { SqlType } from "../model/types.ts";
import type { Tap } from "../plan/plan.ts";
import type { CanvasRelation } from "./api.ts";

function typeOfShape({ type, items }: Shape): SqlType {
  if (type === "number") return { name: "numeric" };
  if (type === "text" || type === "boolean") return { name: type };
  return type === "list"
    ? { name: "array", of: items ? typeOfShape(items) : { name: "json" } }
    : { name: "json" };
}

/** Whether the node, or one in front of it, has a clock by which it may hold records back. */
function isHeld(id: string, { nodes, edges }: Topology): boolean {
  const inFront = new Set([id]);
  for (const later of inFront) for (const { from, to } of edges) if (to === later) inFront.add(from);
  return nodes.some((node) => inFront.has(node.id) && flowOfDraft(node)?.clock !== null);
}

export function tapOf({ name, node, port, kind, fields, time }: CanvasRelation, topology: Topology): Tap {
  const isTime = (field: string) => field === time?.field || field === "windowStart" || field === "windowEnd";
  const columns = fields.map((field) => ({
    name: field.name,
    field: field.name,
    type: isTime(field.name) ? { name: "timestamp" as const } : typeOfShape(field),
  }));
  const isStamp = kind === "events" && time !== undefined && !fields.some(({ name }) => name === time.field);
  if (isStamp) columns.push({ name: time.field, field: time.field, type: { name: "timestamp" } });
  const column = kind === "events" ? columns.find(({ field }) => field === time?.field) : undefined;
  return {
    op: "tap",
    name,
    node,
    port,
    kind,
    columns,
    time: column && { column, graceMs: time?.graceMs ?? null, isHeld: isHeld(node, topology), isStamp },
    location: 0,
  };
}

/** The topology with the new nodes, laid out below its own and to the right of those that they read. */
export function withAdded(topology: Topology, nodes: TopologyNode[], edges: TopologyEdge[]): Topology {
  const placed = topology.nodes.flatMap((node) => (node.position ? { node, ...node.position } : []));
  const read = placed.filter(({ node }) => edges.some(({ from }) => from === node.id));
  const left = Math.max(0, ...read.map(({ x }) => x + columnWidth));
  const inTheWay = placed.filter(({ x }) => x + columnWidth > left);
  const top = Math.max(read[0]?.y ?? 0, ...inTheWay.map(({ node, y }) => y + cardHeight(node) + rowGap));
  const positions = tidyPositions({ nodes, edges });
  const added = nodes.map(({ config, ...node }) => {
    const { x = 0, y = 0 } = positions.get(node.id) ?? {};
    return { ...node, position: { x: Math.round(left + x), y: Math.round(top + y) }, config };
  });
  return { ...topology, nodes: [...topology.nodes, ...added], edges: [...topology.edges, ...edges] };
}
