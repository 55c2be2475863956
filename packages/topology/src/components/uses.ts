import { serializeComponent } from "../compile/document/serialize.ts";
import { freeId } from "../model/names.ts";
import { parametersUsedBy } from "../model/parameters.ts";
import type { Component, ComponentUse, Topology, TopologyNode } from "../model/topology.ts";

/** A document that has been read holds the component of each of its uses. */
export function componentOf({ components = {} }: Pick<Topology, "components">, use: ComponentUse): Component {
  const component = components[use.component];
  if (!component) throw new Error(`The topology holds no component "${use.component}".`);
  return component;
}

// The canvas asks for each node and each end of an edge.
const owners = new WeakMap<ComponentUse[], Map<string, ComponentUse>>();

/** The use that a node is part of, if any. */
export function ownerOf({ uses }: Pick<Topology, "uses">, node: string): ComponentUse | undefined {
  if (!uses) return undefined;
  const index =
    owners.get(uses) ??
    new Map(uses.flatMap((use) => Object.values(use.nodes).map((id) => [id, use] as const)));
  owners.set(uses, index);
  return index.get(node);
}

export function membersOf({ nodes }: Pick<Topology, "nodes">, use: ComponentUse): TopologyNode[] {
  const ids = new Set(Object.values(use.nodes));
  return nodes.filter(({ id }) => ids.has(id));
}

export function inverted(names: Record<string, string>): Map<string, string> {
  return new Map(Object.entries(names).map(([inner, outer]) => [outer, inner]));
}

/** Whether two components are alike in all but their version's number. */
export function isSameComponent(a: Component, b: Component): boolean {
  return a === b || serializeComponent(a) === serializeComponent({ ...b, version: a.version });
}

/** Adds the use, or replaces the one of its id, and embeds its component. */
export function withUse(
  topology: Topology,
  unbound: Omit<ComponentUse, "component">,
  component: Component,
): Topology {
  const { uses = [], components = {} } = topology;
  const others = uses.filter(({ id }) => id !== unbound.id);
  const [known] =
    Object.entries(components).find(
      ([, each]) =>
        each.name === component.name &&
        each.version === component.version &&
        isSameComponent(each, component),
    ) ?? [];
  // Two runners may each have a version 2 of one name.
  const taken = new Set(others.map((other) => other.component));
  const plain = `${component.name}@${component.version}`;
  const key = known ?? (taken.has(plain) ? freeId(`${plain}-2`, taken) : plain);
  const use = { ...unbound, component: key };
  const all =
    others.length < uses.length ? uses.map((each) => (each.id === use.id ? use : each)) : [...uses, use];
  return withUses({ ...topology, components: { ...components, [key]: component } }, all);
}

/** With just these uses, and only the components that they name. */
export function withUses(
  { uses: _, components = {}, ...topology }: Topology,
  uses: ComponentUse[],
): Topology {
  if (uses.length === 0) return topology;
  const named = new Set(uses.map(({ component }) => component));
  const kept = Object.entries(components).filter(([key]) => named.has(key));
  return { ...topology, uses, components: Object.fromEntries(kept) };
}

/** Forgets the nodes that are gone. A use that has none left goes too, with the parameters that only it needed. */
export function withUsesPruned(topology: Topology): Topology {
  const { uses = [] } = topology;
  const ids = new Set(uses.length > 0 ? topology.nodes.map(({ id }) => id) : []);
  const pruned = uses.map((use) => {
    const left = Object.entries(use.nodes).filter(([, id]) => ids.has(id));
    if (left.length === 0) return null;
    return left.length === Object.keys(use.nodes).length ? use : { ...use, nodes: Object.fromEntries(left) };
  });
  if (pruned.every((use, index) => use === uses[index])) return topology;
  const released = uses.flatMap((use, index) => (pruned[index] ? [] : Object.values(use.parameters)));
  return withoutUnused(
    withUses(
      topology,
      pruned.filter((use) => use !== null),
    ),
    released,
  );
}

/** Removes those of these parameters that no node and no use names. */
export function withoutUnused(topology: Topology, names: readonly string[]): Topology {
  if (!topology.parameters || names.length === 0) return topology;
  const used = parametersUsedBy(topology.nodes);
  for (const use of topology.uses ?? []) for (const name of Object.values(use.parameters)) used.add(name);
  const kept = Object.entries(topology.parameters).filter(
    ([name]) => used.has(name) || !names.includes(name),
  );
  return { ...topology, parameters: Object.fromEntries(kept) };
}
