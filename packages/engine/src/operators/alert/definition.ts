import { explainQuietAlert, type PlanNodeOf } from "@casement/topology";
import type { OperatorDefinition } from "../../operator-interface/definition.ts";
import { savedObject } from "../../state/saved.ts";
import { records } from "../common/wording.ts";
import { AlertOperator, FIRING } from "./alert.ts";
import { alertLineage } from "./lineage.ts";

export const alertOperator: OperatorDefinition<PlanNodeOf<"alert">> = {
  create: (node, context, { plan }) => new AlertOperator(node, context, plan.name),
  role: "processor",
  keepsHistory: false,
  keepsRecords: false,
  requiredExpressions: ({ groupBy, when }) => [
    { gives: "key", expression: groupBy },
    ...(when ? [{ gives: "condition" as const, expression: when }] : []),
  ],
  explainSilence: (node, { received }) => ({
    code: "never-true",
    message: explainQuietAlert(node, records(received)),
  }),
  lineage: alertLineage,
  letters: null,
  savedState: {
    contents: ({ rows }) => [
      {
        count: rows(FIRING),
        one: "firing alert, which will not be resolved",
        many: "firing alerts, which will not be resolved",
      },
      { count: rows("watches"), one: "watched key", many: "watched keys" },
    ],
    clockIn: (state) => savedObject(state, "clock"),
    // Its state is what people have been told. A rebuilt one would leave alerts open, and resolve some that never fired.
    isRebuilt: () => false,
    fromFormat1: null,
  },
};
