// From a component to nodes of a topology.

import { resolveEdge } from "../analysis/graph/graph.ts";
import { matchByName } from "../compile/versions/match-nodes.ts";
import { claimId, reservedIds } from "../model/names.ts";
import { resolveTopology, withPlaceholdersOn, withReferences } from "../model/parameters.ts";
import {
  type Component,
  type ComponentUse,
  edgeId,
  type Point,
  plainEdge,
  type Topology,
  type TopologyEdge,
  type TopologyNode,
} from "../model/topology.ts";
import { portsOf } from "../nodes/index.ts";
import { limits } from "../values/limits.ts";
import { type ParameterValue, parameterNamed, parameterType } from "../values/parameters.ts";
import { freeUseId } from "./capture.ts";
import { endOf, type Side, sides } from "./ports.ts";
import { componentOf, inverted, membersOf, withoutUnused, withUse } from "./uses.ts";

/** Leaves room for the number that makes it unique, and no half of a character. */
const shortened = (name: string): string => name.slice(0, limits.idLength - 6).replace(/\p{Cs}$/u, "");

/** The name in the topology of a parameter that only this use has, such as `fraudCheck_limit`. */
export function ownParameterName({ id }: { id: string }, name: string): string {
  return shortened(`${id.replace(/[^\p{L}\p{Nd}_]|^\p{Nd}/gu, "_")}_${name}`);
}

/** A topology with one more use of a component, which is the last of its `uses`. */
export function withComponentAdded(topology: Topology, component: Component, position?: Point): Topology {
  const use = {
    id: freeUseId(topology, component.name),
    ...(position && { position }),
    nodes: {},
    parameters: {},
  };
  return withVersion(topology, { ...use, component: "" }, null, component);
}

/**
 * Gives a use the nodes of another version, or those of its own back. A node that both have keeps its id, and so
 * whatever state the edit allows. Parameters keep their values, and edges from outside stay on their ports.
 */
export function withUseUpdated(topology: Topology, use: ComponentUse, component: Component): Topology {
  return withVersion(topology, use, componentOf(topology, use), component);
}

function withVersion(
  given: Topology,
  use: ComponentUse,
  earlier: Component | null,
  component: Component,
): Topology {
  const topology = withPlaceholdersOn(given);
  const { bound, values } = bindParameters(topology, use, component);
  const members = membersOf(topology, use);
  const nodes = placedNodes(topology, use, members, component, bound);
  const ids = new Map([...nodes].map(([inner, { id }]) => [inner, id]));
  const next = { ...use, nodes: Object.fromEntries(ids), parameters: Object.fromEntries(bound) };
  const gone = new Set(members);
  const placed: Topology = {
    ...topology,
    parameters: { ...topology.parameters, ...values },
    nodes: inPlaces(
      topology.nodes,
      (node) => gone.has(node),
      [...nodes.values()],
      ({ type }) => String(type === "source"),
    ),
    edges: placedEdges(topology, { use, earlier }, component, nodes),
  };
  const result = withoutUnused(withUse(placed, next, component), Object.values(use.parameters));
  return given.parameters || bound.size > 0 ? result : resolveTopology(result);
}

function bindParameters(
  { parameters, uses = [] }: Topology,
  use: ComponentUse,
  component: Component,
): { bound: Map<string, string>; values: Record<string, ParameterValue> } {
  const before = new Map(Object.entries(use.parameters));
  const taken = new Set([
    ...Object.keys(parameters ?? {}),
    ...uses.flatMap((each) => Object.values(each.parameters)),
  ]);
  const bound = new Map<string, string>();
  const values: Record<string, ParameterValue> = {};
  for (const [name, fallback] of Object.entries(component.parameters)) {
    const own = before.get(name);
    const value = own === undefined ? undefined : parameterNamed(parameters, own);
    const stays =
      own !== undefined && (value === undefined || parameterType(value) === parameterType(fallback));
    const target = stays ? own : claimId(ownParameterName(use, name), taken);
    bound.set(name, target);
    values[target] = stays ? (value ?? fallback) : fallback;
  }
  return { bound, values };
}

