import type { ReactFlowInstance, Viewport } from "@xyflow/react";
import { type Box, boundsOf, boxesAt } from "../../../model/document/boxes.ts";
import type { Editor } from "../../../model/editor/store.ts";
import { canvasBounds } from "./elements.ts";

const margin = 24;
/** A card that ends closer to the edge than this has no room to draw a wire from. */
const portRoom = 12;
const smallestReadableZoom = 0.65;

/** Where some cards begin and end along one axis. */
type Span = [low: number, high: number];

function spansOf(boxes: readonly Box[]): { x: Span; y: Span } {
  const { x, y, width, height } = boundsOf(boxes);
  return { x: [x, x + width], y: [y, y + height] };
}

/** The viewport at `zoom` that shows these cards and lies closest to the present one. */
function showing(nodes: readonly Box[], present: Viewport, zoom: number): Viewport {
  const { width, height } = canvasBounds();
  const { x, y } = spansOf(nodes);
  function offset([low, high]: Span, now: number, size: number): number {
    if (now + low * zoom < 0) return margin - low * zoom;
    return now + high * zoom > size - portRoom ? Math.max(size - margin - high * zoom, -low * zoom) : now;
  }
  return { x: offset(x, present.x, width), y: offset(y, present.y, height), zoom };
}

/** If a node is out of view, shows the whole drawing where that can still be read, and else pans to the node. */
export function reveal(editor: Editor, flow: ReactFlowInstance, id: string): void {
  const { topology, level } = editor.getState();
  const boxes = boxesAt(topology, level);
  const node = boxes.find((box) => box.id === id);
  if (!node) return;
  const present = flow.getViewport();
  const panned = showing([node], present, present.zoom);
  if (panned.x === present.x && panned.y === present.y) return;

  const { width, height } = canvasBounds();
  const { x, y } = spansOf(boxes);
  const fitting = Math.min(
    present.zoom,
    (width - 2 * margin) / (x[1] - x[0]),
    (height - 2 * margin) / (y[1] - y[0]),
  );
  void flow.setViewport(fitting >= smallestReadableZoom ? showing(boxes, present, fitting) : panned);
}
