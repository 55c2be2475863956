import type { OperatorFactory } from "./operator.ts";

export const createRoute: OperatorFactory<"route"> = (node, context) => {
  const branches = node.branches.map(({ port, where }) => ({
    matches: context.compile.condition(where),
    out: context.output(port),
  }));
  const otherwise = context.output("otherwise");
  const firstOnly = node.match === "first";
  return {
    passesValues: true,
    input: () => (record) => {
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
