import { describeDuration, type Json, type PlanNodeOf, roundDurationUp } from "@casement/topology";
import type { OperatorDefinition } from "../../operator-interface/definition.ts";
import { nameItems, savedObject } from "../../state/saved.ts";
import { clockFromFormat1 } from "../../state/stream-clock.ts";
import { figure } from "../common/wording.ts";
import { windowLineage } from "./lineage/lineage.ts";
import { WindowOperator } from "./window.ts";

export const windowOperator: OperatorDefinition<PlanNodeOf<"window">> = {
  create: (node, context) => new WindowOperator(node, context),
  role: "processor",
  keepsHistory: true,
  keepsRecords: false,
  requiredExpressions: ({ groupBy }) => [{ gives: "key", expression: groupBy }],
  explainSilence(node, { name, operator }) {
    const { clock = 0, nextCloseAt = 0 } = operator.time ?? {};
    const open = operator.state?.metrics().openWindows ?? 0;
    const message =
      `${name} has ${figure(open)} open ${open === 1 ? "window" : "windows"}, and none has closed. The first ` +
      `closes when a record comes that is ${describeDuration(roundDurationUp(nextCloseAt - clock))} newer than the newest ${node.clock === "key" ? "of its key" : "so far"}.`;
    return { code: "still-open", message };
  },
  lineage: windowLineage,
  letters: { keepsOrder: true },
  savedState: {
    // Format 1 counted only rows, each of which is a window or a part of some.
    contents: ({ rows, openWindows = rows("windows") + rows("panes") }) => [
      { count: openWindows, one: "open window", many: "open windows" },
    ],
    clockIn: (state) => savedObject(state, "clock"),
    fromFormat1,
  },
};

/** The list has a fifth item, which named the aggregates' inputs. The fingerprint has those too. */
function fromFormat1(state: Json): Json {
  const saved = nameItems(state, "clock", "closedWindows", "lateness", "inspector");
  const { trimmed = null, history } = nameItems(saved.inspector, "trimmed", "history");
  return {
    ...saved,
    clock: clockFromFormat1(saved.clock),
    lateness: {
      ...nameItems(saved.lateness, "late", "maxNeededMs"),
      counts: (saved.lateness as Json[]).slice(2),
    },
    inspector: { trimmed, history: nameItems(history, "first", "next") },
    edits: { ages: [], updatesPending: false },
  };
}
