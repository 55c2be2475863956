import { defaultInput, defaultOutput } from "../document/topology.ts";
import { textOf } from "../options/words.ts";
import type { FilterSettings } from "../plan.ts";
import type { NodeDefinition } from "./definition.ts";

const about = { label: "Filter", help: "Keeps the records for which a condition is true." };

export const filter: NodeDefinition<FilterSettings> = {
  ...about,
  options: [
    {
      name: "where",
      label: "Condition",
      help: "Records pass when this is true. Null and all else count as false.",
      control: "expression",
      required: true,
      placeholder: "amount > 100",
    },
  ],
  presets: [{ id: "filter", group: "Transform", ...about, config: {} }],
  inputs: [defaultInput],
  outputs: () => [defaultOutput],
  summarize: (config) => `Keeps ${textOf(config, "where")}`,
  read: (values) => ({ type: "filter", where: values.expression("where") }),
  expressions: ({ where }) => [where],
};
