import {
  type Component,
  canConnect,
  componentOf,
  type NodeType,
  presets,
  summarizeNode,
} from "@casement/topology";
import { cardsAt } from "../../../model/document/boxes.ts";
import { findUse } from "../../../model/document/items.ts";
import { findNode } from "../../../model/document/lookup.ts";
import { describeEdge } from "../../../model/document/names.ts";
import { endsOf } from "../../../model/document/ports.ts";
import { type Addition, canAttach } from "../../../model/editor/actions.ts";
import type { Editor } from "../../../model/editor/store.ts";
import type { PickerRequest } from "../../../model/view.ts";
import { connectOrExplain, edgeBetween } from "./connecting.ts";
import { focusCard } from "./elements.ts";
import type { Placing } from "./placing.ts";

export interface Entry {
  id: string;
  type: NodeType | "component";
  label: string;
  help: string;
  /** The heading that it stands under while nothing is searched for. */
  group?: string;
  choose(): void;
}

const groups = [...new Set(presets.map(({ group }) => group))];

function connectionEntries(editor: Editor, from: string): Entry[] {
  const { topology, level } = editor.getState();
  const targets = cardsAt(topology, level).filter(({ id }) => id !== from);
  return endsOf(topology, from, "outputs").flatMap((start) =>
    targets.flatMap(({ id }) => {
      const [node, use] = [findNode(topology, id), findUse(topology, id)];
      return endsOf(topology, id, "inputs")
        .map((end) => edgeBetween(start, end))
        .filter((edge) => canConnect(topology, edge).ok)
        .map(
          (edge): Entry => ({
            id: JSON.stringify(edge),
            type: node?.type ?? "component",
            label: describeEdge(topology, edge),
            help: node ? summarizeNode(node) : (use && componentOf(topology, use).description) || "",
            choose() {
              connectOrExplain(editor, edge);
              focusCard(from);
            },
          }),
        );
    }),
  );
}

export function entriesFor(
  editor: Editor,
  request: PickerRequest,
  placing: Placing,
  library: Component[],
): Entry[] {
  if (request.purpose === "connect") return connectionEntries(editor, request.from);
  const { at, attachment } = request;
  const choice = (addition: Addition) => () =>
    at ? placing.drop(addition, at, attachment) : placing.addNext(addition);
  const nodes = presets
    .toSorted((a, b) => groups.indexOf(a.group) - groups.indexOf(b.group))
    .filter((preset) => canAttach(preset, attachment))
    .map((preset) => ({ ...preset, id: `${preset.type} ${preset.id}`, choose: choice(preset) }));
  // A component holds no other.
  const components = (editor.getState().level === null ? library : [])
    .filter((component) => canAttach(component, attachment))
    .map(
      (component): Entry => ({
        id: `component ${component.name}`,
        type: "component",
        label: component.name,
        help: component.description ?? `Version ${component.version}`,
        group: "Components",
        choose: choice(component),
      }),
    );
  return [...nodes, ...components];
}

/** Entries whose name has every word come first, and then those whose help has the rest. */
export function matching(entries: Entry[], search: string): Entry[] {
  const words = search.toLowerCase().split(/\s+/);
  const hasAll = (text: string): boolean => words.every((word) => text.toLowerCase().includes(word));
  const byName = entries.filter((entry) => hasAll(`${entry.label} ${entry.type}`));
  const byHelp = entries.filter((entry) => hasAll(`${entry.label} ${entry.type} ${entry.help}`));
  return [...new Set([...byName, ...byHelp])];
}
