import { nodeTypes } from "../nodes/index.ts";
import type { Insertion } from "../problems/fix.ts";
import { freeId, reservedIds } from "./names.ts";
import { edgeId, type Topology, type TopologyNode } from "./topology.ts";

/** The topology with a node put into an edge, or null if the edge is gone. The node has no position yet. */
export function withInserted(topology: Topology, insertion: Insertion): Topology | null {
  const edge = topology.edges.find((each) => edgeId(each) === insertion.edge);
  const type = nodeTypes.find((each) => each === insertion.type);
  if (!edge || !type) return null;
  const id = freeId(type, reservedIds(topology));

  const { to, toPort, ...start } = edge;
  const halves = [
    { ...start, to: id },
    { from: id, to, ...(toPort !== undefined && { toPort }) },
  ];
  const index = topology.nodes.findIndex((node) => node.id === to);
  const added: TopologyNode = { id, type, config: insertion.config };
  return {
    ...topology,
    nodes: topology.nodes.toSpliced(index, 0, added),
    edges: topology.edges.flatMap((other) => (other === edge ? halves : other)),
  };
}
