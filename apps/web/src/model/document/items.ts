// What the canvas shows besides nodes. Each item has an id that no node can have, so that one list selects both.

import { type Annotation, type ComponentUse, ownerOf, type Topology } from "@casement/topology";

export const annotationKinds = ["frames", "notes"] as const;
export type AnnotationKind = (typeof annotationKinds)[number];
type ItemKind = AnnotationKind | "uses";

/** What the canvas shows: the nodes of the use with this id, or with null, the topology. */
export type Level = string | null;

type Drawing = Pick<Topology, "uses" | "frames" | "notes">;

/** No id holds a tab. */
export const SEPARATOR = "\t";

export function itemId(kind: ItemKind, { id }: { id: string }): string {
  return kind + SEPARATOR + id;
}

export function isItem(id: string): boolean {
  return id.includes(SEPARATOR);
}

export function findUse({ uses }: Drawing, item: string): ComponentUse | undefined {
  return isItem(item) ? uses?.find((use) => itemId("uses", use) === item) : undefined;
}

export function findAnnotation(drawing: Drawing, item: string): Annotation | undefined {
  const kind = kindOfAnnotation(item);
  return kind && drawing[kind]?.find((each) => itemId(kind, each) === item);
}

export function kindOfAnnotation(item: string): AnnotationKind | undefined {
  return annotationKinds.find((kind) => item.startsWith(kind + SEPARATOR));
}

export function openedUse({ uses }: Drawing, level: Level): ComponentUse | undefined {
  return level === null ? undefined : uses?.find(({ id }) => id === level);
}

/** Where a node or an item has a card or a box of its own. */
export function levelOf(drawing: Drawing, id: string): Level {
  return ownerOf(drawing, id)?.id ?? null;
}

/** The card that stands for a node at a level, if any does. */
export function cardOf(drawing: Drawing, node: string, level: Level): string | undefined {
  const owner = ownerOf(drawing, node);
  if ((owner?.id ?? null) === level) return node;
  return owner && level === null ? itemId("uses", owner) : undefined;
}

/** The ids, with each use's nodes after it. */
export function withMemberIds(drawing: Drawing, ids: readonly string[]): string[] {
  return ids.flatMap((id) => [id, ...Object.values(findUse(drawing, id)?.nodes ?? {})]);
}

/** Changes each note and frame, or with null removes it. It gives the same object if none changes. */
export function withAnnotations<Holder extends Drawing>(
  drawing: Holder,
  change: (annotation: Annotation, item: string) => Annotation | null,
): Holder {
  let changed = drawing;
  for (const kind of annotationKinds) {
    const before = drawing[kind] ?? [];
    const after = before.flatMap((each) => change(each, itemId(kind, each)) ?? []);
    if (before.every((each, index) => each === after[index])) continue;
    changed = { ...changed, [kind]: after };
    if (after.length === 0) delete changed[kind];
  }
  return changed;
}