/** By their ids in the component. */
function placedNodes(
  topology: Topology,
  use: ComponentUse,
  members: TopologyNode[],
  component: Component,
  names: ReadonlyMap<string, string>,
): Map<string, TopologyNode> {
  const innerIds = inverted(use.nodes);
  const saved = members.map((member) => ({ id: innerIds.get(member.id) ?? "", type: member.type, member }));
  const matches = matchByName(saved, component.nodes);
  const taken = reservedIds(topology);
  return new Map(
    component.nodes.map(({ renamedFrom: _, ...node }) => {
      const { id, renamedFrom } = matches.get(node.id)?.member ?? {
        id: claimId(shortened(`${use.id}.${node.id}`), taken),
      };
      return [
        node.id,
        { ...withReferences(node, names), id, ...(renamedFrom !== undefined && { renamedFrom }) },
      ];
    }),
  );
}

/** Puts new items where those of their group were, as the order of sources and of a node's edges has a meaning. */
function inPlaces<Item>(
  items: Item[],
  isReplaced: (item: Item) => boolean,
  next: Item[],
  groupOf: (item: Item) => string,
): Item[] {
  const queues = new Map<string, Item[]>();
  for (const item of next.toReversed()) {
    const queue = queues.get(groupOf(item)) ?? [];
    queue.push(item);
    queues.set(groupOf(item), queue);
  }
  const kept = items.flatMap((item) =>
    isReplaced(item) ? (queues.get(groupOf(item))?.splice(-1) ?? []) : [item],
  );
  const placed = new Set(kept);
  return [...kept, ...next.filter((item) => !placed.has(item))];
}

function placedEdges(
  topology: Topology,
  { use, earlier }: { use: ComponentUse; earlier: Component | null },
  component: Component,
  nodes: ReadonlyMap<string, TopologyNode>,
): TopologyEdge[] {
  const innerIds = inverted(use.nodes);
  const staying = new Map([...nodes.values()].map((node) => [node.id, node]));
  const idOf = (inner: string) => nodes.get(inner)?.id ?? inner;

  /** An edge follows its port's name. With none left, it stays on its node if that still has the port. */
  function moved(edge: TopologyEdge, side: Side): TopologyEdge[] {
    const { node, port } = endOf(resolveEdge(edge), side);
    const name = earlier?.[side].find((each) => each.node === innerIds.get(node) && each.port === port)?.name;
    const target = component[side].find((each) => each.name === name);
    if (!target) {
      const same = staying.get(node);
      return same && portsOf(same)[side].includes(port) ? [edge] : [];
    }
    const end =
      side === "inputs"
        ? { to: idOf(target.node), toPort: target.port }
        : { from: idOf(target.node), fromPort: target.port };
    return [plainEdge({ ...edge, ...end })];
  }

  const isInner = ({ from, to }: TopologyEdge) => innerIds.has(from) && innerIds.has(to);
  const inner = component.edges.map((edge) => ({ ...edge, from: idOf(edge.from), to: idOf(edge.to) }));
  const rewired = topology.edges.flatMap((edge) => {
    const side = sides.find((each) => innerIds.has(each === "inputs" ? edge.to : edge.from));
    return side === undefined || isInner(edge) ? [edge] : moved(edge, side);
  });
  const edges = inPlaces(rewired, isInner, inner, ({ from }) => from);
  // Two ports may have become one.
  return [...new Map(edges.map((edge) => [edgeId(edge), edge])).values()];
}

/** Lets another parameter of the topology stand for one of a use's, or with null, a new one of the use's own. */
export function withParameterLinked(
  topology: Topology,
  use: ComponentUse,
  name: string,
  target: string | null,
): Topology {
  const before = new Map(Object.entries(use.parameters)).get(name);
  const value = parameterNamed(topology.parameters, before ?? "");
  if (before === undefined || value === undefined) return topology;
  const component = componentOf(topology, use);
  const fresh = bindParameters(
    topology,
    { ...use, parameters: {} },
    { ...component, parameters: { [name]: value } },
  );
  const after = target ?? fresh.bound.get(name) ?? before;
  const members = new Set(membersOf(topology, use));
  const linked = {
    ...topology,
    parameters: { ...topology.parameters, ...(target === null && fresh.values) },
    nodes: topology.nodes.map((node) =>
      members.has(node) ? withReferences(node, new Map([[before, after]])) : node,
    ),
  };
  return withoutUnused(
    withUse(linked, { ...use, parameters: { ...use.parameters, [name]: after } }, component),
    [before],
  );
}
