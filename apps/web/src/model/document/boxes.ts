// The room that cards, notes and frames take on the canvas.

import { componentOf, type Point, type Size, type Topology } from "@casement/topology";
import { cardHeight, cardWidth } from "@casement/topology/layout";
import { type AnnotationKind, itemId, kindOfAnnotation, type Level, levelOf } from "./items.ts";

export interface Box extends Point, Size {
  id: string;
}

type Drawing = Omit<Topology, "format" | "name">;

/** The cards of a level that have a place, or with `unplaced`, all of them. */
export function cardsAt(drawing: Drawing, level: Level, unplaced?: Point): Box[] {
  const box = (id: string, height: number, position = unplaced): Box[] =>
    position ? [{ id, ...position, width: cardWidth, height }] : [];
  const nodes = drawing.nodes.filter(({ id }) => levelOf(drawing, id) === level);
  const uses = (level === null && drawing.uses) || [];
  return [
    ...nodes.flatMap((node) => box(node.id, cardHeight(node), node.position)),
    ...uses.flatMap((use) => {
      const { inputs, outputs } = componentOf(drawing, use);
      return box(itemId("uses", use), 132 + 20 * (inputs.length + outputs.length), use.position);
    }),
  ];
}

/** Only the topology itself has notes and frames. */
export function annotationsAt(drawing: Drawing, level: Level, kind: AnnotationKind): Box[] {
  return level === null ? (drawing[kind] ?? []).map((each) => ({ ...each, id: itemId(kind, each) })) : [];
}

export function boxesAt(drawing: Drawing, level: Level): Box[] {
  return [
    ...cardsAt(drawing, level),
    ...annotationsAt(drawing, level, "notes"),
    ...annotationsAt(drawing, level, "frames"),
  ];
}

export function boundsOf(boxes: readonly (Point & Size)[]): Point & Size {
  const [x, y] = [Math.min(...boxes.map((box) => box.x)), Math.min(...boxes.map((box) => box.y))];
  const right = Math.max(...boxes.map((box) => box.x + box.width));
  return { x, y, width: right - x, height: Math.max(...boxes.map((box) => box.y + box.height)) - y };
}

export function overlap(a: Point & Size, b: Point & Size): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

/** Where a note stands once it is higher. It grows upwards if it would cover something below. */
export function heightened(drawing: Drawing, note: Box, height: number): Pick<Box, "y" | "height"> {
  const covers = boxesAt(drawing, null).some(
    (box) => !overlap(box, note) && overlap(box, { ...note, height }),
  );
  return { y: covers ? note.y + note.height - height : note.y, height };
}

/** A frame's margin, with room for its title at the top. */
const margin = { side: 24, top: 48 };

export function frameAround(boxes: readonly (Point & Size)[]): Point & Size {
  const { x, y, width, height } = boundsOf(boxes);
  return {
    x: x - margin.side,
    y: y - margin.top,
    width: width + 2 * margin.side,
    height: height + margin.top + margin.side,
  };
}

/** A card or a note is in a frame if the middle of its first line is. Another frame must be wholly in it, and smaller. */
export function holds(frame: Box, box: Box): boolean {
  const has = (x: number, y: number) =>
    x >= frame.x && x <= frame.x + frame.width && y >= frame.y && y <= frame.y + frame.height;
  if (kindOfAnnotation(box.id) !== "frames") return has(box.x + box.width / 2, box.y + 18);
  return (
    has(box.x, box.y) &&
    has(box.x + box.width, box.y + box.height) &&
    box.width * box.height < frame.width * frame.height
  );
}

/** These moves, and those of whatever the moved frames carry. */
export function withCarried(drawing: Drawing, moves: ReadonlyMap<string, Point>): ReadonlyMap<string, Point> {
  const frames = annotationsAt(drawing, null, "frames").filter(({ id }) => moves.has(id));
  if (frames.length === 0) return moves;
  const carried = boxesAt(drawing, null).flatMap((box): [string, Point][] => {
    const frame = frames.find((each) => holds(each, box));
    const to = frame && moves.get(frame.id);
    return to ? [[box.id, { x: box.x + to.x - frame.x, y: box.y + to.y - frame.y }]] : [];
  });
  return new Map([...carried, ...moves]);
}

/** These ids, and those of whatever lies in the frames among them. */
export function withFramed(drawing: Drawing, ids: readonly string[]): string[] {
  return [...withCarried(drawing, new Map(ids.map((id) => [id, { x: 0, y: 0 }]))).keys()];
}
