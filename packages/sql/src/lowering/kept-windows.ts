import type { Context } from "./context.ts";
import type { Stream } from "./stream.ts";

function isBehindWindow({ outlets }: Stream): boolean {
  const seen = new Set(outlets);
  for (const outlet of seen) {
    if (!("type" in outlet)) continue;
    if (outlet.type === "window") return true;
    for (const { from } of outlet.inputs) seen.add(from);
  }
  return false;
}

/** Other engines free a join of windows as those close, so the node's own hint at growth isn't enough here. */
export function remarkKeptWindows(sides: Stream[], location: number, { remark }: Context): void {
  if (!sides.every(isBehindWindow)) return;
  remark(
    location,
    "This join keeps the rows of closed windows for good, so its state grows with time.",
    "If both sides have the same windows and groups, put their events into one window, with UNION ALL and FILTER (WHERE …).",
  );
}
