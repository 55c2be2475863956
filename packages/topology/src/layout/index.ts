import { Graph, layout } from "@dagrejs/dagre";
import { defaultInput, defaultOutput } from "../definitions/ports.ts";
import type { Topology, TopologyNode } from "../model/topology.ts";
import { portsOf } from "../nodes/index.ts";

export const cardWidth = 208;
/** From one card's left side to the next one's, with room for the edge's count. */
export const columnWidth = cardWidth + 72;
export const rowGap = 24;

/** A guess with room for a note, so that a layout needs no rendered cards. */
export function cardHeight(node: TopologyNode): number {
  const { inputs, outputs } = portsOf(node);
  const namedInputs = inputs.filter((port) => port !== defaultInput).length;
  const namedOutputs = outputs.slice(0, -1).filter((port) => port !== defaultOutput).length;
  return 132 + 20 * Math.max(namedInputs, namedOutputs);
}

/** Each card's top left corner, with the graph laid out from left to right. `heights` are those of the cards on screen. */
export function tidyPositions(
  { nodes, edges }: Pick<Topology, "nodes" | "edges">,
  heights?: ReadonlyMap<string, number>,
): Map<string, { x: number; y: number }> {
  const graph = new Graph();
  graph.setGraph({ rankdir: "LR", ranksep: columnWidth - cardWidth, nodesep: rowGap });
  for (const node of nodes) {
    const height = Math.max(cardHeight(node), heights?.get(node.id) ?? 0);
    graph.setNode(node.id, { width: cardWidth, height });
  }
  for (const { from, to } of edges) {
    if (graph.hasNode(from) && graph.hasNode(to)) graph.setEdge(from, to, {});
  }
  layout(graph);
  return new Map(
    nodes.map(({ id }) => {
      const { x, y, width, height } = graph.node(id);
      return [id, { x: x - width / 2, y: y - height / 2 }];
    }),
  );
}
