import type { PlanNodeOf, SinkPlan } from "@casement/topology";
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

  if (connector.kind === "http" && connector.body) {
    // The connector builds the body as it posts. It is worked out here too, where its surprises are counted once.
    const watch = context.compile.value(connector.body);
    return {
      input: () => (record) => {
        watch(record);
        write?.(record);
      },
    };
  }
  if (topicOf) return { input: () => (record) => write?.(record, topicOf(record)) };
  return { input: () => (record) => write?.(record) };
}

export const sinkOperator: OperatorDefinition<PlanNodeOf<"sink">> = {
  create: (node, context, { options }) => createSink(node, context, options),
  role: "sink",
  keepsHistory: false,
  keepsRecords: false,
  requiredExpressions: () => [],
  explainSilence: () => null,
  lineage: () => passingLineage({ reason: "no-output", message: "A sink gives nothing out." }),
  savedState: {
    contents: () => [],
    clockIn: () => null,
    fromFormat1: (total) => (total === null ? null : { total }),
  },
};
