import { type FitViewOptions, MiniMap, Panel, type ReactFlowInstance, useReactFlow } from "@xyflow/react";
import { Frame, Keyboard, Map as MapIcon, Maximize, Minus, Plus, StickyNote, Workflow } from "lucide-react";
import { memo, type ReactNode, useState } from "react";
import { useEditor, useModel } from "../../../model/context.ts";
import { tidyLayout } from "../../../model/editor/actions.ts";
import type { Editor } from "../../../model/editor/store.ts";
import { showShortcuts } from "../../../model/view.ts";
import { IconButton } from "../../../widgets/index.ts";
import { annotate } from "./annotations.tsx";

export const fitOptions: FitViewOptions = {
  maxZoom: 1,
  padding: { top: "20px", left: "24px", right: "24px", bottom: "48px" },
};

/** An open component has a bar above it. */
export const fitUnderBar: FitViewOptions = {
  maxZoom: 1,
  padding: { top: "56px", left: "24px", right: "24px", bottom: "48px" },
};

/** Above this many nodes, a drawing seldom fits the canvas at a size that can be read. */
const minimapFromNodes = 9;
/** In a smaller window it would cover much of the drawing. */
const minimapFromPx = 1200;

export function tidyAndFit(editor: Editor, flow: ReactFlowInstance): void {
  tidyLayout(editor, new Map(flow.getNodes().map(({ id, measured }) => [id, measured?.height ?? 0])));
  requestAnimationFrame(() => void flow.fitView(fitOptions));
}

export const CanvasTools = memo(function CanvasTools(): ReactNode {
  const { editor, view } = useModel();
  const flow = useReactFlow();
  const readOnly = useEditor((state) => state.readOnly);
  const isLarge = useEditor((state) => state.topology.nodes.length >= minimapFromNodes);
  const [chosen, setChosen] = useState<boolean>();
  const showMinimap = chosen ?? (isLarge && window.innerWidth >= minimapFromPx);
  return (
    <>
      <Panel position="bottom-left" className="canvas-tools">
        <IconButton size="small" icon={Minus} repeats label="Zoom out" onClick={() => flow.zoomOut()} />
        <IconButton size="small" icon={Plus} repeats label="Zoom in" onClick={() => flow.zoomIn()} />
        <IconButton
          size="small"
          icon={Maximize}
          label="Fit to view"
          repeats
          onClick={() => flow.fitView(fitOptions)}
        />
        {!readOnly && (
          <IconButton
            size="small"
            icon={Workflow}
            label="Tidy the layout"
            repeats
            onClick={() => tidyAndFit(editor, flow)}
          />
        )}
        {!readOnly && (
          <>
            <IconButton
              size="small"
              icon={StickyNote}
              label="Add a note"
              onClick={() => annotate({ editor, view }, flow, "notes")}
            />
            <IconButton
              size="small"
              icon={Frame}
              label="Add a frame"
              onClick={() => annotate({ editor, view }, flow, "frames")}
            />
          </>
        )}
        <IconButton
          size="small"
          icon={MapIcon}
          label="Minimap"
          aria-pressed={showMinimap}
          onClick={() => setChosen(!showMinimap)}
        />
        <IconButton
          size="small"
          icon={Keyboard}
          label="Keyboard shortcuts"
          onClick={() => showShortcuts(view)}
        />
      </Panel>
      {showMinimap && (
        <MiniMap pannable zoomable width={144} height={84} ariaLabel="Overview of the topology" />
      )}
    </>
  );
});
