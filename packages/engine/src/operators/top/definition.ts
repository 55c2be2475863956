import { getField, type PlanNodeOf } from "@casement/topology";
import type { OperatorDefinition } from "../../operator-interface/definition.ts";
import { topLineage } from "./lineage.ts";
import { Top } from "./top.ts";

export const topOperator: OperatorDefinition<PlanNodeOf<"top">> = {
  create: (node, context) => new Top(node, context),
  role: "processor",
  keepsHistory: false,
  keepsRecords: false,
  requiredExpressions: ({ groupBy }) => [{ gives: "key", expression: groupBy }],
  explainSilence: () => null,
  lineage: topLineage,
  letters: null,
  savedState: {
    contents: ({ rows, state }) => [
      {
        count: Number(getField(state, "ranked") ?? rows("events")),
        one: "ranked record",
        many: "ranked records",
      },
    ],
    clockIn: () => null,
    fromFormat1: null,
  },
};
