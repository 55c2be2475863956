import type { PlanNodeOf } from "@casement/topology";
import type { OperatorDefinition } from "../../operator-interface/definition.ts";
import { type OperatorFactory, takesNoEvents } from "../../operator-interface/operator.ts";
import { StreamRecord } from "../../records/record.ts";
import { ToldTable } from "../common/told-table.ts";
import { changesLineage } from "./lineage.ts";

const createChanges: OperatorFactory<"changes"> = (_, context) => {
  const out = context.output();
  const table = new ToldTable(context, ({ key, before, after, timestamp }) => {
    const op = before === null ? "insert" : after === null ? "delete" : "update";
    const value = { op, before: before?.value ?? null, after: after?.value ?? null };
    out.send(new StreamRecord(key, timestamp, value));
  });
  return { input: takesNoEvents, tables: table, state: table.state };
};

export const changesOperator: OperatorDefinition<PlanNodeOf<"changes">> = {
  create: createChanges,
  role: "processor",
  keepsHistory: false,
  keepsRecords: false,
  requiredExpressions: () => [],
  explainSilence: () => null,
  lineage: (_, context) => changesLineage(context),
  letters: null,
  savedState: { contents: () => [], clockIn: () => null, fromFormat1: null },
};
