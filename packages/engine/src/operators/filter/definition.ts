import { type PlanNodeOf, passesDeletes } from "@casement/topology";
import type { OperatorDefinition } from "../../operator-interface/definition.ts";
import type { OperatorFactory } from "../../operator-interface/operator.ts";
import type { ScannedReceiver } from "../../records/scanned-record.ts";
import { passingLineage } from "../common/lineage/stateless.ts";
import { rowByRow } from "../common/row-by-row.ts";
import { records } from "../common/wording.ts";

const createFilter: OperatorFactory<"filter"> = (node, context) => {
  const passes = context.compile.condition(node.where);
  const out = context.output();
  const beforeTable = passesDeletes(node);
  const scannedPasses = context.compile.scannedCondition(node.where);
  const scannedInput: ScannedReceiver | undefined = scannedPasses
    ? (record) => {
        const result = scannedPasses(record);
        return result === true ? out.sendScanned(record) : result === false;
      }
    : undefined;
  return {
    scannedInput,
    passesValues: true,
    passDelete: out.sendDelete,
    input: () => (record) => {
      if (passes(record)) out.send(record);
      else if (beforeTable && record.isTombstone) out.sendDelete(record);
    },
  };
};

export const filterOperator: OperatorDefinition<PlanNodeOf<"filter">> = {
  create: rowByRow(createFilter, { keepsKeys: true }),
  role: "processor",
  keepsHistory: false,
  keepsRecords: true,
  requiredExpressions: ({ where }) => [{ gives: "condition", expression: where }],
  explainSilence: ({ where }, { name, received }) => ({
    code: "never-true",
    message: `${name} has had ${records(received)}, and \`${where.text}\` was true for none.`,
  }),
  lineage: ({ where }) =>
    passingLineage({ reason: "filtered", message: `\`${where.text}\` was not true for it.` }),
  letters: null,
  savedState: null,
};
