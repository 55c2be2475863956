import { type Graph, sourcesOf } from "../graph/graph.ts";

/**
 * Which sources are read to their end before others, for `loadFirst`: the higher the stage, the sooner.
 * A source that feeds both sides of a join can't go before itself, and is left to the merge.
 */
export function loadStages(graph: Graph): Map<string, number> {
  const stages = new Map<string, number>();
  // Downstream first, since all that feeds a table must be loaded before what is looked up in it.
  for (const node of graph.nodes.toReversed()) {
    const { plan } = node;
    if (plan.type !== "join" || plan.with !== "table" || !plan.loadFirst) continue;
    const left = sourcesOf(node, "left");
    const stage = 1 + Math.max(0, ...Array.from(left, (source) => stages.get(source) ?? 0));
    for (const source of sourcesOf(node, "right")) {
      if (!left.has(source)) stages.set(source, Math.max(stage, stages.get(source) ?? 0));
    }
  }
  return stages;
}
