import { compareTopologies, type TopologyChange } from "../compile/versions/compare-topologies.ts";
import { type Component, type ComponentUse, edgeId, type Topology } from "../model/topology.ts";
import { quote } from "../values/suggest.ts";
import { asTopology } from "./check.ts";
import { withUseUpdated } from "./place.ts";
import { type Side, sides } from "./ports.ts";
import { componentOf, isSameComponent, ownerOf } from "./uses.ts";

/** Whether a library's latest version is one to offer. Another runner may have given the same number to other nodes. */
export function isNewer(latest: Component, used: Component): boolean {
  return latest.version >= used.version && !isSameComponent(latest, used);
}

/** The differences between two versions, in the component's own names. */
export function compareComponents(before: Component, after: Component): TopologyChange[] {
  const changes = compareTopologies(asTopology(before), asTopology(after)).map((change) =>
    change.node === undefined && change.field?.startsWith("parameters.")
      ? { ...change, description: change.description.replace("parameters.", "The default of ") }
      : change,
  );
  return [...changes, ...sides.flatMap((side) => comparePorts(before, after, side))];
}

function comparePorts(before: Component, after: Component, side: Side): TopologyChange[] {
  const names = new Set([...before[side], ...after[side]].map(({ name }) => name));
  return [...names].flatMap((name): TopologyChange[] => {
    const [was, is] = [before, after].map((component) => component[side].find((port) => port.name === name));
    const [field, port] = [`${side}.${name}`, `${side.slice(0, -1)} ${quote(name)}`];
    if (!was) return [{ kind: "added", field, description: `Added the ${port}` }];
    if (!is) return [{ kind: "removed", field, description: `Removed the ${port}` }];
    if (was.node === is.node && was.port === is.port) return [];
    return [{ kind: "changed", field, description: `The ${port} is now ${is.port} of ${is.node}` }];
  });
}

export interface Update {
  topology: Topology;
  changes: TopologyChange[];
  /** The ids of the nodes outside that lose an edge, as its port is gone. */
  disconnected: string[];
}

/** What taking another version would do to a topology. */
export function planUpdate(topology: Topology, use: ComponentUse, component: Component): Update {
  const updated = withUseUpdated(topology, use, component);
  const outerEnds = (each: Topology): Map<string, string> =>
    new Map(
      each.edges.flatMap(({ from, fromPort, to, toPort }) => {
        const [leaves, arrives] = [from, to].map((id) => ownerOf(each, id)?.id === use.id);
        if (leaves === arrives) return [];
        const end = leaves ? { from: "", to, toPort } : { from, fromPort, to: "" };
        return [[edgeId(end), leaves ? to : from] as const];
      }),
    );
  const left = outerEnds(updated);
  return {
    topology: updated,
    changes: compareComponents(componentOf(topology, use), component),
    disconnected: [...new Set([...outerEnds(topology)].flatMap(([end, id]) => (left.has(end) ? [] : id)))],
  };
}
