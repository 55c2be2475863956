import type { Topology } from "../document/topology.ts";
import type { LineageOf } from "../graph/lineage.ts";
import { nodesOfType, type Plan } from "../plan.ts";
import { quote } from "../suggest.ts";
import { type Problem, reportTo } from "./problem.ts";
import { isUntimedFile } from "./timing.ts";

/** Gives `loadFirst` its default, which depends on the right source, and refuses it where it can't be done. */
export function settleLoadFirst(
  topology: Topology,
  plan: Plan,
  lineageOf: LineageOf,
  problems: Problem[],
): void {
  for (const join of nodesOfType(plan, "join")) {
    if (join.with !== "table") continue;
    const left = lineageOf(join, "left").sources;
    const right = [...lineageOf(join, "right").sources];
    const shared = right.find((source) => left.has(source));
    const written = topology.nodes.find(({ id }) => id === join.id)?.config.loadFirst ?? null;
    if (written === null) {
      join.loadFirst = !shared && right.length > 0 && right.every(isUntimedFile);
    } else if (join.loadFirst && shared) {
      const message = `${quote(shared.id)} feeds both sides, so it can't be read to its end before the left side.`;
      const remedy = "Turn loadFirst off, or read the table with a source of its own.";
      reportTo(problems, join.id)({ code: "conflicting-options", field: "loadFirst", message, remedy });
    }
  }
}
