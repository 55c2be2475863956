import { getField, type PlanNodeOf } from "@casement/topology";
import type { OperatorDefinition } from "../../operator-interface/definition.ts";
import { savedNumberOrNull } from "../../state/saved.ts";
import { scriptLineage } from "./lineage.ts";

export const scriptOperator: OperatorDefinition<PlanNodeOf<"script">> = {
  // The operator comes from host.ts, which is loaded apart.
  create(node, context, { options: { scriptHost } }) {
    if (!scriptHost)
      throw new Error(`Node "${node.id}" is a script, and the engine was given no scriptHost.`);
    return scriptHost(node, context);
  },
  role: "processor",
  keepsHistory: true,
  keepsRecords: false,
  requiredExpressions: () => [],
  explainSilence: () => null,
  lineage: (_, context) => scriptLineage(context),
  letters: null,
  savedState: {
    contents: ({ rows }) => [
      { count: rows("store"), one: "stored entry", many: "stored entries" },
      { count: rows("timers"), one: "pending timer", many: "pending timers" },
    ],
    // Its input alone brings the clock back, unless `closeAfterIdle` moves it too.
    clockIn(state) {
      const now = getField(state, "clock");
      return getField(state, "idles") ? { now, watermark: now, closedEnd: null, reached: now } : null;
    },
    isRebuilt: (hasRows) => hasRows,
    fromFormat1: (state) => ({ clock: savedNumberOrNull(state, "clock"), ended: false }),
  },
};
