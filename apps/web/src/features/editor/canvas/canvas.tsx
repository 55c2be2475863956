import "@xyflow/react/dist/base.css";
import {
  Background,
  type OnNodeDrag,
  ReactFlow,
  type ReactFlowProps,
  SelectionMode,
  useReactFlow,
  useViewportStore,
} from "@xyflow/react";
import { MousePointer2 } from "lucide-react";
import { type ReactNode, useCallback, useEffect, useMemo, useRef, useState } from "react";
import { useEditor, useModel } from "../../../model/context.ts";
import { canSplice } from "../../../model/document/graph.ts";
import { findAnnotation, findUse } from "../../../model/document/items.ts";
import { findNode } from "../../../model/document/lookup.ts";
import { moveNodes, spliceNode } from "../../../model/editor/actions.ts";
import { openComponent } from "../../../model/editor/component-actions.ts";
import { type Editor, select } from "../../../model/editor/store.ts";
import type { ViewStore } from "../../../model/view.ts";
import { openPicker, setDropEdge } from "../../../model/view.ts";
import { EmptyState } from "../../../widgets/index.ts";
import { AnnotationBox } from "./annotations.tsx";
import { CanvasTools, fitOptions, fitUnderBar } from "./canvas-tools.tsx";
import { Card } from "./card.tsx";
import { useClipboard } from "./clipboard.ts";
import { ComponentCard } from "./component-card.tsx";
import { endConnection, isValidConnection } from "./connecting.ts";
import { CountsOrigin } from "./counts-origin.tsx";
import { EdgeLegend } from "./edge-legend.tsx";
import { edgeNear, focusText, pointerOf } from "./elements.ts";
import { useFileDrop } from "./file-drop.ts";
import { applySelection, type CardNode, useFlowEdges, useFlowNodes } from "./flow-graph.ts";
import { Picker } from "./picker.tsx";
import { PortStub } from "./port-stubs.tsx";
import { useShortcuts } from "./shortcuts.ts";
import { ShortcutsDialog } from "./shortcuts-dialog.tsx";
import { StreamEdge } from "./stream-edge.tsx";
import "./canvas.css";
import "./card.css";
import "./lit-way.css";

const nodeTypes = { card: Card, component: ComponentCard, annotation: AnnotationBox, port: PortStub };
const edgeTypes = { stream: StreamEdge };
const multiSelectionKeys = ["Shift", "Meta", "Control"];
const proOptions = { hideAttribution: true };

function edgeUnderCard(
  editor: Editor,
  ...[event, { id }, dragged]: Parameters<OnNodeDrag<CardNode>>
): string | null {
  const { topology } = editor.getState();
  const node = findNode(topology, id);
  const loose = dragged.length === 1 && !topology.edges.some((edge) => edge.from === id || edge.to === id);
  return node && loose && canSplice(node) ? edgeNear(pointerOf(event)) : null;
}

function handlersFor(editor: Editor, view: ViewStore): ReactFlowProps<CardNode> {
  return {
    onEdgesChange: (changes) => applySelection(editor, "edges", changes.getByType("select")),
    onNodeDrag: (...drag) => setDropEdge(view, edgeUnderCard(editor, ...drag)),
    onConnectEnd: (event, state) => endConnection(editor, view, event, state),
    isValidConnection: (connection) => isValidConnection(editor, connection),
    // React Flow keeps a selection whole when one of it is pressed, for a drag, and also if no drag follows.
    onNodeClick({ shiftKey, metaKey, ctrlKey }, { id }) {
      const { nodes } = editor.getState().selection;
      const isAmongSeveral = nodes.length > 1 && nodes.includes(id);
      if (isAmongSeveral && !(shiftKey || metaKey || ctrlKey)) select(editor, { nodes: [id], edges: [] });
    },
    onNodeDoubleClick(_, { id }) {
      const { topology, readOnly } = editor.getState();
      const use = findUse(topology, id);
      if (use) openComponent(editor, use);
      if (readOnly || !findAnnotation(topology, id)) return;
      view.setState({ typingIn: id });
      focusText(id);
    },
    onDoubleClick({ target, clientX: x, clientY: y }) {
      const onPane = target instanceof Element && target.matches(".react-flow__pane");
      if (onPane && !editor.getState().readOnly) openPicker(view, { purpose: "add", at: { x, y } });
    },
  };
}

/** A component's nodes have places of their own, so the view goes to them when it opens, and back when it closes. */
function useViewOfLevel(): void {
  const flow = useReactFlow();
  const level = useEditor((state) => state.level);
  const shown = useRef(level);
  useEffect(() => {
    if (shown.current !== level) void flow.fitView(level === null ? fitOptions : fitUnderBar);
    shown.current = level;
  }, [flow, level]);
}

function Flow(): ReactNode {
  const { editor, view } = useModel();
  const { nodes, onNodesChange, takeDragged } = useFlowNodes();
  const edges = useFlowEdges();
  const handlers = useMemo(() => handlersFor(editor, view), [editor, view]);
  const readOnly = useEditor((state) => state.readOnly);
  // On an empty canvas, fitting would wait for the first node and then move it from under the pointer.
  const [fitAtStart] = useState(nodes.length > 0);

  useViewOfLevel();

  const endDrag = useCallback(() => {
    const positions = takeDragged();
    const { dropEdge } = view.getState();
    const [first] = positions;
    if (dropEdge !== null && first) spliceNode(editor, ...first, dropEdge);
    else moveNodes(editor, positions);
    setDropEdge(view, null);
  }, [editor, view, takeDragged]);

  return (
    <ReactFlow
      {...handlers}
      nodes={nodes}
      edges={edges}
      nodeTypes={nodeTypes}
      edgeTypes={edgeTypes}
      onNodesChange={onNodesChange}
      onNodeDragStop={endDrag}
      onSelectionDragStop={endDrag}
      nodesDraggable={!readOnly}
      nodesConnectable={!readOnly}
      connectOnClick={false}
      connectionRadius={28}
      deleteKeyCode={null}
      panActivationKeyCode={null}
      multiSelectionKeyCode={multiSelectionKeys}
      selectionMode={SelectionMode.Partial}
      zoomOnDoubleClick={false}
      minZoom={0.1}
      maxZoom={1.75}
      fitView={fitAtStart}
      fitViewOptions={fitOptions}
      proOptions={proOptions}
    >
      <Background gap={20} size={1.2} color="var(--border-strong)" />
      <CanvasTools />
    </ReactFlow>
  );
}

/** Below this zoom no text can be read, so cards show only their icon, and are quicker to paint. */
const farZoom = 0.3;

export function Canvas({ children }: { children?: ReactNode }): ReactNode {
  const isEmpty = useEditor(
    ({ topology: { nodes, notes, frames } }) => nodes.length === 0 && !notes?.length && !frames?.length,
  );
  const isFar = useViewportStore(({ transform: [, , zoom] }) => zoom < farZoom);
  useShortcuts();
  useClipboard();
  return (
    <section className="canvas" aria-label="Canvas" data-far={isFar} {...useFileDrop()}>
      <Flow />
      {isEmpty && (
        <div className="canvas-hint">
          <EmptyState icon={MousePointer2} title="Start with a source">
            Drag one in from the left, drop a data file here, or press <kbd>/</kbd> to search.
          </EmptyState>
        </div>
      )}
      <div className="canvas-notes">
        <CountsOrigin />
        <EdgeLegend />
      </div>
      {children}
      <Picker />
      <ShortcutsDialog />
    </section>
  );
}
