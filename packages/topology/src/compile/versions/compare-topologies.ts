import { defaultInput, defaultOutput } from "../../definitions/ports.ts";
import {
  defaultDeploySettings,
  edgeId,
  type Topology,
  type TopologyEdge,
  type TopologyNode,
} from "../../model/topology.ts";
import { summarizeNode } from "../../nodes/index.ts";
import { show } from "../../options/check-value.ts";
import { getField, type Json, type JsonObject, jsonEqual } from "../../values/json/json.ts";
import { matchByName } from "./match-nodes.ts";

export interface TopologyChange {
  kind: "added" | "removed" | "changed";
  node?: string;
  edge?: string;
  field?: string;
  before?: Json;
  after?: Json;
  description: string;
}

/** The differences between two versions. Where the nodes stand on the canvas is none. */
export function compareTopologies(earlier: Topology, after: Topology): TopologyChange[] {
  const renames = new Map<string, string>();
  for (const [id, node] of matchByName(earlier.nodes, after.nodes))
    if (node.id !== id) renames.set(node.id, id);
  const before = withIds(earlier, renames);
  const heading = ({
    name,
    description,
    owner,
    tags,
    parameters = {},
    range = {},
    deploy,
  }: Topology): JsonObject => ({
    name,
    description: description || null,
    owner: owner || null,
    tags: tags?.join(", ") || null,
    ...Object.fromEntries(Object.entries(parameters).map(([key, value]) => [`parameters.${key}`, value])),
    ...Object.fromEntries(Object.entries(range).map(([key, value]) => [`range.${key}`, value])),
    ...defaultDeploySettings,
    ...deploy,
  });
  return [
    ...compareFields(heading(before), heading(after)),
    ...Array.from(renames, ([was, node]): TopologyChange => {
      return {
        kind: "changed",
        node,
        field: "id",
        before: was,
        after: node,
        description: `Renamed ${was} to ${node}`,
      };
    }),
    ...compareNodes(before.nodes, after.nodes),
    ...compareEdges(before.edges, after.edges),
    ...compareOrder(before, after),
  ];
}

/** A node that is gone, and whose id another has taken, is told from that one by a mark. */
function withIds(topology: Topology, renames: ReadonlyMap<string, string>): Topology {
  const taken = new Set(renames.values());
  const idOf = (id: string) => renames.get(id) ?? (taken.has(id) ? `${id} (earlier)` : id);
  return {
    ...topology,
    nodes: topology.nodes.map((node) => ({ ...node, id: idOf(node.id) })),
    edges: topology.edges.map((edge) => ({ ...edge, from: idOf(edge.from), to: idOf(edge.to) })),
  };
}

function compareFields(older: JsonObject, newer: JsonObject, node?: string): TopologyChange[] {
  return Object.keys({ ...older, ...newer }).flatMap((field) => {
    const [before, after] = [getField(older, field), getField(newer, field)];
    // An explicit null can mean "no limit", so it differs from leaving the option out.
    if (jsonEqual(before, after) && Object.hasOwn(older, field) === Object.hasOwn(newer, field)) return [];
    const spell = (from: JsonObject) =>
      Object.hasOwn(from, field) ? show(getField(from, field)) : "not set";
    const [was, is] = [spell(older), spell(newer)];
    const change = was === is ? `${field} changed` : `${field} was ${was}, and is now ${is}`;
    return [
      { kind: "changed", node, field, before, after, description: node ? `${node}: ${change}` : change },
    ];
  });
}

function compareNodes(before: TopologyNode[], after: TopologyNode[]): TopologyChange[] {
  const counterpart = (nodes: TopologyNode[], { id, type }: TopologyNode) =>
    nodes.find((node) => node.id === id && node.type === type);
  const whole = (kind: "added" | "removed", node: TopologyNode): TopologyChange => ({
    kind,
    node: node.id,
    description: `${kind === "added" ? "Added" : "Removed"} the ${node.type} ${node.id}: ${summarizeNode(node)}`,
  });
  const fields = ({ label, config }: TopologyNode): JsonObject => (label ? { label, ...config } : config);
  return [
    ...before.filter((node) => !counterpart(after, node)).map((node) => whole("removed", node)),
    ...after.flatMap((node) => {
      const older = counterpart(before, node);
      return older ? compareFields(fields(older), fields(node), node.id) : [whole("added", node)];
    }),
  ];
}

function compareEdges(before: TopologyEdge[], after: TopologyEdge[]): TopologyChange[] {
  const end = (node: string, port: string, usual: string) => (port === usual ? node : `${node} (${port})`);
  const onlyIn = (edges: TopologyEdge[], others: TopologyEdge[], kind: "added" | "removed", verb: string) => {
    const known = new Set(others.map(edgeId));
    return edges
      .filter((edge) => !known.has(edgeId(edge)))
      .map((edge): TopologyChange => {
        const from = end(edge.from, edge.fromPort ?? defaultOutput, defaultOutput);
        const to = end(edge.to, edge.toPort ?? defaultInput, defaultInput);
        return { kind, edge: edgeId(edge), description: `${verb} ${from} → ${to}` };
      });
  };
  return [
    ...onlyIn(before, after, "removed", "Disconnected"),
    ...onlyIn(after, before, "added", "Connected"),
  ];
}

/** The order of sources settles ties, and that of edges says which copy of a record goes first. */
function compareOrder(before: Topology, after: Topology): TopologyChange[] {
  const orders = {
    sources: ({ nodes }: Topology) => nodes.filter(({ type }) => type === "source").map(({ id }) => id),
    edges: ({ edges }: Topology) =>
      edges.toSorted((a, b) => (a.from < b.from ? -1 : Number(a.from > b.from))).map(edgeId),
  };
  return Object.entries(orders).flatMap(([field, orderOf]) => {
    const [older, newer] = [new Set(orderOf(before)), new Set(orderOf(after))];
    const shared = (ids: Set<string>) => [...ids].filter((id) => older.has(id) && newer.has(id));
    const description = `The ${field} are in another order`;
    return jsonEqual(shared(older), shared(newer)) ? [] : [{ kind: "changed", field, description }];
  });
}
