import {
  claimId,
  componentOf,
  freeUseId,
  ownParameterName,
  type ParameterValues,
  type Point,
  type Topology,
  withPlaceholdersOn,
  withReferences,
  withUse,
  withValuesRenamed,
} from "@casement/topology";
import { copyFor, type Fragment } from "./graph.ts";
import { annotationKinds, itemId, levelOf } from "./items.ts";

interface Pasted {
  topology: Topology;
  /** Of the nodes and items that the canvas shows of it. */
  ids: string[];
}

/**
 * The `parameters` that come with it are added, unless the topology has its own of those names. A copy of a card
 * gets its own of those that only the card had.
 */
export function withPasted(
  given: Topology,
  fragment: Fragment,
  offset: Point,
  parameters?: ParameterValues,
): Pasted {
  const copy = copyFor(given, fragment, offset);
  const newIds = new Map(fragment.nodes.map(({ id }, index) => [id, copy.nodes[index]?.id ?? id]));
  const shifted = ({ x, y }: Point): Point => ({ x: x + offset.x, y: y + offset.y });
  const values = new Map(Object.entries(parameters ?? {}));
  const taken = new Set([...Object.keys(given.parameters ?? {}), ...values.keys()]);
  const newNames = new Map<string, string>();
  const ids = copy.nodes.map(({ id }) => id);
  let topology = parameters ? withPlaceholdersOn(given) : given;

  for (const use of fragment.uses ?? []) {
    const isTaken = topology.uses?.some(({ id }) => id === use.id);
    const id = isTaken ? freeUseId(topology, use.id) : use.id;
    for (const [name, own] of Object.entries(use.parameters)) {
      const clashes = Object.hasOwn(given.parameters ?? {}, own) && own === ownParameterName(use, name);
      if (clashes) newNames.set(own, claimId(ownParameterName({ id }, name), taken));
    }
    const names = {
      nodes: withValuesRenamed(use.nodes, newIds),
      parameters: withValuesRenamed(use.parameters, newNames),
    };
    const position = shifted(use.position ?? { x: 0, y: 0 });
    topology = withUse(topology, { ...use, id, position, ...names }, componentOf(fragment, use));
    ids.push(itemId("uses", { id }));
  }
  for (const kind of annotationKinds) {
    const used = new Set(topology[kind]?.map(({ id }) => id));
    const added = (fragment[kind] ?? []).map((each) => ({
      ...each,
      ...shifted(each),
      id: claimId(each.id, used),
    }));
    if (added.length > 0) topology = { ...topology, [kind]: [...(topology[kind] ?? []), ...added] };
    ids.push(...added.map((each) => itemId(kind, each)));
  }

  const brought = Object.fromEntries([...values].map(([name, value]) => [newNames.get(name) ?? name, value]));
  topology = {
    ...topology,
    ...(parameters && { parameters: { ...topology.parameters, ...brought, ...topology.parameters } }),
    nodes: [...topology.nodes, ...copy.nodes.map((node) => withReferences(node, newNames))],
    edges: [...topology.edges, ...copy.edges],
  };
  return { topology, ids: ids.filter((id) => levelOf(topology, id) === null) };
}
