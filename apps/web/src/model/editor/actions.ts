import {
  applyFix,
  canConnect,
  type DeploySettings,
  droppedPort,
  type Fix,
  isJsonObject,
  type Json,
  type JsonObject,
  nodeDefinitions,
  type Ownership,
  type ParameterValues,
  type Preset,
  portsOf,
  type Topology,
  type TopologyEdge,
  type TopologyNode,
  type WrittenRange,
  withOwnership,
  withRange,
} from "@casement/topology";
import {
  canSplice,
  copyFor,
  type Fragment,
  freeId,
  mainOutput,
  nodeIds,
  type Point,
  plainEdge,
  reservedIds,
  withId,
  withNode,
  withoutItems,
  withPositions,
  withSpliced,
} from "../document/graph.ts";
import { positioned, tidied, withPlaceFor, withRoomFor } from "../document/layout.ts";
import { findNode } from "../document/lookup.ts";
import { withOptionStashing } from "../document/stash.ts";
import type { Editor, EditorState } from "./store.ts";
import { edit, select, selectNode } from "./store.ts";

/** How a new node joins the drawing: after an output, before an input, or in the middle of an edge. */
export type Attachment =
  | { kind: "after"; node: string; port: string }
  | { kind: "before"; node: string; port: string }
  | { kind: "on"; edge: string };

export function canAttach(preset: Preset, attachment?: Attachment): boolean {
  if (attachment?.kind === "after") return portsOf(preset).inputs.length > 0;
  if (attachment?.kind === "before") return mainOutput(preset) !== undefined;
  return !attachment || canSplice(preset);
}

function attached(topology: Topology, node: TopologyNode, attachment: Attachment): Topology {
  if (attachment.kind === "on") return withRoomFor(withSpliced(topology, node, attachment.edge), node.id);
  const edge =
    attachment.kind === "after"
      ? { from: attachment.node, fromPort: attachment.port, to: node.id, toPort: portsOf(node).inputs[0] }
      : { from: node.id, fromPort: mainOutput(node), to: attachment.node, toPort: attachment.port };
  return { ...topology, edges: [...topology.edges, plainEdge(edge)] };
}

/** A node that is put behind a table starts from a preset that takes one, if its type has any: a table join. */
function configFor({ kinds }: EditorState, preset: Preset, attachment?: Attachment): JsonObject {
  const { presets, inputs, kinds: own } = nodeDefinitions[preset.type];
  const isBehindTable =
    attachment?.kind === "after" &&
    attachment.port !== droppedPort &&
    kinds.nodes.get(attachment.node) === "table";
  const takesTable = ({ config }: Pick<Preset, "config">): boolean =>
    inputs.some((port) => own.takes(config, port) !== "events");
  return ((isBehindTable && [preset, ...presets].find(takesTable)) || preset).config;
}

export function addNode(editor: Editor, preset: Preset, position: Point, attachment?: Attachment): string {
  // Named by type, since the id stays when the node's kind or connector changes.
  const id = freeId(preset.type, reservedIds(editor.getState().topology));
  const node = {
    id,
    type: preset.type,
    position: { x: Math.round(position.x), y: Math.round(position.y) },
    config: configFor(editor.getState(), preset, attachment),
  };
  edit(editor, (topology) => {
    const added = { ...topology, nodes: [...topology.nodes, node] };
    return attachment && canAttach(preset, attachment) ? attached(added, node, attachment) : added;
  });
  selectNode(editor, id);
  return id;
}

export function spliceNode(editor: Editor, id: string, position: Point, edge: string): void {
  edit(editor, (topology) => {
    const node = findNode(topology, id);
    const moved = withPositions(topology, new Map([[id, position]]));
    return node ? attached(moved, node, { kind: "on", edge }) : topology;
  });
}

/** A node that the remedy adds gets a place in the same undo step. */
export function applyRemedy(editor: Editor, fix: Fix): void {
  edit(editor, (topology) => {
    const fixed = applyFix(topology, fix) ?? topology;
    const added = fixed.nodes.find(({ id }) => !findNode(topology, id));
    return added ? withPlaceFor(fixed, added.id) : fixed;
  });
}

/** Gives the reason when the edge is refused. */
export function connect(editor: Editor, edge: TopologyEdge): string | undefined {
  const verdict = canConnect(editor.getState().topology, edge);
  if (!verdict.ok) return verdict.reason;
  edit(editor, (topology) => ({ ...topology, edges: [...topology.edges, plainEdge(edge)] }));
}

