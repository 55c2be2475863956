import { nothingRead, wholeValue } from "../../definitions/field-use.ts";
import { keyOrRecords } from "../../definitions/flow.ts";
import { sameKind } from "../../definitions/kinds.ts";
import type { NodeDefinition } from "../../definitions/node.ts";
import { takesTable } from "../../definitions/placement.ts";
import { defaultInput, defaultOutput } from "../../definitions/ports.ts";
import { editShape } from "../../expressions/shapes/edit-shape.ts";
import { shapeOfText } from "../../expressions/shapes/expression-shape.ts";
import type { Shape } from "../../expressions/shapes/shape.ts";
import type { Expression } from "../../expressions/syntax/ast.ts";
import { namesOf, phrase, textOf } from "../../options/words.ts";
import { isJsonObject } from "../../values/json/json.ts";
import { quote } from "../../values/suggest.ts";
import { dropFindings } from "./findings.ts";

export interface MapSettings {
  type: "map";
  key: Expression | null;
  /** Replaces the whole value, before `set` and `drop`. Where it gives null, that is the result. */
  value: Expression | null;
  set: { name: string; value: Expression }[];
  drop: string[];
}

const about = { label: "Map", help: "Sets or drops fields, builds a new value, or changes the key." };

export const map: NodeDefinition<MapSettings> = {
  ...about,
  options: [
    {
      name: "set",
      label: "Set fields",
      help: "Field names, each with an expression. Every expression sees the record as it came in. A dotted name reaches into an object.",
      control: "assignments",
    },
    {
      name: "drop",
      label: "Drop fields",
      help: "Fields to remove, after the rest. A dotted name, such as user.ssn, reaches into an object.",
      control: "names",
      of: "field",
    },
    {
      name: "value",
      label: "New value",
      help: "Replaces the whole value, before fields are set and dropped. Null stays null, and deletes a table's row.",
      control: "expression",
      placeholder: "{ id: user.id, total: price * qty }",
    },
    { name: "key", label: "New key", help: "Replaces the record's key.", control: "expression" },
  ],
  presets: [{ id: "map", group: "Transform", ...about, config: {} }],
  inputs: [defaultInput],
  outputs: () => [defaultOutput],
  hasExclusiveOutputs: () => true,
  kinds: sameKind,
  summarize(config) {
    const sentence = [
      phrase("gives ", textOf(config, "value", "")),
      phrase(
        "sets ",
        Object.keys(isJsonObject(config.set) ? config.set : {})
          .map((name) => name.trim() || "…")
          .join(", "),
      ),
      phrase("drops ", namesOf(config, "drop").join(", ")),
      phrase("keys by ", textOf(config, "key", "")),
    ]
      .filter(Boolean)
      .join("; ");
    return sentence === "" ? "Changes nothing yet" : sentence.charAt(0).toUpperCase() + sentence.slice(1);
  },
  read(values, report) {
    const set = values.assignments("set");
    for (const { name, value } of set.filter(({ name }) => name.startsWith("$"))) {
      const field = `set.${name}`;
      const setsKey = name === "$key" && values.raw("key") === null;
      const changes = [{ field }, { field: "key", value: value.text }];
      report({
        severity: "warning",
        code: "set-of-variable",
        field,
        message: `This adds a field named ${quote(name)}. It doesn't change the record's key, time or value.`,
        remedy:
          "To change the key or the whole value, use the map's key or value. A record's time is set on its source.",
        ...(setsKey && { fix: { label: "Make it the new key", changes } }),
      });
    }
    const key = values.optional("key", values.expression);
    const value = values.optional("value", values.expression);
    return { type: "map", key, value, set, drop: values.list("drop").map(String) };
  },
  expressions: ({ key, value, set }) => [key, value, ...set.map((field) => field.value)],
  flow: ({ key, value, set, drop }) => ({
    keyedInputs: [],
    resultKey: keyOrRecords(key),
    clock: null,
    passThrough: {
      kind: "edit",
      sets: set.map(({ name }) => name),
      drops: drop,
      replacesValue: value !== null,
      assigned() {
        const built = value?.ast.kind === "object" ? value.ast.entries : [];
        const fields = new Map(built.map((entry) => [entry.name, entry.value]));
        for (const field of set) fields.set(field.name, field.value.ast);
        for (const name of drop) fields.delete(name);
        return fields;
      },
    },
    aggregates: null,
  }),
  fields: {
    infer(config, scope) {
      const set = Object.entries(isJsonObject(config.set) ? config.set : {});
      const value = textOf(config, "value", "") === "" ? scope.value : shapeOfText(config.value, scope);
      if (value !== scope.value && set.length + namesOf(config, "drop").length === 0) return value;
      return editShape({ ...scope, value }, [
        ...set.map(([name, text]): [string, Shape] => [name, shapeOfText(text, scope)]),
        ...namesOf(config, "drop").map((name): [string, null] => [name, null]),
      ]);
    },
    needs({ value, set, drop }, downstream) {
      if (value !== null) return nothingRead;
      return set.length + drop.length > 0 ? wholeValue : downstream;
    },
  },
  state: null,
  check(node, _, report) {
    if (node.key === null || !takesTable(node)) return;
    report({
      code: "key-of-table",
      field: "key",
      message: "A map can't change the keys of a table, as two rows could get the same one.",
      remedy:
        "Remove it. To bring rows together under another key, use an aggregate's groupBy or a join's keys.",
      fix: { label: "Remove the new key", changes: [{ field: "key" }] },
    });
  },
  findings: dropFindings,
};
