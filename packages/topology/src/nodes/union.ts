import { fixedKinds } from "../definitions/kinds.ts";
import { fieldsUnchanged, type NodeDefinition } from "../definitions/node.ts";
import { defaultOutput } from "../definitions/ports.ts";

export interface UnionSettings {
  type: "union";
}

const about = {
  label: "Union",
  help: "Makes one table of the rows of two. Events need no such node, as edges into one input merge them.",
};

export const union: NodeDefinition<UnionSettings> = {
  ...about,
  options: [],
  presets: [{ id: "union", group: "Tables", ...about, config: {} }],
  inputs: ["left", "right"],
  outputs: () => [defaultOutput],
  hasExclusiveOutputs: () => true,
  kinds: fixedKinds("table", "table"),
  summarize: () => "Has the rows of both tables",
  read: () => ({ type: "union" }),
  expressions: () => [],
  flow: () => ({
    keyedInputs: [],
    resultKey: { from: "record" },
    clock: null,
    passThrough: null,
    aggregates: null,
    makesRowKeys: true,
  }),
  fields: fieldsUnchanged,
  state: null,
  check() {},
  findings: () => [],
};