export function remove(editor: Editor, nodes: readonly string[], edges: readonly string[] = []): void {
  if (nodes.length + edges.length > 0) edit(editor, (topology) => withoutItems(topology, nodes, edges));
}

export function removeSelection(editor: Editor): void {
  const { nodes, edges } = editor.getState().selection;
  remove(editor, nodes, edges);
}

/** The `parameters` that come with it are added, unless the draft has its own of those names. */
export function insertFragment(
  editor: Editor,
  fragment: Fragment,
  offset: Point,
  parameters?: ParameterValues,
): void {
  const copy = copyFor(editor.getState().topology, fragment, offset);
  edit(editor, (topology) => ({
    ...topology,
    ...(parameters && { parameters: { ...topology.parameters, ...parameters, ...topology.parameters } }),
    nodes: [...topology.nodes, ...copy.nodes],
    edges: [...topology.edges, ...copy.edges],
  }));
  select(editor, { nodes: [...nodeIds(copy)] });
}

function changeNode(
  editor: Editor,
  id: string,
  change: (node: TopologyNode) => TopologyNode,
  mergeKey: string,
): void {
  edit(
    editor,
    (topology) => {
      const node = findNode(topology, id);
      return node ? withNode(topology, node, change(node)) : topology;
    },
    { mergeKey: `${id}\n${mergeKey}` },
  );
}

function rowCount(value: Json | undefined): number {
  if (Array.isArray(value)) return value.filter(isJsonObject).length;
  return isJsonObject(value) ? Object.keys(value).length : 0;
}

/**
 * Sets options of a node in one undo step. `undefined` removes an option. `starters` are values for options that
 * begin to apply, and that the user has never set.
 */
export function updateConfig(
  editor: Editor,
  id: string,
  patch: Record<string, Json | undefined>,
  starters?: JsonObject,
): void {
  const change = (node: TopologyNode): TopologyNode => {
    const { options } = nodeDefinitions[node.type];
    let { config } = node;
    for (const [name, value] of Object.entries(patch)) {
      config = withOptionStashing(options, config, name, value, starters);
    }
    return { ...node, config };
  };
  // Removing a row is a step of its own, so that undoing it brings back what was just typed there.
  changeNode(editor, id, change, `config ${Object.keys(patch)} ${Object.values(patch).map(rowCount)}`);
}

export function renameNode(editor: Editor, id: string, label: string): void {
  changeNode(editor, id, ({ label: _old, ...node }) => (label ? { ...node, label } : node), "label");
}

export function changeNodeId(editor: Editor, id: string, newId: string): void {
  const wasSelected = editor.getState().selection.nodes.includes(id);
  edit(editor, (topology) => withId(topology, id, newId));
  if (wasSelected) selectNode(editor, newId);
}

export function moveNodes(editor: Editor, positions: ReadonlyMap<string, Point>, mergeKey?: string): void {
  edit(editor, (topology) => withPositions(topology, positions), { layoutOnly: true, mergeKey });
}

export function tidyLayout(editor: Editor, heights: ReadonlyMap<string, number>): void {
  edit(editor, (topology) => tidied(topology, heights), { layoutOnly: true });
}

export function renameTopology(editor: Editor, name: string): void {
  edit(editor, (topology) => ({ ...topology, name }), { mergeKey: "name" });
}

export function describeTopology(editor: Editor, description: string): void {
  edit(
    editor,
    ({ description: _old, ...topology }) => (description ? { ...topology, description } : topology),
    {
      mergeKey: "description",
    },
  );
}

export function setOwnership(editor: Editor, ownership: Ownership): void {
  edit(editor, (topology) => withOwnership(topology, ownership), { mergeKey: "ownership" });
}

/** `undefined` goes back to a setting's default. */
export function setDeploySettings(editor: Editor, change: Partial<DeploySettings>): void {
  const apply = ({ deploy, ...topology }: Topology): Topology => {
    const settings = Object.entries({ ...deploy, ...change }).filter(([, value]) => value !== undefined);
    return settings.length > 0 ? { ...topology, deploy: Object.fromEntries(settings) } : topology;
  };
  edit(editor, apply, { mergeKey: `deploy ${Object.keys(change)}` });
}

export function replaceTopology(editor: Editor, topology: Topology): void {
  edit(editor, () => positioned(topology));
}

/** With neither bound, all events count. */
export function setRange(editor: Editor, range: WrittenRange): void {
  edit(editor, ({ range: _old, ...topology }) => withRange(topology, range));
}
