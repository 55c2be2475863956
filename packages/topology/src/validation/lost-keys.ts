import { droppedPort } from "../document/topology.ts";
import { readsKey } from "../graph/field-use.ts";
import { expressionsOf } from "../nodes/index.ts";
import type { Plan } from "../plan.ts";
import { quote } from "../suggest.ts";
import { type Problem, reportTo } from "./problem.ts";

/** A file holds only values, and a window's value lacks its key: the rows wouldn't say whose they are. */
export function checkLostKeys(plan: Plan, problems: Problem[]): void {
  const windowBehind = new Map<string, string>();
  for (const node of plan.nodes) {
    const [window] = node.inputs.flatMap(({ from, fromPort }) =>
      fromPort === droppedPort ? [] : (windowBehind.get(from) ?? []),
    );
    if (node.type === "window") {
      const oneKey = node.groupBy?.ast.kind === "literal";
      const named = node.aggregates.some(({ fn }) => fn === "first" || fn === "last");
      if (!oneKey && !named) windowBehind.set(node.id, node.id);
    }
    if (window === undefined) continue;
    if (
      node.type === "filter" ||
      node.type === "route" ||
      (node.type === "map" && !readsKey(...expressionsOf(node)))
    ) {
      windowBehind.set(node.id, window);
    } else if (node.type === "sink" && node.connector.kind === "file") {
      const report = reportTo(problems, node.id);
      report({
        severity: "warning",
        code: "key-not-written",
        message: `A file holds only values, so these results of ${quote(window)} won't say which key they are for.`,
        remedy: "Put a map in front of this sink that sets a field to $key.",
      });
    }
  }
}
