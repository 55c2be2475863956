// From nodes of a topology to a component.

import { compareTopologies, type TopologyChange } from "../compile/versions/compare-topologies.ts";
import { claimId, freeId } from "../model/names.ts";
import { parametersUsedBy, withPlaceholdersOn, withReferences } from "../model/parameters.ts";
import {
  type Component,
  type ComponentPort,
  type ComponentUse,
  emptyTopology,
  type Topology,
} from "../model/topology.ts";
import { parameterNamed } from "../values/parameters.ts";
import type { Side } from "./ports.ts";
import { componentOf, inverted, membersOf } from "./uses.ts";

type Content = Pick<Component, "parameters" | "nodes" | "edges">;

/** An id for a new use, which also starts the names of its nodes and parameters: "Fraud check" gives `fraudCheck`. */
export function freeUseId({ uses = [] }: Topology, name: string): string {
  const [first = "", ...others] = name.match(/\p{L}[\p{L}\p{Nd}]*/gu) ?? [];
  const words = [
    first === first.toUpperCase()
      ? first.toLowerCase()
      : first.replace(/^./u, (letter) => letter.toLowerCase()),
    ...others.map((word) => word.replace(/^./u, (letter) => letter.toUpperCase())),
  ];
  const stem =
    [...words.join("")]
      .slice(0, 20)
      .join("")
      .replace(/[^\p{L}\p{Nd}]/gu, "") || "part";
  return freeId(
    stem,
    new Set([...uses.map(({ id }) => id), ...Object.getOwnPropertyNames(Object.prototype)]),
  );
}

/** The use with these nodes too. They keep their ids in the topology, and so their state. */
export function withMembers(topology: Topology, use: ComponentUse, ids: readonly string[]): ComponentUse {
  // A new node under the id of one that was removed would get that one's state in other topologies.
  const earlier = topology.components?.[use.component]?.nodes.map(({ id }) => id) ?? [];
  const taken = new Set([...Object.keys(use.nodes), ...earlier]);
  const added = ids.map((id) => [claimId(id, taken), id]);
  return { ...use, nodes: { ...use.nodes, ...Object.fromEntries(added) } };
}

/** The use with just the parameters that its nodes name. One that is new to it keeps the topology's name if it can. */
export function withParametersBound(topology: Topology, use: ComponentUse): ComponentUse {
  const used = topology.parameters ? parametersUsedBy(membersOf(topology, use)) : new Set<string>();
  const kept = Object.entries(use.parameters).filter(([, name]) => used.has(name));
  const taken = new Set(Object.keys(use.parameters));
  const bound = inverted(use.parameters);
  const added = [...used].filter((name) => !bound.has(name)).map((name) => [claimId(name, taken), name]);
  return { ...use, parameters: Object.fromEntries([...kept, ...added]) };
}

/** A use's nodes as they are now, under the component's names. The defaults are the use's values. */
export function contentOf(topology: Topology, given: ComponentUse): Content {
  const use = withParametersBound(topology, given);
  const [ids, names] = [inverted(use.nodes), inverted(use.parameters)];
  const { nodes: members } = withPlaceholdersOn({ ...topology, nodes: membersOf(topology, use) });
  const [left, top] = (["x", "y"] as const).map((axis) =>
    Math.min(...members.map(({ position }) => position?.[axis] ?? Infinity)),
  );
  const nodes = members.map(({ renamedFrom: _, position, ...node }) => ({
    ...withReferences(node, names),
    id: ids.get(node.id) ?? node.id,
    ...(position && { position: { x: position.x - (left ?? 0), y: position.y - (top ?? 0) } }),
  }));
  const edges = topology.edges.flatMap((edge) => {
    const [from, to] = [ids.get(edge.from), ids.get(edge.to)];
    return from === undefined || to === undefined ? [] : { ...edge, from, to };
  });
  const values = [...names].flatMap(([own, name]) => {
    const value = parameterNamed(topology.parameters, own);
    return value === undefined ? [] : [[name, value] as const];
  });
  return { parameters: Object.fromEntries(values), nodes, edges };
}

/** Ports that name a use's nodes by the topology's ids, as the component has them. */
export function innerPorts(
  use: ComponentUse,
  ports: Record<Side, readonly ComponentPort[]>,
): Pick<Component, Side> {
  const ids = inverted(use.nodes);
  const inner = ({ name, node, port }: ComponentPort) => ({ name, node: ids.get(node) ?? node, port });
  return { inputs: ports.inputs.map(inner), outputs: ports.outputs.map(inner) };
}

/** How a use's nodes differ from those of its component. Places and the values of parameters don't count. */
export function editsOf(topology: Topology, use: ComponentUse): TopologyChange[] {
  const graph = ({ nodes, edges }: Content): Topology => ({
    ...emptyTopology(""),
    nodes: nodes.map(({ renamedFrom: _, ...node }) => node),
    edges,
  });
  return compareTopologies(graph(componentOf(topology, use)), graph(contentOf(topology, use)));
}
