import { clocksBehind, type PlanNodeOf } from "@casement/topology";
import type { OperatorDefinition } from "../../operator-interface/definition.ts";
import { DebeziumSource } from "./debezium/source.ts";
import { sourceLineage } from "./lineage.ts";
import { SourceOperator } from "./source.ts";

export const sourceOperator: OperatorDefinition<PlanNodeOf<"source">> = {
  create: (node, context, { plan }) =>
    node.envelope
      ? new DebeziumSource(node, context)
      : new SourceOperator(node, context, clocksBehind(plan, node)),
  role: "source",
  keepsHistory: false,
  keepsRecords: false,
  requiredExpressions: ({ time, key }) => [
    { gives: "time", expression: time },
    { gives: "key", expression: key },
  ],
  explainSilence: () => null,
  lineage: ({ gives }, context) => sourceLineage(gives === "table", context),
  letters: { obstacle: ({ gives }) => (gives === "table" ? null : "These records were not kept whole.") },
  savedState: { contents: () => [], clockIn: () => null, fromFormat1: (state) => state },
};
