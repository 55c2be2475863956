import { type NodeType, nodeTypes, type TopologyNode } from "../document/topology.ts";
import type { Expression } from "../expressions/ast.ts";
import type { NodeSettings, SettingsOf } from "../plan.ts";
import type { NodeDefinition, Preset } from "./definition.ts";
import { filter } from "./filter.ts";
import { join } from "./join.ts";
import { map } from "./map.ts";
import { route } from "./route.ts";
import { script } from "./script.ts";
import { sink } from "./sink.ts";
import { source } from "./source.ts";
import { window } from "./window.ts";

export const nodeDefinitions: { [Type in NodeType]: NodeDefinition<SettingsOf<Type>> } = {
  source,
  filter,
  map,
  route,
  window,
  join,
  script,
  sink,
};

/** The palette. */
export const presets: Preset[] = nodeTypes.flatMap((type) =>
  nodeDefinitions[type].presets.map((preset) => ({ ...preset, type })),
);

export function portsOf(node: TopologyNode): { inputs: readonly string[]; outputs: string[] } {
  const { inputs, outputs } = nodeDefinitions[node.type];
  return { inputs, outputs: outputs(node.config) };
}

/** The sentence on a node's card. */
export function summarizeNode(node: TopologyNode): string {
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
