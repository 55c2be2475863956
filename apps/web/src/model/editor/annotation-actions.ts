import { type Annotation, freeId } from "@casement/topology";
import { type AnnotationKind, itemId, withAnnotations } from "../document/items.ts";
import { type Editor, edit, selectNode } from "./store.ts";

/** Gives its id on the canvas. */
export function addAnnotation(
  editor: Editor,
  kind: AnnotationKind,
  box: Omit<Annotation, "id" | "text">,
): string {
  const others = editor.getState().topology[kind] ?? [];
  const id = freeId(kind.slice(0, -1), new Set(others.map((each) => each.id)));
  const [x = 0, y = 0, width = 1, height = 1] = [box.x, box.y, box.width, box.height].map(Math.round);
  const added = { id, text: "", x, y, width, height };
  edit(editor, (topology) => ({ ...topology, [kind]: [...others, added] }), { layoutOnly: true });
  selectNode(editor, itemId(kind, added));
  return itemId(kind, added);
}

export function changeAnnotation(editor: Editor, id: string, change: Partial<Omit<Annotation, "id">>): void {
  // A note that grows as it is typed in is still one step to undo.
  const what = "text" in change ? "text" : Object.keys(change);
  edit(
    editor,
    (topology) => withAnnotations(topology, (each, item) => (item === id ? { ...each, ...change } : each)),
    {
      layoutOnly: true,
      mergeKey: `${id} ${what}`,
    },
  );
}
