import { defaultInput, defaultOutput } from "../../definitions/ports.ts";
import { deployOptions } from "../../model/deploy-options.ts";
import {
  type Annotation,
  type Component,
  type ComponentPort,
  type ComponentUse,
  currentFormat,
  type Point,
  type Topology,
} from "../../model/topology.ts";
import { nodeDefinitions } from "../../nodes/index.ts";
import { activeOptions } from "../../options/config.ts";
import type { Option } from "../../options/option.ts";
import { isJsonObject, type Json, type JsonObject, setField } from "../../values/json/json.ts";
import { stringifyJson } from "../../values/json/text.ts";

/**
 * The text of an exported file. It doesn't depend on the order in which options were set, and a moved node
 * or a new edge changes one line. Nodes and edges keep their order, as that has a meaning.
 */
export function serializeTopology(topology: Topology): string {
  const { $schema, format, name, description, owner, tags, parameters, range, deploy = {} } = topology;
  const document = {
    $schema,
    format,
    name,
    description: description || undefined,
    owner: owner || undefined,
    tags: tags?.length ? tags : undefined,
    parameters,
    range: range && { from: range.from, to: range.to },
    deploy: Object.keys(deploy).length > 0 ? inOrder(deployOptions, deploy) : undefined,
    ...graphInOrder(topology),
    ...drawingInOrder(topology),
  };
  return `${layOut(document, "", "")}\n`;
}

/** The text of a component's own file. */
export function serializeComponent(component: Component): string {
  return `${layOut({ format: currentFormat, ...componentInOrder(component) }, "", "")}\n`;
}

const rounded = (position?: Point) => position && { x: Math.round(position.x), y: Math.round(position.y) };
const unlessEmpty = <Part extends object>(part?: Part) =>
  part && Object.keys(part).length > 0 ? part : undefined;

function graphInOrder(topology: Pick<Topology, "nodes" | "edges">): object {
  const nodes = topology.nodes.map(({ id, renamedFrom, type, label, position, config }) => ({
    id,
    renamedFrom,
    type,
    label: label || undefined,
    position: rounded(position),
    config: inOrder(nodeDefinitions[type].options, config),
  }));
  const edges = topology.edges.map(({ from, fromPort, to, toPort }) => ({
    from,
    fromPort: fromPort === defaultOutput ? undefined : fromPort,
    to,
    toPort: toPort === defaultInput ? undefined : toPort,
  }));
  return { nodes, edges };
}

function componentInOrder(component: Component): object {
  const { name, version, description, parameters, inputs, outputs } = component;
  const ports = (list: ComponentPort[], usual: string) =>
    list.map(({ name, node, port }) => ({ name, node, port: port === usual ? undefined : port }));
  return {
    name,
    version,
    description: description || undefined,
    parameters: unlessEmpty(parameters),
    inputs: ports(inputs, defaultInput),
    outputs: ports(outputs, defaultOutput),
    ...graphInOrder(component),
  };
}

function drawingInOrder({ uses = [], components = {}, frames = [], notes = [] }: Topology): object {
  const annotation = ({ id, text, width, height, ...corner }: Annotation) => ({
    id,
    text,
    ...rounded(corner),
    width,
    height,
  });
  const use = ({ id, component, label, position, nodes, parameters }: ComponentUse) => ({
    id,
    component,
    label: label || undefined,
    position: rounded(position),
    nodes,
    parameters: unlessEmpty(parameters),
  });
  const embedded = Object.entries(components).map(([key, component]) => [key, componentInOrder(component)]);
  return {
    uses: unlessEmpty(uses.map(use)),
    components: unlessEmpty(Object.fromEntries(embedded)),
    frames: unlessEmpty(frames.map(annotation)),
    notes: unlessEmpty(notes.map(annotation)),
  };
}

/** Options in the order of their definition, and then unknown ones by name. */
function inOrder(options: readonly Option[], config: JsonObject): JsonObject {
  const active = activeOptions(options, config);
  const ordered: JsonObject = {};
  for (const name of new Set([...active.map((option) => option.name), ...Object.keys(config).sort()])) {
    const value = Object.hasOwn(config, name) ? config[name] : undefined;
    const option = active.find((candidate) => candidate.name === name);
    const orderRow = (row: Json) =>
      option?.control === "rows" && isJsonObject(row) ? inOrder(option.columns, row) : row;
    if (value !== undefined) setField(ordered, name, Array.isArray(value) ? value.map(orderRow) : value);
  }
  return ordered;
}

function hasParts(value: unknown): value is object {
  return Array.isArray(value) || isJsonObject(value);
}

/** A position, an edge, an aggregate or a list of names takes one line. */
function layOut(value: unknown, name: string, margin: string): string {
  if (!hasParts(value)) return stringifyJson(value);
  const isList = Array.isArray(value);
  const entries = Object.entries(value).filter(([, inner]) => inner !== undefined);
  const parts = entries.map(([key, inner]) =>
    isList
      ? layOut(inner, "[]", `${margin}  `)
      : `${JSON.stringify(key)}: ${layOut(inner, key, `${margin}  `)}`,
  );
  const [open, close] = isList ? "[]" : "{}";
  const flat = entries.every(([, inner]) => !hasParts(inner));
  if (flat && (isList || parts.length === 0)) return `${open}${parts.join(", ")}${close}`;
  if (flat && (name === "[]" || name === "position")) return `{ ${parts.join(", ")} }`;
  return `${open}\n${parts.map((part) => `${margin}  ${part}`).join(",\n")}\n${margin}${close}`;
}
