import {
  type Component,
  type ComponentPort,
  type ComponentUse,
  contentOf,
  freeUseId,
  innerPorts,
  isSameComponent,
  type Literal,
  ownParameterName,
  type ParameterValues,
  type Point,
  type Side,
  type Topology,
  withLiteralsPromoted,
  withMembers,
  withParametersBound,
  withUses,
} from "@casement/topology";
import { cardWidth } from "@casement/topology/layout";
import { boundsOf, boxesAt, cardsAt, frameAround, holds, overlap, withCarried } from "./boxes.ts";
import { withPositions } from "./graph.ts";
import { itemId, kindOfAnnotation, type Level, openedUse, withAnnotations } from "./items.ts";
import { freeSpot } from "./layout.ts";

/** Nodes that are added while a component is open become part of it. */
export function withAdopted(topology: Topology, level: Level, ids: readonly string[]): Topology {
  const use = openedUse(topology, level);
  return use ? withUseChanged(topology, withMembers(topology, use, ids)) : topology;
}

export function withUseChanged(topology: Topology, use: ComponentUse): Topology {
  return { ...topology, uses: topology.uses?.map((each) => (each.id === use.id ? use : each)) };
}

/** A use of these nodes that has no component yet, and stands where the first of them does. */
export function groupOf(topology: Topology, ids: readonly string[], name: string): ComponentUse {
  const [first] = cardsAt(topology, null)
    .filter(({ id }) => ids.includes(id))
    .sort((a, b) => a.x - b.x || a.y - b.y);
  const position = { x: first?.x ?? 0, y: first?.y ?? 0 };
  const ordered = topology.nodes.map(({ id }) => id).filter((id) => ids.includes(id));
  return withMembers(
    topology,
    { id: freeUseId(topology, name), component: "", position, nodes: {}, parameters: {} },
    ordered,
  );
}

/** What the user chooses when nodes are saved as a component, or as a new version of one. */
export interface Saving {
  name: string;
  description: string;
  ports: Record<Side, ComponentPort[]>;
  /** Values to turn into parameters. */
  literals: (Literal & { name: string })[];
  /** Where they are not the values that the nodes have now. */
  defaults: ParameterValues;
}

/** The component, and the topology and use that go with it. The topology does the same as before. */
export function captured(
  given: Topology,
  unbound: ComponentUse,
  { name, description, ports, literals, defaults }: Saving,
): { topology: Topology; use: ComponentUse; component: Component } {
  const bound = withParametersBound(given, unbound);
  const wanted = literals.map((literal) => ({ ...literal, name: ownParameterName(bound, literal.name) }));
  const { topology, names } = withLiteralsPromoted(given, wanted);
  const promoted = literals.map((literal, index) => [literal.name, names[index]]);
  const use = { ...bound, parameters: { ...bound.parameters, ...Object.fromEntries(promoted) } };
  const content = contentOf(topology, use);
  const earlier = topology.components?.[use.component];
  const component: Component = {
    name,
    version: earlier?.version ?? 1,
    ...(description && { description }),
    ...content,
    parameters: { ...content.parameters, ...defaults },
    ...innerPorts(use, ports),
  };
  // A library that lacks the name takes this number, which other topologies may know for the earlier nodes.
  if (earlier && !isSameComponent(earlier, component)) component.version++;
  return { topology, use, component };
}

/** Puts a use's nodes where its card was, and makes room for them. */
export function withDetached(topology: Topology, use: ComponentUse): Topology {
  const members = cardsAt(topology, use.id);
  const bounds = boundsOf(members);
  const card = use.position ?? bounds;
  const others = boxesAt(topology, null).filter(({ id }) => id !== itemId("uses", use));
  const isTight = cardsAt(topology, null).some(
    (box) => box.x > card.x && overlap(box, { ...bounds, x: card.x, y: card.y }),
  );
  const pushed = others
    .filter(({ x }) => isTight && x > card.x)
    .map(({ id, x, y }): [string, Point] => [id, { x: x + bounds.width - cardWidth, y }]);
  const shifted = withPositions(topology, withCarried(topology, new Map(pushed)));
  // A frame around the card grows with it.
  const cardBox = { ...bounds, id: "", x: card.x, y: card.y, width: cardWidth };
  const roomy = withAnnotations(shifted, (each, item) => {
    if (kindOfAnnotation(item) !== "frames" || !holds(each, cardBox)) return each;
    const { width, height } = boundsOf([each, frameAround([{ ...cardBox, width: bounds.width }])]);
    return { ...each, width: Math.max(width, each.width + (isTight ? bounds.width - cardWidth : 0)), height };
  });
  const rest = roomy.uses?.filter(({ id }) => id !== use.id) ?? [];
  const outside = {
    ...roomy,
    uses: rest,
    nodes: roomy.nodes.filter(({ id }) => !members.some((member) => member.id === id)),
  };
  const corner = freeSpot(outside, card, null, bounds);
  const places = members.map(({ id, x, y }): [string, Point] => [
    id,
    { x: x - bounds.x + corner.x, y: y - bounds.y + corner.y },
  ]);
  return withPositions(withUses(roomy, rest), new Map(places));
}
