import type { Topology, TopologyNode } from "@casement/topology";
import { cardHeight, cardWidth, columnWidth, rowGap, tidyPositions } from "@casement/topology/layout";
import { type Fragment, type Point, withPositions } from "./graph.ts";

export { cardHeight, cardWidth, columnWidth };

/** Lays the graph out from left to right. `heights` are those of the cards on screen. */
export function tidied(topology: Topology, heights?: ReadonlyMap<string, number>): Topology {
  return withPositions(topology, tidyPositions(topology, heights));
}

/** A topology written by hand has no positions. */
export function positioned(topology: Topology): Topology {
  return topology.nodes.every((node) => node.position) ? topology : tidied(topology);
}

function overlaps(node: TopologyNode, { x, y }: Point): boolean {
  if (!node.position) return false;
  return Math.abs(node.position.x - x) < cardWidth && Math.abs(node.position.y - y) < cardHeight(node);
}

/** The first place, going down from `wanted`, where a card covers no other. */
export function freeSpot({ nodes }: Fragment, wanted: Point): Point {
  const spot = { x: Math.round(wanted.x), y: Math.round(wanted.y) };
  for (;;) {
    const blocker = nodes.find((node) => overlaps(node, spot));
    if (!blocker?.position) return spot;
    spot.y = blocker.position.y + cardHeight(blocker) + rowGap;
  }
}

function downstreamOf({ edges }: Topology, id: string): Set<string> {
  const reached = new Set([id]);
  for (const from of reached) {
    for (const edge of edges) if (edge.from === from) reached.add(edge.to);
  }
  reached.delete(id);
  return reached;
}

/** Moves a node that was put on an edge clear of the node before it, and the nodes after it clear of that. */
export function withRoomFor(topology: Topology, id: string): Topology {
  const positionOf = (wanted?: string): Point | undefined =>
    topology.nodes.find((node) => node.id === wanted)?.position;
  const own = positionOf(id);
  const before = positionOf(topology.edges.find((edge) => edge.to === id)?.from);
  const after = positionOf(topology.edges.find((edge) => edge.from === id)?.to);
  if (!own || !before || !after || after.x < before.x) return topology;

  const x = Math.max(own.x, before.x + columnWidth);
  const shift = Math.max(0, x + columnWidth - after.x);
  const positions = new Map([[id, { x, y: before.y === after.y ? before.y : own.y }]]);
  for (const later of downstreamOf(topology, id)) {
    const position = positionOf(later);
    if (position) positions.set(later, { x: position.x + shift, y: position.y });
  }
  return withPositions(topology, positions);
}

/** Places a node that was put on an edge beside the node before it, or below whatever stands there. */
export function withPlaceFor(topology: Topology, id: string): Topology {
  const from = topology.edges.find((edge) => edge.to === id)?.from;
  const before = topology.nodes.find((node) => node.id === from)?.position ?? { x: 0, y: 0 };
  const wanted = { x: before.x + columnWidth, y: before.y };
  const roomy = withRoomFor(withPositions(topology, new Map([[id, wanted]])), id);
  const others = { ...roomy, nodes: roomy.nodes.filter((node) => node.id !== id) };
  return withPositions(roomy, new Map([[id, freeSpot(others, wanted)]]));
}
