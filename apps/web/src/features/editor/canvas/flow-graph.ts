import {
  defaultInput,
  defaultOutput,
  edgeId,
  nodeDefinitions,
  portsOf,
  type Topology,
} from "@casement/topology";
import type { Edge, Node, NodeChangeset } from "@xyflow/react";
import { useMemo, useRef, useState } from "react";
import { useEditor, useModel } from "../../../model/context.ts";
import { withCarried } from "../../../model/document/boxes.ts";
import type { Point } from "../../../model/document/graph.ts";
import { annotationKinds, cardOf, itemId, type Level, levelOf } from "../../../model/document/items.ts";
import { findNode } from "../../../model/document/lookup.ts";
import { componentName, describeEdge, nodeName } from "../../../model/document/names.ts";
import { handleOf } from "../../../model/document/ports.ts";
import { moveNodes } from "../../../model/editor/actions.ts";
import type { Editor } from "../../../model/editor/store.ts";
import { type Selection, select } from "../../../model/editor/store.ts";
import { portStubs, stubEdges, stubId } from "./port-stubs.tsx";

type Size = { width: number; height: number };

/** Ports that edges name and the node lacks. The card draws them, so that those edges can be seen and removed. */
export type CardData = { strayInputs: string[]; strayOutputs: string[] };
export type CardNode = Node<CardData, "card" | "component" | "annotation" | "port">;

const noStrays: CardData = { strayInputs: [], strayOutputs: [] };
const origin: Point = { x: 0, y: 0 };

function strayPorts(topology: Topology): Map<string, CardData> {
  const strays = new Map<string, CardData>();
  function note(id: string, side: "inputs" | "outputs", port: string): void {
    const node = findNode(topology, id);
    if (!node || portsOf(node)[side].includes(port)) return;
    const data = strays.get(id) ?? { strayInputs: [], strayOutputs: [] };
    const list = side === "inputs" ? data.strayInputs : data.strayOutputs;
    if (!list.includes(port)) list.push(port);
    strays.set(id, data);
  }
  for (const edge of topology.edges) {
    note(edge.from, "outputs", edge.fromPort ?? defaultOutput);
    note(edge.to, "inputs", edge.toPort ?? defaultInput);
  }
  return strays;
}

export function applySelection(
  editor: Editor,
  kind: keyof Selection,
  changes: { id: string; selected: boolean }[],
): void {
  if (changes.length === 0) return;
  const { selection } = editor.getState();
  const ids = new Set(selection[kind]);
  for (const { id, selected } of changes) {
    if (selected) ids.add(id);
    else ids.delete(id);
  }
  select(editor, { ...selection, [kind]: [...ids] });
}

/** Gives back the objects of the last call where nothing changed, so that React Flow redraws only the rest. */
function useStable<Item extends { id: string }>(items: Item[]): Item[] {
  const previous = useRef(new Map<string, Item>());
  return useMemo(() => {
    const stable = items.map((item) => {
      const old = previous.current.get(item.id);
      return old && (Object.keys(item) as (keyof Item)[]).every((key) => old[key] === item[key]) ? old : item;
    });
    previous.current = new Map(stable.map((item) => [item.id, item]));
    return stable;
  }, [items]);
}

/** React Flow lifts a selected node by 1,000, and a frame must stay under the cards and edges even then. */
const frameDepth = -2000;

function drawnAt(topology: Topology, level: Level): Omit<CardNode, "data">[] {
  const cards = topology.nodes
    .filter(({ id }) => levelOf(topology, id) === level)
    .map((node) => ({
      id: node.id,
      type: "card" as const,
      position: node.position ?? origin,
      ariaLabel: `${nodeDefinitions[node.type].label}: ${nodeName(node)}`,
    }));
  if (level !== null) return [...cards, ...portStubs(topology, level)];
  const uses = (topology.uses ?? []).map((use) => ({
    id: itemId("uses", use),
    type: "component" as const,
    position: use.position ?? origin,
    ariaLabel: `Component: ${componentName(topology, use)}`,
  }));
  const annotations = annotationKinds.flatMap((kind) =>
    (topology[kind] ?? [])
      // A frame within another must lie above it.
      .toSorted((a, b) => b.width * b.height - a.width * a.height)
      .map((each) => ({
        id: itemId(kind, each),
        type: "annotation" as const,
        position: { x: each.x, y: each.y },
        ariaLabel: `${kind === "notes" ? "Note" : "Frame"}: ${each.text.slice(0, 100)}`,
        ...(kind === "frames" && { zIndex: frameDepth, className: "frame-node" }),
      })),
  );
  return [...cards, ...uses, ...annotations];
}

