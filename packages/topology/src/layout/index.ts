import { Graph, layout } from "@dagrejs/dagre";
import { defaultInput, defaultOutput } from "../definitions/ports.ts";
import type { Point, Size, Topology, TopologyNode } from "../model/topology.ts";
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

/** Each box's top left corner, with the boxes laid out from left to right along the links. */
export function inColumns(
  boxes: readonly (Size & { id: string })[],
  links: readonly { from: string; to: string }[],
): Map<string, Point> {
  const graph = new Graph();
  graph.setGraph({ rankdir: "LR", ranksep: columnWidth - cardWidth, nodesep: rowGap });
  for (const { id, width, height } of boxes) graph.setNode(id, { width, height });
  for (const { from, to } of links) {
    if (graph.hasNode(from) && graph.hasNode(to)) graph.setEdge(from, to, {});
  }
  layout(graph);
  return new Map(
    boxes.map(({ id }) => {
      const { x, y, width, height } = graph.node(id);
      return [id, { x: x - width / 2, y: y - height / 2 }];
    }),
  );
}

/** `inColumns` for the cards of some nodes. */
export function tidyPositions({ nodes, edges }: Pick<Topology, "nodes" | "edges">): Map<string, Point> {
  return inColumns(
    nodes.map((node) => ({ id: node.id, width: cardWidth, height: cardHeight(node) })),
    edges,
  );
}
