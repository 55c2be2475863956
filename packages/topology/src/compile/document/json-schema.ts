import { deployOptions } from "../../model/deploy-options.ts";
import { tagPattern } from "../../model/ownership.ts";
import { currentFormat } from "../../model/topology.ts";
import { nodeDefinitions, nodeTypes } from "../../nodes/index.ts";
import { activeOptions } from "../../options/config.ts";
import type { Option } from "../../options/option.ts";
import type { JsonObject } from "../../values/json/json.ts";
import { limits } from "../../values/limits.ts";
import { durationPattern } from "../../values/time/duration.ts";
import { periodPattern } from "../../values/time/periods.ts";

/** Stands for a choice that is left out and has no default. */
const UNSET = "";
const text = { type: "string" };
const strictObject = (properties: JsonObject, required: string[] = []): JsonObject => ({
  type: "object",
  properties,
  ...(required.length > 0 && { required }),
  additionalProperties: false,
});

const corner = { x: { type: "number" }, y: { type: "number" } };
const position = strictObject(corner, ["x", "y"]);

/** For text editors and other tools. It knows each option's name and kind; only validation sees the graph. */
export function topologySchema(): JsonObject {
  const node = strictObject(
    {
      id: { ...text, minLength: 1, maxLength: limits.idLength },
      renamedFrom: { ...text, maxLength: limits.idLength },
      type: { enum: [...nodeTypes] },
      label: { ...text, maxLength: limits.nameLength },
      position,
      config: { type: "object" },
    },
    ["id", "type"],
  );
  const configs = nodeTypes.map((type) =>
    implies(
      { properties: { type: { const: type } } },
      { properties: { config: { $ref: `#/definitions/${type}` } } },
    ),
  );
  const edge = strictObject({ from: text, fromPort: text, to: text, toPort: text }, ["from", "to"]);
  const parameters = {
    description: "Defaults by name. A text option uses one as ${name}, and an expression as $params.name.",
    type: "object",
    maxProperties: limits.parameters,
    additionalProperties: { type: ["string", "number", "boolean"], maxLength: limits.optionLength },
  };
  const properties = {
    $schema: text,
    format: { const: currentFormat },
    name: { ...text, maxLength: limits.nameLength },
    description: { ...text, maxLength: limits.descriptionLength },
    owner: { ...text, description: "The person or team to ask about it.", maxLength: limits.ownerLength },
    tags: { type: "array", maxItems: limits.tags, items: { ...text, pattern: tagPattern.source } },
    parameters,
    range: {
      description: "Only events from the one time up to, and without, the other count.",
      ...strictObject({ from: { type: ["string", "number"] }, to: { type: ["string", "number"] } }),
    },
    deploy: configSchema(deployOptions),
    nodes: { type: "array", maxItems: limits.nodes, items: { ...node, allOf: configs } },
    edges: { type: "array", maxItems: limits.edges, items: edge },
    ...drawingSchemas(),
  };
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "Casement topology",
    ...strictObject(properties, ["nodes"]),
    definitions: Object.fromEntries(
      nodeTypes.map((type) => {
        const { help, options } = nodeDefinitions[type];
        return [type, { description: help, ...configSchema(options) }];
      }),
    ),
  };
}

function drawingSchemas(): JsonObject {
  const list = (description: string, items: JsonObject) => ({
    description,
    type: "array",
    maxItems: limits.drawnItems,
    items,
  });
  const sameAs = (name: string) => ({ $ref: `#/properties/${name}` });
  const names = { type: "object", additionalProperties: text };
  const ports = {
    type: "array",
    maxItems: limits.componentPorts,
    items: strictObject({ name: text, node: text, port: text }, ["name", "node"]),
  };
  const length = { type: "number", minimum: 1, maximum: limits.drawnSize };
  const annotation = { id: text, text, ...corner, width: length, height: length };
  const annotations = strictObject(annotation, Object.keys(annotation));
  const use = { id: text, component: text, label: text, position, nodes: names, parameters: names };
  const component = {
    name: { ...text, maxLength: limits.componentNameLength },
    version: { type: "integer", minimum: 1 },
    ...Object.fromEntries(
      ["description", "parameters", "nodes", "edges"].map((name) => [name, sameAs(name)]),
    ),
    inputs: ports,
    outputs: ports,
  };
  return {
    uses: list(
      "Nodes that came from a component, and are drawn as one card.",
      strictObject(use, ["id", "component", "nodes"]),
    ),
    components: {
      description: "The versions of components that the uses name.",
      type: "object",
      maxProperties: limits.drawnItems,
      additionalProperties: strictObject(component, ["name", "nodes"]),
    },
    frames: list("Titled boxes around parts of the drawing.", annotations),
    notes: list("Text on the canvas.", annotations),
  };
}

