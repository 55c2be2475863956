import { edgeId, type Topology, type TopologyEdge, type TopologyNode, traceKinds } from "@casement/topology";
import { cardHeight, columnWidth, tidyPositions } from "@casement/topology/layout";

export const outlineCard = { width: 272, height: 68 };
const rowHeight = 100;
/** From the canvas' distance between cards in a column to the outline's between cards in a row. */
const spread = 1.9;

/** What a query adds, with the nodes that it reads. It runs downwards, as that fits beside the text at a size that can be read. */
export interface Outline {
  cards: { node: TopologyNode; isNew: boolean; position: { x: number; y: number } }[];
  edges: (TopologyEdge & { id: string; isTable: boolean })[];
}

export function outlineOf(topology: Topology, added: ReadonlyMap<string, unknown>): Outline {
  const edges = topology.edges.filter(({ to }) => added.has(to));
  const read = new Set(edges.map(({ from }) => from));
  const nodes = topology.nodes.filter(({ id }) => added.has(id) || read.has(id));
  const positions = tidyPositions({ nodes, edges });
  const kinds = traceKinds(topology).edges;
  return {
    cards: nodes.map((node) => {
      const { x = 0, y = 0 } = positions.get(node.id) ?? {};
      const middle = y + cardHeight(node) / 2;
      return {
        node,
        isNew: added.has(node.id),
        position: { x: middle * spread, y: (x / columnWidth) * rowHeight },
      };
    }),
    edges: edges.map((edge) => ({ ...edge, id: edgeId(edge), isTable: kinds.get(edgeId(edge)) === "table" })),
  };
}
