import type { PlanNodeOf } from "@casement/topology";
import type { OperatorDefinition } from "../../operator-interface/definition.ts";
import { Aggregation } from "./aggregate.ts";
import { aggregateLineage } from "./lineage.ts";

export const aggregateOperator: OperatorDefinition<PlanNodeOf<"aggregate">> = {
  create: (node, context) => new Aggregation(node, context),
  role: "processor",
  keepsHistory: false,
  keepsRecords: false,
  requiredExpressions: ({ groupBy }) => [{ gives: "key", expression: groupBy }],
  explainSilence: () => null,
  lineage: aggregateLineage,
  letters: null,
  savedState: {
    contents: ({ rows }) => [{ count: rows("groups"), one: "group", many: "groups" }],
    clockIn: () => null,
    fromFormat1: null,
  },
};
