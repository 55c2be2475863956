import { loadTopology, type ParameterValues, serializeTopology, type Topology } from "@casement/topology";
import { type ReactFlowInstance, useReactFlow } from "@xyflow/react";
import { useEffect } from "react";
import { useModel } from "../../../model/context.ts";
import { boundsOf, boxesAt, withFramed } from "../../../model/document/boxes.ts";
import { type Fragment, fragmentOf } from "../../../model/document/graph.ts";
import { isItem } from "../../../model/document/items.ts";
import { freeSpot, positioned } from "../../../model/document/layout.ts";
import { insertFragment, remove } from "../../../model/editor/actions.ts";
import { parametersFor } from "../../../model/editor/parameter-actions.ts";
import type { Editor } from "../../../model/editor/store.ts";
import { toast } from "../../../widgets/index.ts";
import { canvasBounds, isOnCanvas } from "./elements.ts";
import { isForCanvas } from "./keyboard.ts";

/** The clipboard holds a topology's JSON, so that it also works between tabs and with a text editor. */
function copy(editor: Editor, event: ClipboardEvent): boolean {
  const { topology, selection } = editor.getState();
  if (!isForCanvas() || selection.nodes.length === 0 || getSelection()?.toString()) return false;
  const fragment = fragmentOf(topology, withFramed(topology, selection.nodes));
  const copied: Topology = {
    format: topology.format,
    name: topology.name,
    parameters: parametersFor({ ...topology, ...fragment }),
    ...fragment,
  };
  event.clipboardData?.setData("text/plain", serializeTopology(copied));
  event.preventDefault();
  return true;
}

function cut(editor: Editor, event: ClipboardEvent): void {
  const { topology, selection } = editor.getState();
  if (copy(editor, event)) remove(editor, withFramed(topology, selection.nodes), selection.edges);
}

/** Puts nodes below where they came from if that is in view, and else into the view. */
function place(
  editor: Editor,
  flow: ReactFlowInstance,
  fragment: Fragment,
  parameters?: ParameterValues,
): void {
  const { topology, level } = editor.getState();
  const boxes = boxesAt(fragment, null);
  if (boxes.length === 0) return;
  if (level !== null && boxes.some(({ id }) => isItem(id))) {
    toast("A component holds only nodes. Close it to paste a note, a frame or another component.", "warning");
    return;
  }
  const corner = boundsOf(boxes);
  const view = canvasBounds();
  const wanted = isOnCanvas(flow.flowToScreenPosition(corner))
    ? corner
    : flow.screenToFlowPosition({ x: view.left + 48, y: view.top + 48 });

  const offset = { x: Math.round(wanted.x - corner.x), y: Math.round(wanted.y - corner.y) };
  for (let covers = true; covers; ) {
    const pushes = boxes.map(({ x, y, ...size }) => {
      const spot = { x: Math.round(x + offset.x), y: Math.round(y + offset.y) };
      return freeSpot(topology, spot, level, size).y - spot.y;
    });
    offset.y += Math.max(...pushes);
    covers = pushes.some((push) => push > 0);
  }
  insertFragment(editor, fragment, offset, parameters);
}

export function duplicateSelection(editor: Editor, flow: ReactFlowInstance): void {
  const { topology, selection } = editor.getState();
  const fragment = fragmentOf(topology, withFramed(topology, selection.nodes));
  place(editor, flow, fragment, parametersFor({ ...topology, ...fragment }));
}

function paste(editor: Editor, flow: ReactFlowInstance, event: ClipboardEvent): void {
  if (!isForCanvas() || editor.getState().readOnly) return;
  event.preventDefault();
  const { topology } = loadTopology(event.clipboardData?.getData("text/plain") ?? "");
  if (topology) place(editor, flow, positioned(topology), parametersFor(topology));
  else toast("The clipboard holds no nodes. Copy some from a canvas, or a topology's JSON.", "warning");
}

export function useClipboard(): void {
  const { editor } = useModel();
  const flow = useReactFlow();
  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    document.addEventListener("copy", (event) => copy(editor, event), { signal });
    document.addEventListener("cut", (event) => cut(editor, event), { signal });
    document.addEventListener("paste", (event) => paste(editor, flow, event), { signal });
    return () => listening.abort();
  }, [editor, flow]);
}