function implies(condition: JsonObject, consequence: JsonObject): JsonObject {
  // biome-ignore lint/suspicious/noThenProperty: it is JSON Schema's keyword
  return { if: condition, then: consequence };
}

/** Splits on each option that others depend on, until `chosen` settles which options apply. */
function configSchema(options: readonly Option[], chosen: JsonObject = {}): JsonObject {
  const active = activeOptions(options, chosen);
  const applies = ({ when = {} }: Option) =>
    Object.entries(chosen).every(([name, value]) => when[name]?.includes(String(value)) ?? true);
  const deciding = active.find(
    ({ name }) => !(name in chosen) && options.some((other) => other.when?.[name] && applies(other)),
  );
  const required = active.filter((option) => option.required).map(({ name }) => name);
  if (deciding?.control !== "choice" && deciding?.control !== "boolean") {
    return strictObject(
      Object.fromEntries(active.map((option) => [option.name, optionSchema(option)])),
      required,
    );
  }
  const { name } = deciding;
  // Values that bring the same options share one branch.
  const branches = new Map<string, string[]>();
  const mayBeUnset = !deciding.required && deciding.default === undefined;
  const choices =
    deciding.control === "choice" ? deciding.choices.map(({ value }) => value) : ["true", "false"];
  const typed = (value: string) => (deciding.control === "boolean" ? value === "true" : value);
  for (const value of [...choices, ...(mayBeUnset ? [UNSET] : [])]) {
    const schema = JSON.stringify(configSchema(options, { ...chosen, [name]: value }));
    branches.set(schema, [...(branches.get(schema) ?? []), value]);
  }
  const allOf = [...branches].map(([schema, values]) => {
    const byDefault = values.includes(String(deciding.default ?? UNSET));
    const named = values.filter((value) => value !== UNSET).map(typed);
    return implies(
      {
        // No value fits the schema `false`, so that branch is for the option left out.
        properties: { [name]: named.length > 0 && { enum: named } },
        required: byDefault ? [] : [name],
      },
      JSON.parse(schema),
    );
  });
  return {
    type: "object",
    properties: { [name]: optionSchema(deciding) },
    required: deciding.required ? [name] : [],
    allOf,
  };
}

function optionSchema(option: Option): JsonObject {
  const fallback = option.default === undefined ? null : { default: option.default };
  const value = valueSchema(option);
  const takesNumber = option.control === "number" || option.control === "duration";
  const widened = takesNumber && !deployOptions.includes(option) ? orPlaceholder(value) : value;
  return { description: option.help, ...widened, ...fallback };
}

/** A pattern applies only to text, and a range only to numbers. */
function orPlaceholder({ type = [], pattern, ...rest }: JsonObject): JsonObject {
  const patterns = [pattern ?? [], String.raw`\$\{`].flat();
  return { type: [...new Set([type, "string"].flat())], ...rest, pattern: patterns.join("|") };
}

function valueSchema(option: Option): JsonObject {
  const list = (items: JsonObject) => ({ type: "array", maxItems: limits.listLength, items });
  switch (option.control) {
    case "text":
    case "code":
      return text;
    case "expression":
      return option.orNames ? { type: ["string", "object"], additionalProperties: text } : text;
    case "duration":
      return {
        type: ["integer", "string", ...(option.nullable ? ["null"] : [])],
        minimum: option.minMs,
        pattern: [durationPattern, option.calendar && periodPattern, option.orWord && `^${option.orWord}$`]
          .filter(Boolean)
          .join("|"),
      };
    case "number":
      return { type: option.integer ? "integer" : "number", minimum: option.min, maximum: option.max };
    case "boolean":
      return { type: "boolean" };
    case "choice":
      return { enum: option.choices.map(({ value }) => value) };
    case "instant":
      return { type: ["integer", "string"], examples: option.choices.map(({ value }) => value) };
    case "names":
      return list(text);
    case "integers":
      return list({ type: "integer", minimum: 0 });
    case "assignments":
      return { type: "object", additionalProperties: text };
    case "rows":
      return list(configSchema(option.columns));
  }
}
