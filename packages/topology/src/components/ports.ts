import { resolveEdge } from "../analysis/graph/graph.ts";
import type { PlanEdge } from "../definitions/placement.ts";
import { defaultInput, defaultOutput, droppedPort } from "../definitions/ports.ts";
import { claimId } from "../model/names.ts";
import type { ComponentPort, ComponentUse, Topology } from "../model/topology.ts";
import { portsOf } from "../nodes/index.ts";
import { limits } from "../values/limits.ts";
import { componentOf, inverted, membersOf } from "./uses.ts";

export type Side = "inputs" | "outputs";
export const sides = ["inputs", "outputs"] as const;

/** A port of one of a use's nodes, which it names by the topology's id. */
export interface OfferedPort extends ComponentPort {
  /** An edge joins it to a node outside. */
  isConnected: boolean;
  /** The use's component has it. */
  isDeclared: boolean;
  /** No edge joins it to a node inside, and it is not for dropped records. */
  isLoose: boolean;
}

export function endOf(edge: PlanEdge, side: Side): { node: string; port: string; other: string } {
  return side === "inputs"
    ? { node: edge.to, port: edge.toPort, other: edge.from }
    : { node: edge.from, port: edge.fromPort, other: edge.to };
}

/** Every port that the nodes of a use could show on one side, each under a name of its own. */
export function offeredPorts(
  topology: Topology,
  use: ComponentUse,
  side: Side,
  declared: readonly ComponentPort[],
): OfferedPort[] {
  const innerIds = inverted(use.nodes);
  const keyOf = (node: string | undefined, port: string) => `${node}\n${port}`;
  const ends = topology.edges
    .map((edge) => endOf(resolveEdge(edge), side))
    .filter(({ node }) => innerIds.has(node));
  const joined = (inside: boolean) =>
    new Set(
      ends.filter(({ other }) => innerIds.has(other) === inside).map(({ node, port }) => keyOf(node, port)),
    );
  const [within, without] = [joined(true), joined(false)];
  const places = new Map(declared.map(({ node, port }, index) => [keyOf(use.nodes[node], port), index]));

  const ports = membersOf(topology, use).flatMap((member) => {
    // An edge may name a port that the node has lost, and must still be drawn.
    const named = ends.filter(({ node }) => node === member.id).map(({ port }) => port);
    return [...new Set([...portsOf(member)[side], ...named])].map((port) => {
      const key = keyOf(member.id, port);
      const isLoose = !within.has(key) && port !== droppedPort;
      return { node: member.id, port, place: places.get(key), isConnected: without.has(key), isLoose };
    });
  });
  const rank = ({ place, isConnected, isLoose }: (typeof ports)[number]) =>
    place ?? declared.length + (isConnected ? 0 : isLoose ? 1 : 2);
  const taken = new Set(declared.map(({ name }) => name));
  return ports
    .toSorted((a, b) => rank(a) - rank(b))
    .map(({ place, ...end }) => {
      const inner = (innerIds.get(end.node) ?? "").slice(0, limits.idLength / 2);
      const isUsual = end.port === defaultInput || end.port === defaultOutput;
      const wanted = !taken.has(end.port) ? end.port : isUsual ? inner : `${inner} ${end.port.slice(0, 40)}`;
      const name = place === undefined ? undefined : declared[place]?.name;
      return { ...end, name: name ?? claimId(wanted, taken), isDeclared: name !== undefined };
    });
}

/** The ports on a use's card: those of its component, and any other that an edge from outside has come to use. */
export function portsOfUse(topology: Topology, use: ComponentUse): Record<Side, OfferedPort[]> {
  const shown = (side: Side) =>
    offeredPorts(topology, use, side, componentOf(topology, use)[side]).filter(
      ({ isDeclared, isConnected }) => isDeclared || isConnected,
    );
  return { inputs: shown("inputs"), outputs: shown("outputs") };
}
