import type { Point, Size, Topology } from "@casement/topology";
import { inColumns } from "@casement/topology/layout";
import { annotationsAt, type Box, cardsAt, frameAround, holds } from "./boxes.ts";
import { withPositions } from "./graph.ts";
import { cardOf, type Level, withAnnotations } from "./items.ts";

/** Boxes that are laid out as one, from their own corner: a card with its notes, or a frame with all that it holds. */
interface Block extends Size {
  id: string;
  boxes: Box[];
}

const noteGap = 12;

const moved = (boxes: Box[], by: Point): Box[] =>
  boxes.map((box) => ({ ...box, x: box.x + by.x, y: box.y + by.y }));

/** The last is at the bottom, and names the block. */
function stacked(column: Box[]): Block {
  let y = 0;
  const boxes = column.map((box) => {
    y += box.height + noteGap;
    return { ...box, x: 0, y: y - box.height - noteGap };
  });
  return {
    id: column.at(-1)?.id ?? "",
    boxes,
    width: Math.max(...boxes.map(({ width }) => width)),
    height: y - noteGap,
  };
}

function gapBetween(a: Box, b: Box): number {
  const across = Math.max(0, a.x - b.x - b.width, b.x - a.x - a.width);
  return Math.hypot(across, Math.max(0, a.y - b.y - b.height, b.y - a.y - a.height));
}

function least(boxes: Box[], measure: (box: Box) => number): Box | undefined {
  return boxes.reduce<Box | undefined>(
    (best, box) => (best && measure(best) <= measure(box) ? best : box),
    undefined,
  );
}

/** Each note goes above the card that it is nearest to. */
function withNotes(cards: Box[], notes: Box[]): Block[] {
  if (cards.length === 0) return notes.map((note) => stacked([note]));
  const nearest = new Map(notes.map((note) => [note, least(cards, (card) => gapBetween(card, note))]));
  return cards.map((card) => stacked([...notes.filter((note) => nearest.get(note) === card), card]));
}

function arranged(blocks: Block[], links: (string | undefined)[][]): Box[] {
  const blockOf = new Map(
    blocks.flatMap(({ id, boxes }) => boxes.map((box): [string | undefined, string] => [box.id, id])),
  );
  const between = links
    .map((ends) => ends.map((id) => blockOf.get(id)))
    .flatMap(([from, to]) => (from !== undefined && to !== undefined && from !== to ? { from, to } : []));
  const corners = inColumns(blocks, between);
  return blocks.flatMap(({ id, boxes }) => moved(boxes, corners.get(id) ?? { x: 0, y: 0 }));
}

/** Lays a level out from left to right, and each frame around what it held. `heights` are those of the cards on screen. */
export function tidied(
  topology: Topology,
  heights?: ReadonlyMap<string, number>,
  level: Level = null,
): Topology {
  const cards = cardsAt(topology, level, { x: 0, y: 0 }).map((card) => ({
    ...card,
    height: Math.max(card.height, heights?.get(card.id) ?? 0),
  }));
  const [notes, frames] = [annotationsAt(topology, level, "notes"), annotationsAt(topology, level, "frames")];
  const links = topology.edges.map(({ from, to }) => [from, to].map((id) => cardOf(topology, id, level)));
  const parents = new Map(
    [...cards, ...notes, ...frames].map((box) => [
      box,
      least(
        frames.filter((frame) => holds(frame, box)),
        ({ width, height }) => width * height,
      ),
    ]),
  );

  function contentOf(parent?: Box): Box[] {
    const own = (boxes: Box[]) => boxes.filter((box) => parents.get(box) === parent);
    const blocks = [...withNotes(own(cards), own(notes)), ...own(frames).map(framed)];
    return blocks.length > 0 ? arranged(blocks, links) : [];
  }

  function framed(frame: Box): Block {
    const content = contentOf(frame);
    const box = { ...frame, ...(content.length > 0 && frameAround(content)) };
    return { ...box, boxes: moved([box, ...content], { x: -box.x, y: -box.y }) };
  }

  const boxes = new Map(contentOf().map((box) => [box.id, box]));
  return withAnnotations(withPositions(topology, boxes), (annotation, item) => {
    const { width, height } = boxes.get(item) ?? annotation;
    if (width === annotation.width && height === annotation.height) return annotation;
    return { ...annotation, width: Math.round(width), height: Math.round(height) };
  });
}
