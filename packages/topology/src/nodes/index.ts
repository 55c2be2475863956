import type { Flow } from "../definitions/flow.ts";
import type { LateRule } from "../definitions/late-rule.ts";
import type { NodeDefinition, NodePreset } from "../definitions/node.ts";
import type { Expression } from "../expressions/syntax/ast.ts";
import type { JsonObject } from "../values/json/json.ts";
import { aggregate } from "./aggregate.ts";
import { alert } from "./alert.ts";
import { changes } from "./changes.ts";
import { dedup } from "./dedup.ts";
import { filter } from "./filter.ts";
import { flatten } from "./flatten.ts";
import { join } from "./join/join.ts";
import { latest } from "./latest.ts";
import { map } from "./map/map.ts";
import { pattern } from "./pattern/pattern.ts";
import { route } from "./route.ts";
import { running } from "./running.ts";
import { script } from "./script/script.ts";
import { sink } from "./sink.ts";
import { source } from "./source.ts";
import { top } from "./top.ts";
import { union } from "./union.ts";
import { window } from "./window/window.ts";

/** Every node type, in the order of the palette. The other workspaces key their own lists by this one. */
const definitions = {
  source,
  filter,
  map,
  route,
  flatten,
  dedup,
  window,
  running,
  pattern,
  alert,
  latest,
  aggregate,
  top,
  union,
  changes,
  join,
  script,
  sink,
};

export type NodeType = keyof typeof definitions;
export type NodeSettings = ReturnType<(typeof definitions)[NodeType]["read"]>;
export type SettingsOf<Type extends NodeType> = Extract<NodeSettings, { type: Type }>;

export const nodeDefinitions: { [Type in NodeType]: NodeDefinition<SettingsOf<Type>> } = definitions;
export const nodeTypes = Object.keys(definitions) as NodeType[];

export type Preset = NodePreset & { type: NodeType };

/** The palette. */
export const presets: Preset[] = nodeTypes.flatMap((type) =>
  nodeDefinitions[type].presets.map((preset) => ({ ...preset, type })),
);

/** A node as it is written, whose config may be wrong. */
interface DraftNode {
  type: NodeType;
  config: JsonObject;
}

export function portsOf(node: DraftNode): { inputs: readonly string[]; outputs: string[] } {
  const { inputs, outputs } = nodeDefinitions[node.type];
  return { inputs, outputs: outputs(node.config) };
}

/** The sentence on a node's card. */
export function summarizeNode(node: DraftNode): string {
  return nodeDefinitions[node.type].summarize(node.config);
}

/** A node's definition, for code that takes nodes of any type. */
export function definitionOf(node: { type: NodeType }): NodeDefinition<NodeSettings> {
  return nodeDefinitions[node.type];
}

/** Every expression that a node works out on its input. */
export function expressionsOf(settings: NodeSettings): Expression[] {
  return definitionOf(settings)
    .expressions(settings)
    .filter((expression) => expression !== null);
}

export function flowOf(settings: NodeSettings): Flow {
  return definitionOf(settings).flow(settings);
}

/** When a record is late at a node, if it can be. */
export function lateRuleOf(settings: NodeSettings): LateRule | null {
  return flowOf(settings).clock?.late ?? null;
}

/** The watermark from which an event of this time has no bearing on a node's state. */
export function forgetsAt(settings: NodeSettings, time: number): number {
  return definitionOf(settings).state?.forgetsAt(settings, time) ?? time;
}

/** Whether a node remembers something of its records. A source or a sink keeps only its position. */
export function isStateful(node: { type: NodeType }): boolean {
  return node.type !== "source" && node.type !== "sink" && definitionOf(node).state !== null;
}
