import type { CanvasRelation } from "@casement/sql";
import {
  checkTopology,
  defaultOutput,
  droppedPort,
  emptyTopology,
  isUntimed,
  type Json,
  nodesOfType,
  portsOf,
  resolveTopology,
  type Topology,
  type TopologyNode,
  traceFields,
  traceKinds,
} from "@casement/topology";

/** The column under which a query reads the timestamp of a node's events. */
const timeColumn = "event_time";

function lacksTime(node: TopologyNode): boolean {
  const { plan } = checkTopology({ ...emptyTopology("Source"), nodes: [node] });
  return plan !== null && nodesOfType(plan, "source").some(isUntimed);
}

function untimedNodes({ nodes, edges }: Topology): Set<string> {
  const untimed = new Set(nodes.filter(lacksTime).map(({ id }) => id));
  for (const id of untimed) for (const { from, to } of edges) if (from === id) untimed.add(to);
  return untimed;
}

function freeName(wanted: string, taken: readonly { name: string }[]): string {
  return taken.some(({ name }) => name.toLowerCase() === wanted.toLowerCase())
    ? freeName(`${wanted}_`, taken)
    : wanted;
}

/** Each output whose fields are known, as a table: under its node's id, or as `route_large` for a named port. */
export function canvasRelations(
  topology: Topology,
  samples: Record<string, Json[]>,
  graceMs: number | null,
): CanvasRelation[] {
  const outputs = topology.nodes.flatMap((node) =>
    portsOf(node)
      .outputs.filter((port) => port !== droppedPort)
      .map((port) => ({ node: node.id, port, probe: `${node.id}\n${port}` })),
  );
  // The analysis tells what arrives at a node, so each output gets a node to arrive at.
  const fieldsAt = traceFields(
    {
      ...topology,
      nodes: [
        ...topology.nodes,
        ...outputs.map(({ probe }) => ({ id: probe, type: "filter" as const, config: {} })),
      ],
      edges: [
        ...topology.edges,
        ...outputs.map(({ node, port, probe }) => ({ from: node, fromPort: port, to: probe })),
      ],
    },
    samples,
  );
  const kinds = traceKinds(topology).nodes;
  const untimed = untimedNodes(resolveTopology(topology));
  const taken = topology.nodes.map(({ id }) => ({ name: id }));
  return outputs.flatMap(({ node, port, probe }) => {
    const [fields, kind = "events"] = [fieldsAt(probe), kinds.get(node)];
    if (!fields?.length) return [];
    const name = port === defaultOutput ? node : freeName(`${node}_${port}`, taken);
    taken.push({ name });
    const isTimed = kind === "events" && !untimed.has(node);
    return {
      name,
      node,
      port,
      kind,
      fields,
      time: isTimed ? { field: freeName(timeColumn, fields), graceMs } : undefined,
    };
  });
}
