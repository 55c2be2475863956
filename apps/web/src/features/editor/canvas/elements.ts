import type { Point } from "../../../model/document/graph.ts";

function idAt({ x, y }: Point, selector: string): string | null {
  for (const element of document.elementsFromPoint(x, y)) {
    const id = element.closest<HTMLElement>(selector)?.dataset.id;
    if (id !== undefined) return id;
  }
  return null;
}

/** Also finds an edge under the card that is being dragged, or one that passes a little above or below. */
export function edgeNear({ x, y }: Point): string | null {
  for (const offset of [0, -24, 24]) {
    const id = idAt({ x, y: y + offset }, ".react-flow__edge");
    if (id !== null) return id;
  }
  return null;
}

export function nodeAt(point: Point): string | null {
  return idAt(point, ".react-flow__node:has(> .card)");
}

export function canvasBounds(): DOMRect {
  return document.querySelector(".canvas")?.getBoundingClientRect() ?? new DOMRect();
}

export function isOnCanvas({ x, y }: Point): boolean {
  const { left, right, top, bottom } = canvasBounds();
  return x >= left && x <= right && y >= top && y <= bottom;
}

export function pointerOf(event: MouseEvent | TouchEvent): Point {
  const pointer = "changedTouches" in event ? event.changedTouches[0] : event;
  return { x: pointer?.clientX ?? 0, y: pointer?.clientY ?? 0 };
}

/** A new card can't take the focus until it has been drawn and measured, so this tries for some frames. */
function focusWhenDrawn(selector: string, framesLeft = 20): void {
  requestAnimationFrame(() => {
    const element = document.querySelector<HTMLElement>(selector);
    // The canvas pans to a card by itself, and must not be scrolled.
    element?.focus({ preventScroll: element.closest(".canvas") !== null });
    if (document.activeElement !== element && framesLeft > 0) focusWhenDrawn(selector, framesLeft - 1);
  });
}

export function focusCard(id: string): void {
  focusWhenDrawn(`.react-flow__node[data-id="${CSS.escape(id)}"]`);
}

export function focusText(id: string): void {
  focusWhenDrawn(`.react-flow__node[data-id="${CSS.escape(id)}"] textarea`);
}

const control = ':is(input, select, textarea, [data-state="checked"], .cm-content, .button)';

export function focusSettings(id: string): void {
  focusWhenDrawn(`.node-form[data-node="${CSS.escape(id)}"] ${control}`);
}

export function focusOption(name: string): void {
  focusWhenDrawn(`.settings [data-option="${CSS.escape(name)}"] ${control}`);
}
