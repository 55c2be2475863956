import { membersOf, type Size, type Topology } from "@casement/topology";
import { cardHeight, cardWidth, columnWidth, rowGap } from "@casement/topology/layout";
import { annotationsAt, cardsAt, overlap } from "./boxes.ts";
import { type Fragment, type Point, withPositions } from "./graph.ts";
import { cardOf, type Level, levelOf } from "./items.ts";
import { tidied } from "./tidy.ts";

export { cardHeight, cardWidth, columnWidth, tidied };

/** A topology written by hand has no positions. */
export function positioned(topology: Topology): Topology {
  const { nodes, uses = [] } = topology;
  const top = [...nodes.filter(({ id }) => levelOf(topology, id) === null), ...uses];
  const levels = [
    { id: null, cards: top },
    ...uses.map((use) => ({ id: use.id, cards: membersOf(topology, use) })),
  ];
  return levels
    .filter(({ cards }) => cards.some(({ position }) => !position))
    .reduce((placed, { id }) => tidied(placed, undefined, id), topology);
}

const usualCard: Size = { width: cardWidth, height: 132 };

/** The first place, going down from `wanted`, where a card covers no other card or note. */
export function freeSpot(drawing: Fragment, wanted: Point, level: Level = null, size = usualCard): Point {
  const spot = { x: Math.round(wanted.x), y: Math.round(wanted.y) };
  const boxes = [...cardsAt(drawing, level), ...annotationsAt(drawing, level, "notes")];
  for (;;) {
    const blocker = boxes.find((box) => overlap(box, { ...spot, width: size.width, height: size.height }));
    if (!blocker) return spot;
    spot.y = Math.ceil(blocker.y + blocker.height) + rowGap;
  }
}

/** Where the card that stands for a node is. */
function positionsAt(
  topology: Topology,
  level: Level,
): (node?: string) => (Point & { id: string }) | undefined {
  const cards = new Map(
    cardsAt(topology, level).map((card): [string | undefined, typeof card] => [card.id, card]),
  );
  return (node) => (node === undefined ? undefined : cards.get(cardOf(topology, node, level)));
}

function downstreamOf({ edges }: Topology, id: string): Set<string> {
  const reached = new Set([id]);
  for (const from of reached) {
    for (const edge of edges) if (edge.from === from) reached.add(edge.to);
  }
  reached.delete(id);
  return reached;
}

/**
 * Moves a node that was put on an edge clear of the node before it, and the nodes after it clear of that. A component's
 * edges arrive at the node `id`, and leave from `last`.
 */
export function withRoomFor(
  topology: Topology,
  id: string,
  last = id,
  level = levelOf(topology, id),
): Topology {
  const positionOf = positionsAt(topology, level);
  const own = positionOf(id);
  const before = positionOf(topology.edges.find((edge) => edge.to === id)?.from);
  const after = positionOf(topology.edges.find((edge) => edge.from === last)?.to);
  if (!own || !before || !after || after.x < before.x) return topology;

  const x = Math.max(own.x, before.x + columnWidth);
  const shift = Math.max(0, x + columnWidth - after.x);
  const positions = new Map([[own.id, { x, y: before.y === after.y ? before.y : own.y }]]);
  for (const later of downstreamOf(topology, last)) {
    const position = positionOf(later);
    if (position && position !== own) positions.set(position.id, { x: position.x + shift, y: position.y });
  }
  return withPositions(topology, positions);
}

/** Places a node that was put on an edge beside the node before it, or below whatever stands there. */
export function withPlaceFor(topology: Topology, id: string): Topology {
  const from = topology.edges.find((edge) => edge.to === id)?.from;
  const before = positionsAt(topology, levelOf(topology, id))(from) ?? { x: 0, y: 0 };
  const wanted = { x: before.x + columnWidth, y: before.y };
  const roomy = withRoomFor(withPositions(topology, new Map([[id, wanted]])), id);
  const others = { ...roomy, nodes: roomy.nodes.filter((node) => node.id !== id) };
  return withPositions(roomy, new Map([[id, freeSpot(others, wanted, levelOf(topology, id))]]));
}
