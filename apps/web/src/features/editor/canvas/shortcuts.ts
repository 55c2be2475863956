import { type ReactFlowInstance, useReactFlow } from "@xyflow/react";
import { useEffect } from "react";
import { useModel } from "../../../model/context.ts";
import { boxesAt, cardsAt } from "../../../model/document/boxes.ts";
import { cardOf, findUse } from "../../../model/document/items.ts";
import { removeSelection } from "../../../model/editor/actions.ts";
import { closeComponent, openComponent } from "../../../model/editor/component-actions.ts";
import type { Editor } from "../../../model/editor/store.ts";
import { redo, select, selectedId, undo } from "../../../model/editor/store.ts";
import type { ViewStore } from "../../../model/view.ts";
import { openPicker, showShortcuts } from "../../../model/view.ts";
import { annotate } from "./annotations.tsx";
import { fitOptions, tidyAndFit } from "./canvas-tools.tsx";
import { duplicateSelection } from "./clipboard.ts";
import { focusCard, focusSettings } from "./elements.ts";
import { offerToSave } from "./grouping.ts";
import { isForBrowser, isForCanvas, isTyping } from "./keyboard.ts";
import { type Placing, usePlacing } from "./placing.ts";

interface Context {
  editor: Editor;
  view: ViewStore;
  flow: ReactFlowInstance;
  placing: Placing;
  /** The id of the one selected node or item. */
  node: string | undefined;
}

interface Shortcut {
  /** "Mod" is Ctrl, or ⌘ on a Mac. The list shows the first spelling. */
  keys: string[];
  label: string;
  /** Absent where the browser or React Flow handles the keys. */
  run?: (context: Context) => unknown;
  edits?: boolean;
  /** Works wherever no text is being typed, and not just on the canvas. */
  anywhere?: boolean;
}

function stepAlong({ editor, node, placing }: Context, direction: "from" | "to"): void {
  const { topology, level } = editor.getState();
  const steps = topology.edges.map(({ from, to }) => ({
    from: cardOf(topology, from, level),
    to: cardOf(topology, to, level),
  }));
  const step = steps.find(
    (each) => each[direction === "to" ? "from" : "to"] === node && each[direction] !== node,
  );
  const next = node === undefined ? cardsAt(topology, level)[0]?.id : step?.[direction];
  if (next !== undefined) placing.goTo(next);
}

function toggleComponent({ editor, node = "" }: Context): void {
  const use = findUse(editor.getState().topology, node);
  if (use) openComponent(editor, use);
  else closeComponent(editor);
}

export const shortcuts: Record<string, Shortcut[]> = {
  Build: [
    {
      keys: ["/"],
      label: "Add a node after the selection",
      edits: true,
      anywhere: true,
      run: ({ view }) => openPicker(view, { purpose: "add" }),
    },
    {
      keys: ["C"],
      label: "Connect the selected node to another",
      edits: true,
      run: ({ view, node }) => node !== undefined && openPicker(view, { purpose: "connect", from: node }),
    },
    {
      keys: ["E"],
      label: "Edit the selected node's settings",
      run: ({ node }) => node && focusSettings(node),
    },
    { keys: ["Esc"], label: "Go back from the settings to the node" },
    {
      keys: ["Delete", "Backspace"],
      label: "Delete the selection",
      edits: true,
      run: ({ editor }) => removeSelection(editor),
    },
    { keys: ["Arrows"], label: "Move the selection" },
    {
      keys: ["T"],
      label: "Tidy the layout",
      edits: true,
      run: ({ editor, flow }) => tidyAndFit(editor, flow),
    },
    { keys: ["Mod+Enter"], label: "Deploy" },
  ],
  Edit: [
    { keys: ["Mod+Z"], label: "Undo", anywhere: true, run: ({ editor }) => undo(editor) },
    { keys: ["Mod+Shift+Z", "Mod+Y"], label: "Redo", anywhere: true, run: ({ editor }) => redo(editor) },
    { keys: ["Mod+C"], label: "Copy" },
    { keys: ["Mod+X"], label: "Cut" },
    { keys: ["Mod+V"], label: "Paste, also from another tab" },
    {
      keys: ["Mod+D"],
      label: "Duplicate",
      edits: true,
      run: ({ editor, flow }) => duplicateSelection(editor, flow),
    },
    {
      keys: ["N"],
      label: "Add a note",
      edits: true,
      run: (context) => annotate(context, context.flow, "notes"),
    },
    {
      keys: ["G"],
      label: "Put a frame around the selection",
      edits: true,
      run: (context) => annotate(context, context.flow, "frames"),
    },
    { keys: ["Mod+G"], label: "Save the selection as a component", edits: true, run: offerToSave },
  ],
  Select: [
    { keys: ["Tab"], label: "Go to the next node or edge" },
    { keys: ["Enter"], label: "Select it" },
    { keys: ["]"], label: "Select the node downstream", run: (context) => stepAlong(context, "to") },
    { keys: ["["], label: "Select the node upstream", run: (context) => stepAlong(context, "from") },
    { keys: ["Shift+Click"], label: "Add to the selection" },
    { keys: ["Shift+Drag"], label: "Select an area" },
    {
      keys: ["Mod+A"],
      label: "Select all",
      run({ editor }) {
        const { topology, level } = editor.getState();
        select(editor, { nodes: boxesAt(topology, level).map(({ id }) => id) });
      },
    },
  ],
  View: [
    { keys: ["O"], label: "Open or close a component", run: toggleComponent },
    { keys: ["F"], label: "Fit to view", run: ({ flow }) => flow.fitView(fitOptions) },
    { keys: ["+", "="], label: "Zoom in", run: ({ flow }) => flow.zoomIn() },
    { keys: ["-"], label: "Zoom out", run: ({ flow }) => flow.zoomOut() },
    { keys: ["?"], label: "Show this list", anywhere: true, run: ({ view }) => showShortcuts(view) },
  ],
};

function spell({ key, ctrlKey, metaKey, shiftKey }: KeyboardEvent): string {
  const name = key.length === 1 ? key.toUpperCase() : key;
  // Shift alone is left out, since it is how some layouts type "/" or "?".
  return ctrlKey || metaKey ? `Mod+${shiftKey ? "Shift+" : ""}${name}` : name;
}

function leaveOnEscape(editor: Editor, node: string | undefined): void {
  const { nodes, edges } = editor.getState().selection;
  if (node !== undefined && document.activeElement?.closest(".settings")) focusCard(node);
  else if (isForCanvas() && nodes.length + edges.length > 0) select(editor, {});
  else if (isForCanvas()) closeComponent(editor);
}

export function useShortcuts(): void {
  const { editor, view } = useModel();
  const flow = useReactFlow();
  const placing = usePlacing();
  useEffect(() => {
    function handle(event: KeyboardEvent): void {
      if (event.defaultPrevented || !event.key) return;
      const state = editor.getState();
      const node = selectedId(state);
      if (event.key === "Escape") leaveOnEscape(editor, node);

      const shortcut = Object.values(shortcuts)
        .flat()
        .find(({ keys }) => keys.includes(spell(event)));
      if (!shortcut?.run || isForBrowser(event) || (shortcut.edits && state.readOnly)) return;
      if (shortcut.anywhere ? isTyping() : !isForCanvas()) return;
      event.preventDefault();
      shortcut.run({ editor, view, flow, placing, node });
    }
    document.addEventListener("keydown", handle);
    return () => document.removeEventListener("keydown", handle);
  }, [editor, view, flow, placing]);
}
