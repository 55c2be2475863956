import { type PlanNodeOf, passesDeletes } from "@casement/topology";
import type { OperatorDefinition } from "../../operator-interface/definition.ts";
import type { OperatorFactory } from "../../operator-interface/operator.ts";
import type { StreamRecord } from "../../records/record.ts";
import { passingLineage } from "../common/lineage/stateless.ts";
import { rowByRow } from "../common/row-by-row.ts";

const createRoute: OperatorFactory<"route"> = (node, context) => {
  const branches = node.branches.map(({ port, where }) => ({
    matches: context.compile.condition(where),
    out: context.output(port),
  }));
  const otherwise = context.output("otherwise");
  const firstOnly = node.match === "first";
  const beforeTable = passesDeletes(node);

  /** No condition can tell by which port the row went, so its delete goes by all that lead to a table. */
  function sendTombstone(record: StreamRecord): void {
    let matched = false;
    for (const { matches, out } of branches) {
      const takes: boolean = !(matched && firstOnly) && matches(record);
      if (takes) out.send(record);
      else out.sendDelete(record);
      matched ||= takes;
    }
    if (matched) otherwise.sendDelete(record);
    else otherwise.send(record);
  }

  return {
    passesValues: true,
    passDelete(record) {
      for (const { out } of branches) out.sendDelete(record);
      otherwise.sendDelete(record);
    },
    input: () => (record) => {
      if (beforeTable && record.isTombstone) return sendTombstone(record);
      let matched = false;
      for (const branch of branches) {
        if (!branch.matches(record)) continue;
        branch.out.send(record);
        if (firstOnly) return;
        matched = true;
      }
      if (!matched) otherwise.send(record);
    },
  };
};

export const routeOperator: OperatorDefinition<PlanNodeOf<"route">> = {
  create: rowByRow(createRoute, { keepsKeys: true }),
  role: "processor",
  keepsHistory: false,
  keepsRecords: true,
  requiredExpressions: () => [],
  explainSilence: () => null,
  lineage: () => passingLineage({ reason: "routed", message: "It took another branch." }),
  letters: null,
  savedState: null,
};
