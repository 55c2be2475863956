import { summarizeNode } from "@casement/topology";
import {
  Background,
  BaseEdge,
  type Edge,
  type EdgeProps,
  getBezierPath,
  Handle,
  type Node,
  type NodeProps,
  Panel,
  Position,
  ReactFlow,
  ReactFlowProvider,
  useReactFlow,
} from "@xyflow/react";
import { Maximize, Minus, Plus } from "lucide-react";
import { memo, type ReactNode, useEffect, useMemo } from "react";
import { nodeName } from "../../../model/document/names.ts";
import { NodeIcon } from "../../../shared/nodes/node-icon.tsx";
import { IconButton } from "../../../widgets/index.ts";
import { type Outline, outlineCard } from "./outline.ts";

type CardData = Pick<Outline["cards"][number], "node" | "isNew"> & { isLit: boolean; isWrong: boolean };

function OutlineCard({ data: { node, isNew, isLit, isWrong } }: NodeProps<Node<CardData>>): ReactNode {
  const sentence = summarizeNode(node);
  return (
    <button
      type="button"
      className="card sql-card"
      title={sentence}
      data-new={isNew}
      data-lit={isLit || undefined}
      data-wrong={isWrong}
    >
      <Handle type="target" position={Position.Top} isConnectable={false} />
      <span className="card-title">
        <NodeIcon type={node.type} />
        <strong className="truncate">{nodeName(node)}</strong>
        <span className="sql-card-type">{isNew ? node.type : "on the canvas"}</span>
      </span>
      <span className="card-sentence">{sentence}</span>
      <Handle type="source" position={Position.Bottom} isConnectable={false} />
    </button>
  );
}

function OutlineEdge(props: EdgeProps<Edge<{ isTable: boolean }>>): ReactNode {
  const [path, x, y] = getBezierPath(props);
  const isTable = props.data?.isTable;
  return (
    <g className="stream-edge" data-table={isTable} data-wrong={false}>
      <BaseEdge path={path} />
      {isTable && <path className="edge-core" d={path} />}
      <text className="sql-port" x={x} y={y}>
        {props.label}
      </text>
    </g>
  );
}

const nodeTypes = { card: OutlineCard };
const edgeTypes = { stream: OutlineEdge };
const proOptions = { hideAttribution: true };
const fitOptions = { maxZoom: 1, padding: "20px" } as const;

interface OutlineProps {
  outline: Outline;
  /** Both are node ids. */
  lit: readonly string[];
  wrong: readonly string[];
  onPoint(node: string | null): void;
  onPick(node: string): void;
}

function Flow({ outline, lit, wrong, onPoint, onPick }: OutlineProps): ReactNode {
  const flow = useReactFlow();
  const nodes = useMemo(
    () =>
      outline.cards.map(({ node, isNew, position }) => ({
        id: node.id,
        type: "card",
        position,
        ...outlineCard,
        measured: outlineCard,
        data: { node, isNew, isLit: lit.includes(node.id), isWrong: wrong.includes(node.id) },
      })),
    [outline, lit, wrong],
  );
  const edges = useMemo(
    () =>
      outline.edges.map(({ id, from, fromPort, to, toPort, isTable }) => ({
        id,
        type: "stream",
        source: from,
        target: to,
        label: [fromPort, toPort].filter(Boolean).join(" to "),
        data: { isTable },
      })),
    [outline],
  );
  // A view that was zoomed by hand stays while only the nodes' settings change.
  const shape = JSON.stringify(outline.cards.map(({ position }) => position));
  useEffect(() => {
    if (shape) void flow.fitView(fitOptions);
  }, [flow, shape]);
  return (
    <ReactFlow
      id="sql-outline"
      nodes={nodes}
      edges={edges}
      nodeTypes={nodeTypes}
      edgeTypes={edgeTypes}
      onNodeMouseEnter={(_, { id }) => onPoint(id)}
      onNodeMouseLeave={() => onPoint(null)}
      onNodeClick={(_, { id }) => onPick(id)}
      nodesDraggable={false}
      nodesFocusable={false}
      edgesFocusable={false}
      elementsSelectable={false}
      deleteKeyCode={null}
      panActivationKeyCode={null}
      minZoom={0.1}
      fitView
      fitViewOptions={fitOptions}
      proOptions={proOptions}
    >
      <Background gap={20} size={1.2} color="var(--border-strong)" />
      <Panel position="bottom-left" className="canvas-tools">
        <IconButton size="small" icon={Minus} repeats label="Zoom out" onClick={() => flow.zoomOut()} />
        <IconButton size="small" icon={Plus} repeats label="Zoom in" onClick={() => flow.zoomIn()} />
        <IconButton
          size="small"
          icon={Maximize}
          repeats
          label="Fit to view"
          onClick={() => flow.fitView(fitOptions)}
        />
      </Panel>
    </ReactFlow>
  );
}

export const OutlineView = memo(function OutlineView(props: OutlineProps): ReactNode {
  return (
    <ReactFlowProvider>
      <Flow {...props} />
    </ReactFlowProvider>
  );
});
