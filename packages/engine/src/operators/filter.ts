import type { OperatorFactory } from "./operator.ts";

export const createFilter: OperatorFactory<"filter"> = (node, context) => {
  const passes = context.compile.condition(node.where);
  const out = context.output();
  return {
    passesValues: true,
    input: () => (record) => {
      if (passes(record)) out.send(record);
    },
  };
};
