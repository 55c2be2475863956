import { edgeId, type TopologyEdge } from "@casement/topology";
import { useReactFlow } from "@xyflow/react";
import { Boxes, CopyPlus, Frame, Plus, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { useEditor, useModel } from "../../../model/context.ts";
import { isItem } from "../../../model/document/items.ts";
import { describeEdge } from "../../../model/document/names.ts";
import { removeSelection } from "../../../model/editor/actions.ts";
import { openPicker } from "../../../model/view.ts";
import { ProblemLines } from "../../../shared/problems/problem-lines.tsx";
import { Button, plural } from "../../../widgets/index.ts";
import { annotate } from "../canvas/annotations.tsx";
import { duplicateSelection } from "../canvas/clipboard.ts";
import { EdgeKind } from "../canvas/edge-legend.tsx";
import { offerToSave } from "../canvas/grouping.ts";

interface SelectionFrameProps {
  title: string;
  action: ReactNode;
  children: ReactNode;
}

export function SelectionFrame({ title, action, children }: SelectionFrameProps): ReactNode {
  const { editor } = useModel();
  const readOnly = useEditor((state) => state.readOnly);
  return (
    <>
      <h2 className="settings-header">
        <span className="truncate">{title}</span>
      </h2>
      <div className="settings-body">
        {children}
        {!readOnly && (
          <div className="row">
            {action}
            <Button icon={Trash2} onClick={() => removeSelection(editor)}>
              Delete
            </Button>
          </div>
        )}
      </div>
    </>
  );
}

export function EdgeSettings({ edge }: { edge: TopologyEdge }): ReactNode {
  const { view } = useModel();
  const description = useEditor((state) => describeEdge(state.topology, edge));
  const problems = useEditor((state) => state.problems);
  const kind = useEditor(({ kinds }) => kinds.edges.get(edgeId(edge)) ?? "events");
  const insert = (
    <Button icon={Plus} onClick={() => openPicker(view, { purpose: "add" })}>
      Insert a node
    </Button>
  );
  return (
    <SelectionFrame title={description} action={insert}>
      <EdgeKind kind={kind} />
      <p className="muted">
        The inspector shows {kind === "table" ? "its present rows" : "the latest of them"}.
      </p>
      <ProblemLines problems={problems.filter((problem) => problem.edge === edgeId(edge))} />
    </SelectionFrame>
  );
}

export function SelectionSettings(): ReactNode {
  const { editor, view } = useModel();
  const canGroup = useEditor(({ readOnly, level }) => !readOnly && level === null);
  const flow = useReactFlow();
  const { nodes, edges } = useEditor((state) => state.selection);
  const duplicate = nodes.length > 0 && (
    <Button icon={CopyPlus} onClick={() => duplicateSelection(editor, flow)}>
      Duplicate
    </Button>
  );
  const title = `${nodes.length > 0 ? plural(nodes.length, nodes.some(isItem) ? "item" : "node") : plural(edges.length, "edge")} selected`;
  return (
    <SelectionFrame title={title} action={duplicate}>
      <p className="muted">Drag the nodes together, or copy them and paste them into another topology.</p>
      {canGroup && nodes.length > 0 && (
        <div className="row">
          <Button icon={Boxes} onClick={() => offerToSave({ editor, view })}>
            Save as component…
          </Button>
          <Button icon={Frame} onClick={() => annotate({ editor, view }, flow, "frames")}>
            Frame
          </Button>
        </div>
      )}
    </SelectionFrame>
  );
}
