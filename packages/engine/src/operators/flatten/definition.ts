import { flattenCounters, type Json, type PlanNodeOf, typeOf } from "@casement/topology";
import type { OperatorDefinition } from "../../operator-interface/definition.ts";
import type { OperatorFactory } from "../../operator-interface/operator.ts";
import type { StreamRecord } from "../../records/record.ts";
import { copyOfFields, setNamed } from "../common/dotted-names.ts";
import { changingLineage } from "../common/lineage/stateless.ts";
import { rowByRow } from "../common/row-by-row.ts";
import { records } from "../common/wording.ts";

const createFlatten: OperatorFactory<"flatten"> = (node, context) => {
  const { as, indexAs, keepEmpty, ignoreCase } = node;
  const listOf = context.compile.value(node.of);
  const empty = context.counter(flattenCounters.empty);
  const noList = context.counter(flattenCounters.noList);
  const out = context.output();

  function send(record: StreamRecord, item: Json, index: number | null): void {
    const fields = copyOfFields(record.value);
    setNamed(fields, as, item, ignoreCase);
    if (indexAs !== null) setNamed(fields, indexAs, index, ignoreCase);
    out.send(
      record.withValue(
        fields,
        node.gives === "table" ? JSON.stringify([record.key, index]) : record.compactKey,
      ),
    );
  }

  return {
    input: () => (record) => {
      const list = listOf(record);
      if (Array.isArray(list) && list.length > 0) {
        context.step.each(list, (item, index) => send(record, item, index));
        return;
      }
      if (list !== null && !Array.isArray(list)) {
        if (noList.count++ === 0) noList.example = typeOf(list);
      } else if (!keepEmpty) {
        empty.count++;
      }
      if (keepEmpty) send(record, null, null);
    },
  };
};

export const flattenOperator: OperatorDefinition<PlanNodeOf<"flatten">> = {
  create: rowByRow(createFlatten, { keepsKeys: false }),
  role: "processor",
  keepsHistory: false,
  keepsRecords: false,
  requiredExpressions: () => [],
  explainSilence: ({ of }, { name, received }) => ({
    code: "no-output",
    message: `${name} has had ${records(received)}, and \`${of.text}\` had items in none.`,
  }),
  lineage: (node, context) => ({
    ...changingLineage((own) => createFlatten(node, own), context, {
      reason: "no-output",
      message: `\`${node.of.text}\` had no items.`,
    }),
    keyBefore: (key) => JSON.parse(key)[0],
  }),
  letters: null,
  savedState: null,
};
