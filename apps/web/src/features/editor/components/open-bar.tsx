import type { ComponentUse } from "@casement/topology";
import { ArrowLeft } from "lucide-react";
import type { ReactNode } from "react";
import { useEditor, useModel } from "../../../model/context.ts";
import { openedUse } from "../../../model/document/items.ts";
import { closeComponent, updateComponent } from "../../../model/editor/component-actions.ts";
import { showComponentDialog } from "../../../model/view.ts";
import { useStanding } from "../../../shared/components/standing.ts";
import { ComponentIcon } from "../../../shared/nodes/node-icon.tsx";
import { Badge, Button } from "../../../widgets/index.ts";
import "./components.css";

function Bar({ use }: { use: ComponentUse }): ReactNode {
  const { editor, view } = useModel();
  const readOnly = useEditor((state) => state.readOnly);
  const { used, isEdited } = useStanding(use);
  return (
    <section className="open-bar row" aria-label="Open component">
      <Button size="small" icon={ArrowLeft} onClick={() => closeComponent(editor)}>
        Back
      </Button>
      <ComponentIcon />
      <strong className="truncate">{use.label || used.name}</strong>
      <Badge tone={isEdited ? "warning" : "neutral"}>{`v${used.version}${isEdited ? ", edited" : ""}`}</Badge>
      <span className="grow truncate muted">
        {!readOnly && "Edits stay in this topology until you save a version."}
      </span>
      {!readOnly && isEdited && (
        <Button size="small" onClick={() => updateComponent(editor, use, used)}>
          Discard edits
        </Button>
      )}
      {!readOnly && (
        <Button
          size="small"
          variant={isEdited ? "primary" : "default"}
          onClick={() => showComponentDialog(view, { purpose: "save", use: use.id })}
        >
          Save a version…
        </Button>
      )}
    </section>
  );
}

/** Above the canvas, while it shows a component's nodes. */
export function OpenBar(): ReactNode {
  const use = useEditor(({ topology, level }) => openedUse(topology, level));
  return use && <Bar use={use} />;
}
