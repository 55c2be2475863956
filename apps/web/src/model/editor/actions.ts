import {
  applyFix,
  type Component,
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
import { withCarried } from "../document/boxes.ts";
import {
  type Fragment,
  freeId,
  mainOutput,
  type Point,
  plainEdge,
  reservedIds,
  withId,
  withNode,
  withoutItems,
  withPositions,
  withSpliced,
} from "../document/graph.ts";
import { type Level, levelOf } from "../document/items.ts";
import { positioned, tidied, withPlaceFor, withRoomFor } from "../document/layout.ts";
import { findNode } from "../document/lookup.ts";
import { withPasted } from "../document/pasting.ts";
import type { End } from "../document/ports.ts";
import { withOptionStashing } from "../document/stash.ts";
import { withAdopted } from "../document/uses.ts";
import type { Editor, EditorState } from "./store.ts";
import { edit, select, selectNode } from "./store.ts";

/** How a new node joins the drawing: after an output, before an input, or in the middle of an edge. */
export type Attachment =
  | { kind: "after"; node: string; port: string }
  | { kind: "before"; node: string; port: string }
  | { kind: "on"; edge: string };

/** What the palette offers. */
export type Addition = Preset | Component;

export function isComponent(addition: Addition): addition is Component {
  return "nodes" in addition;
}

export function canAttach(addition: Addition, attachment?: Pick<Attachment, "kind">): boolean {
  const [takes, gives] = isComponent(addition)
    ? [addition.inputs.length > 0, addition.outputs.length > 0]
    : [portsOf(addition).inputs.length > 0, mainOutput(addition) !== undefined];
  return !attachment || { after: takes, before: gives, on: takes && gives }[attachment.kind];
}

/** Joins what was just added to the drawing, by its first input and its main output. */
export function attachedBy(
  topology: Topology,
  input: End | undefined,
  output: End | undefined,
  attachment: Attachment,
  level: Level,
): Topology {
  if (attachment.kind === "on") {
    return input && output
      ? withRoomFor(withSpliced(topology, input, output, attachment.edge), input.node, output.node, level)
      : topology;
  }
  const [from, to] = attachment.kind === "after" ? [attachment, input] : [output, attachment];
  if (!from || !to) return topology;
  const edge = plainEdge({ from: from.node, fromPort: from.port, to: to.node, toPort: to.port });
  return { ...topology, edges: [...topology.edges, edge] };
}

function attached(topology: Topology, node: TopologyNode, attachment: Attachment): Topology {
  const [input, output] = [portsOf(node).inputs[0], mainOutput(node)].map((port) =>
    port === undefined ? undefined : { node: node.id, port },
  );
  return attachedBy(topology, input, output, attachment, levelOf(topology, node.id));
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
    const added = withAdopted({ ...topology, nodes: [...topology.nodes, node] }, editor.getState().level, [
      id,
    ]);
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
    if (!added) return fixed;
    // Between two nodes of a component, it is part of that.
    const [before, after] = fixed.edges
      .filter(({ from, to }) => from === added.id || to === added.id)
      .map(({ from, to }) => levelOf(fixed, from === added.id ? to : from));
    return withPlaceFor(withAdopted(fixed, before === after ? (before ?? null) : null, [added.id]), added.id);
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
  const { topology, level } = editor.getState();
  const pasted = withPasted(topology, fragment, offset, parameters);
  edit(editor, () => withAdopted(pasted.topology, level, pasted.ids));
  select(editor, { nodes: pasted.ids });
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
  edit(editor, (topology) => withPositions(topology, withCarried(topology, positions)), {
    layoutOnly: true,
    mergeKey,
  });
}

export function tidyLayout(editor: Editor, heights: ReadonlyMap<string, number>): void {
  edit(editor, (topology) => tidied(topology, heights, editor.getState().level), { layoutOnly: true });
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
