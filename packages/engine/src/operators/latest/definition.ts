import type { PlanNodeOf } from "@casement/topology";
import type { OperatorDefinition } from "../../operator-interface/definition.ts";
import { records } from "../common/wording.ts";
import { AllRows } from "./all-rows.ts";
import { Latest } from "./latest.ts";
import { latestLineage } from "./lineage.ts";

export const latestOperator: OperatorDefinition<PlanNodeOf<"latest">> = {
  create: (node, context) => (node.keepsAll ? new AllRows(node, context) : new Latest(node, context)),
  role: "processor",
  keepsHistory: false,
  keepsRecords: false,
  requiredExpressions: ({ key, keepsAll }) => (keepsAll ? [] : [{ gives: "key", expression: key }]),
  explainSilence: (_, { name, received }) => ({
    code: "no-output",
    message: `${name} has had ${records(received)}, and each was a delete or had already expired.`,
  }),
  lineage: latestLineage,
  letters: { keepsLast: ({ by, keepsAll }) => by === "arrival" && !keepsAll },
  savedState: {
    contents: ({ rows }) => [{ count: rows("rows"), one: "row", many: "rows" }],
    clockIn: () => null,
    fromFormat1: null,
  },
};
