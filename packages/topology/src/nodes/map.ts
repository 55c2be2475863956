import { defaultInput, defaultOutput } from "../document/topology.ts";
import { isJsonObject } from "../json/json.ts";
import { namesOf, phrase, textOf } from "../options/words.ts";
import type { MapSettings } from "../plan.ts";
import type { NodeDefinition } from "./definition.ts";

const about = { label: "Map", help: "Sets or drops fields, or changes the key." };

export const map: NodeDefinition<MapSettings> = {
  ...about,
  options: [
    {
      name: "set",
      label: "Set fields",
      help: "Field names, each with an expression. Every expression sees the record as it came in.",
      control: "assignments",
    },
    {
      name: "drop",
      label: "Drop fields",
      help: "Fields to remove, after the rest.",
      control: "names",
      of: "field",
    },
    { name: "key", label: "New key", help: "Replaces the record's key.", control: "expression" },
  ],
  presets: [{ id: "map", group: "Transform", ...about, config: {} }],
  inputs: [defaultInput],
  outputs: () => [defaultOutput],
  summarize(config) {
    const sentence = [
      phrase("sets ", Object.keys(isJsonObject(config.set) ? config.set : {}).join(", ")),
      phrase("drops ", namesOf(config, "drop").join(", ")),
      phrase("keys by ", textOf(config, "key", "")),
    ]
      .filter(Boolean)
      .join("; ");
    return sentence === "" ? "Changes nothing yet" : sentence.charAt(0).toUpperCase() + sentence.slice(1);
  },
  read: (values) => ({
    type: "map",
    key: values.optional("key", values.expression),
    set: values.assignments("set"),
    drop: values.list("drop").map(String),
  }),
  expressions: ({ key, set }) => [key, ...set.map(({ value }) => value)],
};
