import { defaultOutput } from "@casement/topology";
import { type ReactFlowInstance, useReactFlow } from "@xyflow/react";
import { useMemo } from "react";
import { useModel } from "../../../model/context.ts";
import { cardsAt } from "../../../model/document/boxes.ts";
import type { Point } from "../../../model/document/graph.ts";
import { cardOf } from "../../../model/document/items.ts";
import { cardWidth, columnWidth, freeSpot } from "../../../model/document/layout.ts";
import { freeEnd, mainEnd } from "../../../model/document/ports.ts";
import {
  type Addition,
  type Attachment,
  addNode,
  canAttach,
  isComponent,
} from "../../../model/editor/actions.ts";
import { addComponent } from "../../../model/editor/component-actions.ts";
import type { Editor } from "../../../model/editor/store.ts";
import { selectedEdge, selectedId, selectNode } from "../../../model/editor/store.ts";
import type { ViewStore } from "../../../model/view.ts";
import { setDropEdge } from "../../../model/view.ts";
import { canvasBounds, edgeNear, focusCard, isOnCanvas } from "./elements.ts";
import { reveal } from "./reveal.ts";

/** From a card's top to its ports. */
const portHeight = 18;

export interface Placing {
  /** Marks the edge that a addition would land on at this point of the screen. */
  hover(addition: Addition, at: Point | null): void;
  /** Gives the new node's id, unless the point is off the canvas. */
  drop(addition: Addition, at: Point, attachment?: Attachment): string | undefined;
  /** Adds a node after the selected node or on the selected edge, and else where there is room. */
  addNext(addition: Addition): string;
  /** Selects a node and brings it into view. */
  goTo(id: string): void;
}

function nextPlace(
  editor: Editor,
  flow: ReactFlowInstance,
  addition: Addition,
): { position: Point; attachment?: Attachment } {
  const state = editor.getState();
  const { topology, level } = state;
  const spot = (wanted: Point): Point => freeSpot(topology, wanted, level);
  const [edgeId] = state.selection.edges;
  const edge = selectedEdge(state);
  const cards = cardsAt(topology, level);
  const anchorId = edge ? (cardOf(topology, edge.from, level) ?? edge.to) : selectedId(state);
  const anchor = cards.find(({ id }) => id === anchorId);
  if (!anchor) {
    const view = canvasBounds();
    return {
      position: spot(flow.screenToFlowPosition({ x: view.left + 48, y: view.top + view.height / 4 })),
    };
  }

  if (!canAttach(addition, { kind: "after" })) {
    // A source joins the first column, and feeds the selected node if that still lacks an input.
    const x = Math.min(...cards.map((card) => card.x));
    const end = edge ? undefined : freeEnd(topology, anchor.id);
    if (end === undefined) return { position: spot({ x, y: anchor.y }) };
    const before = { x: Math.min(x, anchor.x - columnWidth), y: anchor.y };
    return { position: spot(before), attachment: { kind: "before", node: end.node, port: end.port } };
  }

  const beside = { x: anchor.x + columnWidth, y: anchor.y };
  if (edge && edgeId && canAttach(addition, { kind: "on" })) {
    // In an open component, an edge may come from one of its inputs.
    const position = anchor.id === edge.to ? spot({ x: anchor.x - columnWidth, y: anchor.y }) : beside;
    return { position, attachment: { kind: "on", edge: edgeId } };
  }
  const end = edge ? { node: edge.from, port: edge.fromPort ?? defaultOutput } : mainEnd(topology, anchor.id);
  if (end === undefined) return { position: spot(anchor) };
  return { position: spot(beside), attachment: { kind: "after", node: end.node, port: end.port } };
}

function placing(editor: Editor, view: ViewStore, flow: ReactFlowInstance): Placing {
  const targetEdge = (addition: Addition, at: Point | null): string | null =>
    at && canAttach(addition, { kind: "on" }) && isOnCanvas(at) ? edgeNear(at) : null;

  const add = (addition: Addition, position: Point, attachment?: Attachment): string =>
    isComponent(addition)
      ? addComponent(editor, addition, position, attachment)
      : addNode(editor, addition, position, attachment);

  function show(id: string): string {
    reveal(editor, flow, id);
    focusCard(id);
    return id;
  }

  return {
    hover: (addition, at) => setDropEdge(view, targetEdge(addition, at)),
    drop(addition, at, attachment) {
      if (!isOnCanvas(at)) return undefined;
      const edge = attachment ? null : targetEdge(addition, at);
      const link: Attachment | undefined = edge === null ? attachment : { kind: "on", edge };
      const { x, y } = flow.screenToFlowPosition(at);
      // A node drawn out of a port gets its own port under the pointer.
      const left = { after: 0, on: cardWidth / 2, before: cardWidth }[link?.kind ?? "on"];
      return show(
        add(addition, { x: x - left, y: y - portHeight }, canAttach(addition, link) ? link : undefined),
      );
    },
    addNext(addition) {
      const { position, attachment } = nextPlace(editor, flow, addition);
      return show(add(addition, position, attachment));
    },
    goTo(id) {
      selectNode(editor, id);
      show(id);
    },
  };
}

export function usePlacing(): Placing {
  const { editor, view } = useModel();
  const flow = useReactFlow();
  return useMemo(() => placing(editor, view, flow), [editor, view, flow]);
}
