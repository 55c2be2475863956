import { canConnect, defaultInput, defaultOutput, type TopologyEdge } from "@casement/topology";
import type { Connection, Edge, FinalConnectionState } from "@xyflow/react";
import { plainEdge } from "../../../model/document/graph.ts";
import { isItem } from "../../../model/document/items.ts";
import { type End, endAt, endsOf, freeEnd, mainEnd } from "../../../model/document/ports.ts";
import { connect } from "../../../model/editor/actions.ts";
import type { Editor } from "../../../model/editor/store.ts";
import type { ViewStore } from "../../../model/view.ts";
import { openPicker } from "../../../model/view.ts";
import { toast } from "../../../widgets/index.ts";
import { isOnCanvas, nodeAt, pointerOf } from "./elements.ts";

export function edgeBetween(from: End, to: End): TopologyEdge {
  return plainEdge({ from: from.node, fromPort: from.port, to: to.node, toPort: to.port });
}

export function isValidConnection(
  editor: Editor,
  { source, sourceHandle, target, targetHandle }: Connection | Edge,
): boolean {
  const edge = edgeBetween(
    endAt(source, sourceHandle ?? defaultOutput),
    endAt(target, targetHandle ?? defaultInput),
  );
  return source !== target && canConnect(editor.getState().topology, edge).ok;
}

export function connectOrExplain(editor: Editor, edge: TopologyEdge): void {
  const refusal = connect(editor, plainEdge(edge));
  if (refusal) toast(`The edge was left out. ${refusal}`, "warning");
}

/** The port that a wire means when it is let go on a card's body: an input that is still free, if any. */
function likelyEnd(editor: Editor, card: string, side: "source" | "target"): End | undefined {
  const { topology } = editor.getState();
  const end =
    side === "source"
      ? mainEnd(topology, card)
      : (freeEnd(topology, card) ?? endsOf(topology, card, "inputs")[0]);
  // For a node with no such port, the refusal says so.
  return (
    end ?? (isItem(card) ? undefined : { node: card, port: side === "source" ? defaultOutput : defaultInput })
  );
}

/** A wire ends on a port, on a card, or on empty space, where it asks for a new node. */
export function endConnection(
  editor: Editor,
  view: ViewStore,
  event: MouseEvent | TouchEvent,
  { fromHandle, toHandle }: FinalConnectionState,
): void {
  if (!fromHandle?.id) return;
  const at = pointerOf(event);
  const forwards = fromHandle.type === "source";
  const start = endAt(fromHandle.nodeId, fromHandle.id);
  const other = toHandle?.nodeId ?? nodeAt(at);
  if (other === null) {
    const attachment = { kind: forwards ? "after" : "before", ...start } as const;
    if (isOnCanvas(at)) openPicker(view, { purpose: "add", at, attachment });
    return;
  }
  const isOwnCard = other === fromHandle.nodeId;
  if (isOwnCard && toHandle?.id === fromHandle.id) return;

  const wanted = forwards ? "target" : "source";
  const end =
    toHandle?.type === wanted && toHandle.id ? endAt(other, toHandle.id) : likelyEnd(editor, other, wanted);
  if (!end || (isOwnCard && isItem(other))) {
    const reason = end
      ? "To connect a component's own nodes, open it."
      : `The component has no ${forwards ? "input" : "output"}.`;
    toast(`The edge was left out. ${reason}`, "warning");
  } else connectOrExplain(editor, forwards ? edgeBetween(start, end) : edgeBetween(end, start));
}
