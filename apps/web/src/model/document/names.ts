import {
  type ComponentUse,
  componentOf,
  defaultInput,
  defaultOutput,
  ownerOf,
  type Side,
  type Topology,
  type TopologyEdge,
  type TopologyNode,
} from "@casement/topology";
import { findUse } from "./items.ts";
import { findNode } from "./lookup.ts";
import { cardPorts } from "./ports.ts";

export function nodeName(node: TopologyNode): string {
  return node.label || node.id;
}

export function componentName(topology: Topology, use: ComponentUse): string {
  return use.label || componentOf(topology, use).name;
}

/** The name on a node's or a component's card, or the id of one that the topology lacks. */
export function nameOf(topology: Topology, id: string): string {
  const node = findNode(topology, id);
  if (node) return nodeName(node);
  const use = findUse(topology, id);
  return use ? componentName(topology, use) : id;
}

export function describeEdge(topology: Topology, edge: TopologyEdge): string {
  const owners = [edge.from, edge.to].map((id) => ownerOf(topology, id));
  // An edge that crosses a component's border is named by the card and its port.
  function end(id: string, port: string | undefined, side: Side): string {
    const use = owners[0] !== owners[1] && ownerOf(topology, id);
    if (!use) return `${nameOf(topology, id)}${port ? ` (${port})` : ""}`;
    const own = port ?? (side === "inputs" ? defaultInput : defaultOutput);
    const name = cardPorts(topology, use)[side].find((each) => each.node === id && each.port === own)?.name;
    return `${componentName(topology, use)} (${name})`;
  }
  return `${end(edge.from, edge.fromPort, "outputs")} to ${end(edge.to, edge.toPort, "inputs")}`;
}
