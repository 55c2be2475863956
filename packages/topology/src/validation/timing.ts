import { hasClock, type KeyOrigin, keyedInputs, type LineageOf } from "../graph/lineage.ts";
import type { Plan, PlanNode, SourcePlan } from "../plan.ts";
import { quote } from "../suggest.ts";
import { describeDuration, formatDuration } from "../time/duration.ts";
import { type Problem, type Report, reportTo } from "./problem.ts";

/** Whether a source's records get the wall clock though they happened at some other time. */
export function isUntimedFile(source: SourcePlan): boolean {
  return source.connector.kind === "file" && source.time === null;
}

/** Checks that windows and joins get the times and keys that they need. */
export function checkTiming(plan: Plan, lineageOf: LineageOf, problems: Problem[]): void {
  const refused = new Set<SourcePlan>();
  for (const node of plan.nodes) {
    const report = reportTo(problems, node.id);
    for (const { port, field, key } of keyedInputs(node)) {
      const keyless = key === null && [...lineageOf(node, port).keyedBy].find(givesNoKey);
      if (!keyless) continue;
      const fate = node.type === "window" ? "will all be dropped as no-key" : "will match nothing";
      const message = `The records of ${quote(keyless.node.id)} have no key, and ${fate}.`;
      const remedy = `Set ${field} here, or key on the source. The key "all", in quotes, makes one group.`;
      report({ severity: "warning", code: "no-key", field, message, remedy });
    }
    if (!hasClock(node)) continue;
    const { timedBy, heldBy } = lineageOf(node);
    for (const source of [...timedBy].filter((one) => isUntimedFile(one) && !refused.has(one))) {
      refused.add(source);
      reportTo(
        problems,
        source.id,
      )({
        code: "no-time",
        field: "time",
        message: `The ${node.type} ${quote(node.id)} needs event time, and without time this file's records get the wall clock.`,
        remedy: "Set time to the field that says when each event happened.",
      });
    }
    checkGrace(node.graceMs, [...heldBy], report);
  }
}

function givesNoKey({ node, key }: KeyOrigin): boolean {
  return (
    key === null &&
    node.type === "source" &&
    (node.connector.kind === "file" || node.connector.kind === "http")
  );
}

function checkGrace(graceMs: number, inFront: PlanNode[], report: Report): void {
  const [slowest] = inFront.toSorted((a, b) => delayOf(b) - delayOf(a));
  if (!slowest || delayOf(slowest) <= graceMs) return;
  const delay = delayOf(slowest);
  report({
    severity: "warning",
    code: "short-grace",
    field: "grace",
    message:
      `The ${slowest.type} ${quote(slowest.id)} gives results up to ${describeDuration(delay)} after their time, ` +
      `and the grace here is ${describeDuration(graceMs)}, so some may be late.`,
    remedy: `Set grace to at least ${formatDuration(delay)}.`,
  });
}

/** How far a result's timestamp can be behind the node's clock when it comes out. */
function delayOf(node: PlanNode): number {
  if (!hasClock(node)) return 0;
  if (node.type === "window") {
    const span = node.kind === "session" ? node.gapMs : node.sizeMs;
    return node.graceMs + (node.emit === "final" ? span : 0);
  }
  const waits = { inner: 0, left: node.afterMs, outer: Math.max(node.beforeMs, node.afterMs) };
  return node.graceMs + waits[node.kind];
}
