import {
  type Component,
  type ComponentUse,
  type Point,
  readDraft,
  type Topology,
  withComponentAdded,
  withParameterLinked,
  withUse,
  withUseUpdated,
} from "@casement/topology";
import { toast } from "../../widgets/index.ts";
import { findUse, itemId, openedUse } from "../document/items.ts";
import { positioned } from "../document/layout.ts";
import { endsOf } from "../document/ports.ts";
import { captured, type Saving, withDetached, withUseChanged } from "../document/uses.ts";
import { type Attachment, attachedBy } from "./actions.ts";
import { type Editor, edit, select, selectNode } from "./store.ts";

/** A component brings many nodes and parameters at once, and a draft past a limit could not be saved. */
function editWithinLimits(editor: Editor, change: (topology: Topology) => Topology, mergeKey?: string): void {
  const changed = change(editor.getState().topology);
  const [problem] = readDraft(changed).problems;
  if (problem) toast(`The topology was left as it is. ${problem.message} ${problem.remedy}`, "warning");
  else edit(editor, () => changed, { mergeKey });
}

export function openComponent(editor: Editor, use: ComponentUse): void {
  editor.setState({ level: use.id, selection: { nodes: [], edges: [] } });
}

export function closeComponent(editor: Editor): void {
  const { level } = editor.getState();
  if (level !== null) selectNode(editor, itemId("uses", { id: level }));
}

/** Gives the id of its card. */
export function addComponent(
  editor: Editor,
  component: Component,
  { x, y }: Point,
  attachment?: Attachment,
): string {
  const position = { x: Math.round(x), y: Math.round(y) };
  const added = positioned(withComponentAdded(editor.getState().topology, component, position));
  const card = itemId("uses", added.uses?.at(-1) ?? { id: "" });
  const [[input], [output]] = [endsOf(added, card, "inputs"), endsOf(added, card, "outputs")];
  editWithinLimits(editor, () => (attachment ? attachedBy(added, input, output, attachment, null) : added));
  if (findUse(editor.getState().topology, card)) selectNode(editor, card);
  return card;
}

function changeUse(
  editor: Editor,
  { id }: ComponentUse,
  change: (topology: Topology, use: ComponentUse) => Topology,
  mergeKey?: string,
): void {
  editWithinLimits(
    editor,
    (topology) => {
      const use = openedUse(topology, id);
      return use ? change(topology, use) : topology;
    },
    mergeKey,
  );
}

/** `save` puts the component into the library, and gives it back with its number. If that fails, nothing changes. */
export async function saveComponent(
  editor: Editor,
  unsaved: ComponentUse,
  saving: Saving,
  save: (component: Component) => Promise<Component>,
): Promise<Component> {
  const saved = await save(captured(editor.getState().topology, unsaved, saving).component);
  editWithinLimits(editor, (present) => {
    const { topology, use } = captured(present, unsaved, saving);
    return withUse(topology, use, saved);
  });
  if (editor.getState().level === null) selectNode(editor, itemId("uses", unsaved));
  return saved;
}

/** With the use's own version, this discards its edits. */
export function updateComponent(editor: Editor, use: ComponentUse, component: Component): void {
  changeUse(editor, use, (topology, present) => positioned(withUseUpdated(topology, present, component)));
}

export function detachComponent(editor: Editor, use: ComponentUse): void {
  changeUse(editor, use, withDetached);
  select(editor, { nodes: Object.values(use.nodes) });
}

export function renameUse(editor: Editor, use: ComponentUse, label: string): void {
  const renamed = (topology: Topology, { label: _old, ...rest }: ComponentUse) =>
    withUseChanged(topology, label ? { ...rest, label } : rest);
  changeUse(editor, use, renamed, `${itemId("uses", use)} label`);
}

/** With null, the card gets a parameter of its own again. */
export function linkParameter(editor: Editor, use: ComponentUse, name: string, target: string | null): void {
  changeUse(editor, use, (topology, present) => withParameterLinked(topology, present, name, target));
}