interface FlowNodes {
  nodes: CardNode[];
  onNodesChange(changes: NodeChangeset<CardNode>): void;
  /** Ends a drag, and gives the positions that it reached. */
  takeDragged(): ReadonlyMap<string, Point>;
}

/** React Flow's nodes, derived from the topology. A drag reaches the document only when it ends. */
export function useFlowNodes(): FlowNodes {
  const { editor } = useModel();
  const topology = useEditor((state) => state.topology);
  const selected = useEditor((state) => state.selection.nodes);
  const [sizes, setSizes] = useState<ReadonlyMap<string, Size>>(new Map());
  const [dragged, setDragged] = useState<ReadonlyMap<string, Point>>(new Map());
  const inHand = useRef(new Map<string, Point>());
  const strays = useMemo(() => strayPorts(topology), [topology]);

  const level = useEditor((state) => state.level);
  const drawn = useMemo(() => drawnAt(topology, level), [topology, level]);

  const nodes = useMemo(() => {
    const chosen = new Set(selected);
    const moves = withCarried(topology, dragged);
    return drawn.map(
      (node): CardNode => ({
        ...node,
        data: strays.get(node.id) ?? noStrays,
        position: moves.get(node.id) ?? node.position,
        selected: chosen.has(node.id),
        measured: sizes.get(node.id),
      }),
    );
  }, [topology, drawn, selected, sizes, dragged, strays]);

  const handlers = useMemo(
    (): Omit<FlowNodes, "nodes"> => ({
      onNodesChange(changes) {
        applySelection(editor, "nodes", changes.getByType("select"));
        const resized = changes
          .getByType("dimensions")
          .flatMap(({ id, dimensions }): [string, Size][] => (dimensions ? [[id, dimensions]] : []));
        if (resized.length > 0) setSizes((old) => new Map([...old, ...resized]));

        const nudged = new Map<string, Point>();
        const moves = changes.getByType("position");
        for (const { id, position, dragging } of moves) {
          if (position) (dragging || inHand.current.has(id) ? inHand.current : nudged).set(id, position);
        }
        if (nudged.size > 0) moveNodes(editor, nudged, "arrow keys");
        else if (moves.length > 0) setDragged(new Map(inHand.current));
      },
      takeDragged() {
        const positions = inHand.current;
        inHand.current = new Map();
        setDragged(new Map());
        return positions;
      },
    }),
    [editor],
  );
  return { nodes: useStable(nodes), ...handlers };
}

const parallel = { isParallel: true };

/** Marks the edges that share both their cards with another, and the rest from their ports. */
function withParallelsMarked(edges: Edge[]): Edge[] {
  const cardsOf = ({ source, target }: Edge) => JSON.stringify([source, target]);
  const counts = new Map<string, number>();
  for (const cards of edges.map(cardsOf)) counts.set(cards, (counts.get(cards) ?? 0) + 1);
  const portOf = ({ source, sourceHandle }: Edge) => JSON.stringify([source, sourceHandle]);
  const ports = new Set(edges.filter((edge) => counts.get(cardsOf(edge)) !== 1).map(portOf));
  return edges.map((edge) => ({ ...edge, data: ports.has(portOf(edge)) ? parallel : undefined }));
}

export function useFlowEdges(): Edge[] {
  const topology = useEditor((state) => state.topology);
  const selected = useEditor((state) => state.selection.edges);
  const kinds = useEditor((state) => state.kinds.edges);
  const level = useEditor((state) => state.level);
  const edges = useMemo(() => {
    const unique = new Map(topology.edges.map((edge) => [edgeId(edge), edge]));
    const drawn = [...unique].flatMap(([id, edge]): Edge[] => {
      const from = { node: edge.from, port: edge.fromPort ?? defaultOutput };
      const to = { node: edge.to, port: edge.toPort ?? defaultInput };
      const [start, end] = [from, to].map(({ node }) => cardOf(topology, node, level));
      // It lies within a closed component, or wholly outside the open one.
      if (start === end && start !== edge.from) return [];
      const [source, target] = [start ?? stubId("inputs", to), end ?? stubId("outputs", from)];
      return [
        {
          id,
          type: "stream",
          source,
          sourceHandle: handleOf(source, start === undefined ? to : from),
          target,
          targetHandle: handleOf(target, end === undefined ? from : to),
          selected: selected.includes(id),
          ariaLabel: `Edge: ${describeEdge(topology, edge)}${kinds.get(id) === "table" ? ", a table" : ""}`,
        },
      ];
    });
    return withParallelsMarked(drawn);
  }, [topology, level, selected, kinds]);
  const loose = useMemo(() => stubEdges(topology, level), [topology, level]);
  return useStable(useMemo(() => [...edges, ...loose], [edges, loose]));
}
