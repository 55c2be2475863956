import type { ReactNode } from "react";
import { useEditor } from "../../../model/context.ts";
import { findAnnotation, findUse, openedUse } from "../../../model/document/items.ts";
import { selectedEdge, selectedId, selectedNode } from "../../../model/editor/store.ts";
import { AnnotationSettings } from "./annotation-settings.tsx";
import { ComponentSettings, OpenedSettings } from "./component-settings.tsx";
import { NodeSettings } from "./node-settings.tsx";
import { EdgeSettings, SelectionSettings } from "./selection-settings.tsx";
import { TopologySettings } from "./topology-settings.tsx";
import "./forms.css";

interface SettingsProps {
  /** What is deployed. It is shown under the topology's own settings. */
  deployment: ReactNode;
}

function Content({ deployment }: SettingsProps): ReactNode {
  const node = useEditor(selectedNode);
  const edge = useEditor(selectedEdge);
  const id = useEditor(selectedId) ?? "";
  const use = useEditor(({ topology }) => findUse(topology, id));
  const opened = useEditor(({ topology, level }) => openedUse(topology, level));
  const annotation = useEditor(({ topology }) => findAnnotation(topology, id));
  const selected = useEditor(({ selection }) => selection.nodes.length + selection.edges.length);
  if (node) return <NodeSettings key={node.id} node={node} />;
  if (use) return <ComponentSettings key={use.id} use={use} />;
  if (annotation) return <AnnotationSettings key={id} id={id} annotation={annotation} />;
  if (edge) return <EdgeSettings edge={edge} />;
  if (selected > 0) return <SelectionSettings />;
  if (opened) return <OpenedSettings key={opened.id} use={opened} />;
  return <TopologySettings>{deployment}</TopologySettings>;
}

/** The panel on the right. It stays when nothing is selected, so that the canvas never jumps. */
export function Settings(props: SettingsProps): ReactNode {
  return (
    <aside className="settings" aria-label="Settings">
      <Content {...props} />
    </aside>
  );
}
