import {
  type ComponentUse,
  defaultInput,
  droppedPort,
  portsOf,
  portsOfUse,
  type Side,
  type Topology,
} from "@casement/topology";
import { findUse, isItem, SEPARATOR } from "./items.ts";
import { findNode } from "./lookup.ts";

/** A port of a node, as an edge names it. */
export interface End {
  node: string;
  port: string;
}

const known = new WeakMap<Topology, Map<ComponentUse, ReturnType<typeof portsOfUse>>>();

/** `portsOfUse`, which stays the same object until the next edit. */
export function cardPorts(topology: Topology, use: ComponentUse): ReturnType<typeof portsOfUse> {
  const byUse = known.get(topology) ?? new Map();
  const ports = byUse.get(use) ?? portsOfUse(topology, use);
  known.set(topology, byUse.set(use, ports));
  return ports;
}

/** The ports on one side of a node's or a component's card. */
export function endsOf(topology: Topology, card: string, side: Side): End[] {
  const use = findUse(topology, card);
  if (use) return cardPorts(topology, use)[side];
  const node = findNode(topology, card);
  return node ? portsOf(node)[side].map((port) => ({ node: card, port })) : [];
}

export function mainEnd(topology: Topology, card: string): End | undefined {
  return endsOf(topology, card, "outputs").find(({ port }) => port !== droppedPort);
}

/** The first of a card's inputs that no edge leads to. */
export function freeEnd(topology: Topology, card: string): End | undefined {
  return endsOf(topology, card, "inputs").find(
    ({ node, port }) =>
      !topology.edges.some(({ to, toPort = defaultInput }) => to === node && toPort === port),
  );
}

/** On a component's card, a handle must name the node as well. */
export function handleOf(card: string, { node, port }: End): string {
  return isItem(card) ? node + SEPARATOR + port : port;
}

export function endAt(card: string, handle: string): End {
  const [node = card, port = handle] = isItem(card) ? handle.split(SEPARATOR) : [];
  return { node, port };
}
