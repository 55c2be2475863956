import type { SourceSample } from "@casement/runner/api";
import {
  checkFields,
  checkTopology,
  type DraftKinds,
  defaultDeploySettings,
  type EngineName,
  type FieldsAt,
  type Json,
  type Plan,
  type Problem,
  resolveTopology,
  type Topology,
  type TopologyEdge,
  type TopologyNode,
  traceFields,
  traceKinds,
  withUsesPruned,
} from "@casement/topology";
import { createStore, type StoreApi } from "zustand";
import { findAnnotation, findUse, type Level, levelOf, openedUse } from "../document/items.ts";
import { findEdge, findNode } from "../document/lookup.ts";
import { sourceProblems, timeProblems } from "./source-problems.ts";

/** Nodes and other items of the canvas by their ids, and edges by their `edgeId`. */
export interface Selection {
  nodes: readonly string[];
  edges: readonly string[];
}

export interface EditorState {
  topologyId: string;
  topology: Topology;
  /** Those of the draft itself, and those that come from reading its sources and comparing it with the samples. */
  problems: Problem[];
  fieldsAt: FieldsAt;
  /** Where the draft has events, and where tables. */
  kinds: DraftKinds;
  /** Null while the draft itself has an error. It stays the same object when nodes only move. */
  plan: Plan | null;
  selection: Selection;
  /** The component that is open, if any. */
  level: Level;
  /** A viewer can select and inspect, but no edit applies. */
  readOnly: boolean;
  past: Topology[];
  future: Topology[];
  /** The edit that the next one may be merged into. */
  lastEdit: { mergeKey: string | undefined; atMs: number } | null;
  /** By source id: the sample as its connector gave it, also while the draft has errors. */
  sources: Record<string, SourceSample>;
  /** The values in `sources`. */
  sampledValues: Record<string, Json[]>;
  /** The page has left. Work that ends later, such as an upload, looks here before it edits. */
  closed: boolean;
}

const noSelection: Selection = { nodes: [], edges: [] };
const undoDepth = 200;
const mergeWithinMs = 1500;

export type Editor = StoreApi<EditorState>;

type Checked = Pick<EditorState, "problems" | "plan" | "fieldsAt" | "kinds">;

function check(
  topology: Topology,
  { sources, sampledValues }: Pick<EditorState, "sources" | "sampledValues">,
): Checked {
  const { problems, plan } = checkTopology(topology);
  const fieldsAt = traceFields(topology, sampledValues);
  const unreadable = [
    ...sourceProblems(topology, sources, problems),
    ...timeProblems(resolveTopology(topology), sources),
  ];
  return {
    problems: [...problems, ...unreadable, ...checkFields(topology, fieldsAt)],
    plan,
    fieldsAt,
    kinds: traceKinds(topology),
  };
}

export function createEditor(topologyId: string, topology: Topology, readOnly: boolean): Editor {
  const unsampled = { sources: {}, sampledValues: {} };
  return createStore<EditorState>(() => ({
    topologyId,
    topology,
    readOnly,
    ...unsampled,
    ...check(topology, unsampled),
    selection: noSelection,
    level: null,
    past: [],
    future: [],
    lastEdit: null,
    closed: false,
  }));
}

export function setSourceSamples(editor: Editor, sources: Record<string, SourceSample>): void {
  const sampledValues = Object.fromEntries(
    Object.entries(sources).map(([id, { records }]) => [id, records.map((record) => record.value)]),
  );
  // The plan stays the same object, as the draft has not changed.
  const { problems, fieldsAt } = check(editor.getState().topology, { sources, sampledValues });
  editor.setState({ sources, sampledValues, problems, fieldsAt });
}

function stillThere(selection: Selection, topology: Topology, level: Level): Selection {
  const nodes = selection.nodes.filter(
    (id) =>
      (findNode(topology, id) ?? findUse(topology, id) ?? findAnnotation(topology, id)) &&
      levelOf(topology, id) === level,
  );
  const edges = selection.edges.filter((id) => findEdge(topology, id));
  const same = nodes.length === selection.nodes.length && edges.length === selection.edges.length;
  return same ? selection : { nodes, edges };
}

function showing(editor: Editor, topology: Topology): Partial<EditorState> {
  const state = editor.getState();
  const level = openedUse(topology, state.level)?.id ?? null;
  return {
    topology,
    ...check(topology, state),
    level,
    selection: stillThere(state.selection, topology, level),
  };
}

interface EditOptions {
  /** Edits with the same key in quick succession are one undo step, as when typing in a box. */
  mergeKey?: string;
  /** The edit changes only how the topology is drawn, so the check and the preview needn't run again. */
  layoutOnly?: boolean;
}

/** Every change to the document goes through here. */
export function edit(
  editor: Editor,
  change: (topology: Topology) => Topology,
  options: EditOptions = {},
): void {
  const { topology: before, past, readOnly, lastEdit } = editor.getState();
  const topology = readOnly ? before : withUsesPruned(change(before));
  if (topology === before) return;

  const { mergeKey, layoutOnly } = options;
  const merges = mergeKey && mergeKey === lastEdit?.mergeKey && Date.now() - lastEdit.atMs < mergeWithinMs;
  editor.setState({
    ...(layoutOnly ? { topology } : showing(editor, topology)),
    past: merges ? past : [...past.slice(1 - undoDepth), before],
    future: [],
    lastEdit: { mergeKey, atMs: Date.now() },
  });
}

export function undo(editor: Editor): void {
  const { topology, past, future } = editor.getState();
  const previous = past.at(-1);
  if (!previous) return;
  editor.setState({
    ...showing(editor, previous),
    lastEdit: null,
    past: past.slice(0, -1),
    future: [topology, ...future],
  });
}

export function redo(editor: Editor): void {
  const { topology, past, future } = editor.getState();
  const [next, ...rest] = future;
  if (!next) return;
  editor.setState({ ...showing(editor, next), lastEdit: null, past: [...past, topology], future: rest });
}

/** Also opens or closes a component, if that is what it takes to show the selection. */
export function select(editor: Editor, wanted: Partial<Selection>): void {
  const { topology, level: present } = editor.getState();
  const selection = { ...noSelection, ...wanted };
  const edge = findEdge(topology, selection.edges[0] ?? "");
  const ends = selection.nodes.length > 0 ? selection.nodes.slice(0, 1) : edge ? [edge.from, edge.to] : [];
  const levels = ends.map((id) => levelOf(topology, id));
  const [first = present, second = first] = levels;
  const level = first === second ? first : levels.includes(present) ? present : null;
  editor.setState({ selection, level });
}

/** The id of the one node or item that is selected. */
export function selectedId({ selection: { nodes } }: EditorState): string | undefined {
  return nodes.length === 1 ? nodes[0] : undefined;
}

export function selectNode(editor: Editor, id: string): void {
  select(editor, { nodes: [id] });
}

/** The selected node, if it is the only one. */
export function selectedNode({ topology, selection }: EditorState): TopologyNode | undefined {
  const [id] = selection.nodes;
  return id !== undefined && selection.nodes.length === 1 ? findNode(topology, id) : undefined;
}

/** The selected edge, if nothing else is selected. */
export function selectedEdge({ topology, selection }: EditorState): TopologyEdge | undefined {
  const [id] = selection.edges;
  const alone = selection.edges.length === 1 && selection.nodes.length === 0;
  return id !== undefined && alone ? findEdge(topology, id) : undefined;
}

export function engineOf({ topology }: EditorState): EngineName {
  return topology.deploy?.engine ?? defaultDeploySettings.engine;
}
