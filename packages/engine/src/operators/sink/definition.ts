import { expressionsOf, type PlanNodeOf, type SinkPlan } from "@casement/topology";
import type { OperatorDefinition } from "../../operator-interface/definition.ts";
import type { EngineOptions } from "../../operator-interface/engine-options.ts";
import type { Operator, OperatorContext } from "../../operator-interface/operator.ts";
import { passingLineage } from "../common/lineage/stateless.ts";
import { TableRows } from "./table-rows.ts";
import { createTableSink } from "./table-sink.ts";
import { rowAnswers } from "./tiles/answer.ts";

function createSink(node: SinkPlan, context: OperatorContext, options: EngineOptions): Operator {
  const { connector } = node;
  const { sinks = {}, inspection = {} } = options;
  const write = Object.hasOwn(sinks, node.id) ? sinks[node.id] : undefined;
  const topicOf =
    connector.kind === "kafka" && connector.topicFrom ? context.compile.value(connector.topicFrom) : null;

  if (node.gives === "table") return createTableSink(node, context, { write, topicOf });
  if (connector.kind === "table") {
    const rows = new TableRows(inspection === false ? 0 : (inspection.tableRows ?? connector.keep), context);
    return {
      input: () => (record) => {
        rows.add(record);
        write?.(record);
      },
      state: rows,
      answers: rowAnswers((query) => rows.answer(query), node.ignoreCase),
    };
  }

  if (topicOf) return { input: () => (record) => write?.(record, topicOf(record)) };
  // The connector works out its other expressions as it writes. That is done here too, where their surprises are counted once.
  const watches = expressionsOf(node).map((expression) => context.compile.value(expression));
  if (watches.length === 0) return { input: () => (record) => write?.(record) };
  return {
    input: () => (record) => {
      for (const watch of watches) watch(record);
      write?.(record);
    },
  };
}

export const sinkOperator: OperatorDefinition<PlanNodeOf<"sink">> = {
  create: (node, context, { options }) => createSink(node, context, options),
  role: "sink",
  keepsHistory: false,
  keepsRecords: false,
  requiredExpressions: () => [],
  explainSilence: () => null,
  lineage: () => passingLineage({ reason: "no-output", message: "A sink gives nothing out." }),
  letters: null,
  savedState: {
    contents: () => [],
    clockIn: () => null,
    fromFormat1: (total) => (total === null ? null : { total }),
  },
};
