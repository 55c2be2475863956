import { nodesOfType, type Plan } from "../plan.ts";
import { traceLineage } from "./lineage.ts";

/** The sources that `loadFirst` has read to their end before others, by id. The higher the stage, the sooner. */
export function loadStages(plan: Plan): Map<string, number> {
  const lineageOf = traceLineage(plan.nodes);
  const stages = new Map<string, number>();
  // Downstream first, since all that feeds a table must be loaded before what is looked up in it.
  for (const join of nodesOfType(plan, "join").toReversed()) {
    if (join.with !== "table" || !join.loadFirst) continue;
    const left = lineageOf(join, "left").sources;
    const stage = 1 + Math.max(0, ...Array.from(left, ({ id }) => stages.get(id) ?? 0));
    for (const source of lineageOf(join, "right").sources) {
      if (!left.has(source)) stages.set(source.id, Math.max(stage, stages.get(source.id) ?? 0));
    }
  }
  return stages;
}
