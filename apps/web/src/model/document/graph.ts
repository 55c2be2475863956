import {
  defaultOutput,
  droppedPort,
  edgeId,
  freeId,
  type Point,
  plainEdge,
  portsOf,
  reservedIds,
  type Topology,
  type TopologyEdge,
  type TopologyNode,
  withUses,
  withValuesRenamed,
} from "@casement/topology";
import { itemId, withAnnotations, withMemberIds } from "./items.ts";
import { portMoves } from "./named-ports.ts";
import type { End } from "./ports.ts";

export { freeId, type Point, plainEdge, reservedIds };

/** Some nodes and the edges between them, with any cards, frames and notes, as on the clipboard. */
export type Fragment = Pick<Topology, "nodes" | "edges" | "uses" | "components" | "frames" | "notes">;

export function mainOutput(node: TopologyNode): string | undefined {
  return portsOf(node).outputs.find((port) => port !== droppedPort);
}

/** `nodes` may also hold the ids of items. A component's card takes its nodes with it. */
export function withoutItems(
  topology: Topology,
  nodes: readonly string[],
  edges: readonly string[],
): Topology {
  const gone = new Set(withMemberIds(topology, nodes));
  const stays = (edge: TopologyEdge): boolean =>
    !gone.has(edge.from) && !gone.has(edge.to) && !edges.includes(edgeId(edge));
  return {
    ...withAnnotations(topology, (each, item) => (gone.has(item) ? null : each)),
    nodes: topology.nodes.filter((node) => !gone.has(node.id)),
    edges: topology.edges.filter(stays),
  };
}

export function canSplice(node: TopologyNode): boolean {
  return portsOf(node).inputs.length > 0 && mainOutput(node) !== undefined;
}

/** Puts a node or a component in the middle of an edge. The halves take the edge's place, as the order of edges matters. */
export function withSpliced(topology: Topology, input: End, output: End, id: string): Topology {
  const halves = (edge: TopologyEdge): TopologyEdge[] => [
    plainEdge({ ...edge, to: input.node, toPort: input.port }),
    plainEdge({ ...edge, from: output.node, fromPort: output.port }),
  ];
  return {
    ...topology,
    edges: topology.edges.flatMap((edge) => (edgeId(edge) === id ? halves(edge) : edge)),
  };
}

/** Replaces a node. The edges of a renamed output follow it, and those of a removed branch go with it. */
export function withNode(topology: Topology, before: TopologyNode, after: TopologyNode): Topology {
  const moves = portMoves(before, after);
  const follow = (edge: TopologyEdge): TopologyEdge[] => {
    const fromPort = edge.from === before.id ? moves.get(edge.fromPort ?? defaultOutput) : undefined;
    if (fromPort === undefined) return [edge];
    return fromPort === null ? [] : [plainEdge({ ...edge, fromPort })];
  };
  return {
    ...topology,
    nodes: topology.nodes.map((node) => (node === before ? after : node)),
    edges: moves.size > 0 ? topology.edges.flatMap(follow) : topology.edges,
  };
}

/** It remembers its first id, by which any version that was or will be deployed knows it. */
function renamed({ id, renamedFrom = id, ...node }: TopologyNode, newId: string): TopologyNode {
  return { id: newId, ...(renamedFrom !== newId && { renamedFrom }), ...node };
}

export function withId(topology: Topology, id: string, newId: string): Topology {
  const follow = (name: string): string => (name === id ? newId : name);
  const uses = topology.uses?.map((use) => ({
    ...use,
    nodes: withValuesRenamed(use.nodes, new Map([[id, newId]])),
  }));
  return {
    ...topology,
    nodes: topology.nodes.map((node) => (node.id === id ? renamed(node, newId) : node)),
    edges: topology.edges.map((edge) => ({ ...edge, from: follow(edge.from), to: follow(edge.to) })),
    ...(uses && { uses }),
  };
}

/** By the ids of nodes and items. It gives the same object if nothing moves. */
export function withPositions(topology: Topology, positions: ReadonlyMap<string, Point>): Topology {
  function newPlace(id: string, old?: Point): Point | undefined {
    const wanted = positions.get(id);
    const position = wanted && { x: Math.round(wanted.x), y: Math.round(wanted.y) };
    return position?.x === old?.x && position?.y === old?.y ? undefined : position;
  }
  function placed<Card extends { position?: Point }>(cards: Card[], idOf: (card: Card) => string): Card[] {
    const moved = cards.map((card) => {
      const position = newPlace(idOf(card), card.position);
      return position ? { ...card, position } : card;
    });
    return moved.every((card, index) => card === cards[index]) ? cards : moved;
  }
  const nodes = placed(topology.nodes, ({ id }) => id);
  const uses = topology.uses && placed(topology.uses, (use) => itemId("uses", use));
  const isSame = nodes === topology.nodes && uses === topology.uses;
  return withAnnotations(isSame ? topology : { ...topology, nodes, ...(uses && { uses }) }, (each, item) => {
    const position = newPlace(item, each);
    return position ? { ...each, ...position } : each;
  });
}

export function fragmentOf(topology: Topology, ids: readonly string[]): Fragment {
  const inside = new Set(withMemberIds(topology, ids));
  const { uses, components } = withUses(
    topology,
    topology.uses?.filter((use) => inside.has(itemId("uses", use))) ?? [],
  );
  const { frames, notes } = withAnnotations(topology, (each, item) => (inside.has(item) ? each : null));
  return {
    nodes: topology.nodes.filter((node) => inside.has(node.id)),
    edges: topology.edges.filter((edge) => inside.has(edge.from) && inside.has(edge.to)),
    ...(uses && { uses, components }),
    ...(frames && { frames }),
    ...(notes && { notes }),
  };
}

/** A copy of a fragment's nodes and edges, moved by `offset`, whose ids don't clash with the topology's. */
export function copyFor(topology: Topology, fragment: Fragment, offset: Point): Fragment {
  const taken = reservedIds(topology);
  const newIds = new Map<string, string>();
  const nodes = fragment.nodes.map(({ renamedFrom, ...node }) => {
    const id = freeId(node.id, taken);
    // A node that was cut and is pasted is still the same one, and a copy is not.
    const isSame = renamedFrom !== undefined && id === node.id && !taken.has(renamedFrom);
    taken.add(id);
    newIds.set(node.id, id);
    const { x, y } = node.position ?? { x: 0, y: 0 };
    return { ...node, id, ...(isSame && { renamedFrom }), position: { x: x + offset.x, y: y + offset.y } };
  });
  const edges = fragment.edges.flatMap((edge) => {
    const [from, to] = [newIds.get(edge.from), newIds.get(edge.to)];
    return from && to ? { ...edge, from, to } : [];
  });
  return { nodes, edges };
}
