import { outdatedRowsIn } from "../../analysis/graph/outdated-rows.ts";
import type { Plan } from "../../model/plan.ts";
import type { Topology } from "../../model/topology.ts";
import { type Problem, reportTo } from "../../problems/problem.ts";

/** A sink with no tiles of its own may only be there to list the updates, so it gets a hint. */
export function checkOutdatedTiles({ nodes }: Topology, plan: Plan, problems: Problem[]): void {
  const outdated = outdatedRowsIn(plan);
  for (const { id, config } of nodes) {
    const words = outdated.get(id);
    const tiles = Array.isArray(config.tiles) ? config.tiles : null;
    if (!words || tiles?.length === 0) continue;
    const report = reportTo(problems, id);
    report({ severity: tiles ? "warning" : "hint", code: "outdated-tiles", field: "tiles", ...words });
  }
}
