import type { Metrics, NodeMetrics } from "@casement/engine";
import { type ComponentUse, componentOf, dropReasons, membersOf, type Side } from "@casement/topology";
import type { NodeProps } from "@xyflow/react";
import { ArrowUp, Expand } from "lucide-react";
import type { ReactNode } from "react";
import { useEditor, useFeed, useModel, useView } from "../../../model/context.ts";
import { findUse } from "../../../model/document/items.ts";
import { componentName, nameOf, nodeName } from "../../../model/document/names.ts";
import { cardPorts, handleOf } from "../../../model/document/ports.ts";
import { openComponent } from "../../../model/editor/component-actions.ts";
import { showComponentDialog } from "../../../model/view.ts";
import { useStanding } from "../../../shared/components/standing.ts";
import { ComponentIcon } from "../../../shared/nodes/node-icon.tsx";
import { errorsFirst } from "../../../shared/problems/node-problems.ts";
import { useSurprises } from "../../../shared/problems/surprises.ts";
import { Badge, Button, IconButton, sum } from "../../../widgets/index.ts";
import { commonFigures, Figure, type FigureProps } from "./card-counts.tsx";
import { CardMarks, CardNote, Port, useMeasuredPorts } from "./card-parts.tsx";

/** What crosses its border, and what its nodes hold and drop together. */
function figuresOf(metrics: Metrics, ids: string[]): FigureProps[] {
  const nodes = ids.flatMap((id) => (Object.hasOwn(metrics.nodes, id) && metrics.nodes[id]) || []);
  if (nodes.length === 0) return [];
  const crossing = (noun: string, arrives: boolean): FigureProps[] => {
    const edges = metrics.edges.filter(
      ({ from, to }) => ids.includes(to) === arrives && ids.includes(from) !== arrives,
    );
    // Several edges from one port carry the same records.
    const byPort = new Map(edges.map(({ from, fromPort, count }) => [`${from}\n${fromPort}`, count]));
    return edges.length > 0 ? [{ count: sum([...byPort.values()]), noun }] : [];
  };
  const open = sum(nodes.map(({ openWindows }) => openWindows ?? 0));
  const dropped = dropReasons.map((reason) => [reason, sum(nodes.map((node) => node.dropped[reason] ?? 0))]);
  return [
    ...crossing("in", true),
    ...crossing("out", false),
    ...(open > 0 ? [{ count: open, noun: "open", tone: "open" as const }] : []),
    ...commonFigures({
      waiting: sum(nodes.map(({ waiting }) => waiting ?? 0)),
      dropped: Object.fromEntries(dropped) as NodeMetrics["dropped"],
    }),
  ];
}

function Counts({ ids }: { ids: string[] }): ReactNode {
  // Metrics are new objects at every update, so the figures are compared as text.
  const figures: FigureProps[] = JSON.parse(
    useFeed(({ metrics }) => JSON.stringify(metrics ? figuresOf(metrics, ids) : [])),
  );
  if (figures.length === 0) return <span className="card-figure">No records in or out</span>;
  return figures.map((figure) => <Figure key={figure.noun} {...figure} />);
}

/** Of the node within that has the most urgent thing to say. */
function Note({ ids }: { ids: string[] }): ReactNode {
  const topology = useEditor((state) => state.topology);
  const problems = useEditor((state) => state.problems);
  const [problem] = errorsFirst(
    problems.filter(({ node = "", severity }) => severity !== "hint" && ids.includes(node)),
  );
  const surprise = useSurprises().find(({ node, level }) => level === "warning" && ids.includes(node));
  const quiet = useFeed(({ hints }) => ids.find((id) => Object.hasOwn(hints, id)));
  const id = (problem?.severity === "error" ? problem : (surprise ?? problem))?.node ?? quiet;
  return id !== undefined && <CardNote id={id} name={nameOf(topology, id)} />;
}

function Face({ id, use }: { id: string; use: ComponentUse }): ReactNode {
  const { editor, view } = useModel();
  const topology = useEditor((state) => state.topology);
  const { isEdited, newer } = useStanding(use);
  const { name, version, description } = componentOf(topology, use);
  const ports = cardPorts(topology, use);
  const ids = Object.values(use.nodes);
  const way = useView((state) => state.way);
  const lit = way && ids.flatMap((node) => (way.nodes.has(node) ? [way.nodes.get(node) ?? []] : []));
  const sentence = description || membersOf(topology, use).map(nodeName).join(", ");
  useMeasuredPorts(id, JSON.stringify(ports));

  const rows = (side: Side): ReactNode =>
    ports[side].map((port) => (
      <div key={port.name} className="card-port" data-side={side.slice(0, -1)} data-port={port.name}>
        <span className="truncate">{port.name}</span>
        <Port side={side === "inputs" ? "input" : "output"} name={handleOf(id, port)} />
      </div>
    ));
  return (
    <div className="card component-card" data-lit={lit ? lit.length > 0 : undefined}>
      <CardMarks marks={lit && [...new Map(lit.flat().map((mark) => [mark.text, mark])).values()]} />
      <div className="card-title">
        <ComponentIcon />
        <strong className="truncate grow">{componentName(topology, use)}</strong>
        <IconButton
          size="small"
          icon={Expand}
          label="Open the component"
          className="nodrag"
          onClick={(event) => {
            // Or React Flow would select the card, which closes it.
            event.stopPropagation();
            openComponent(editor, use);
          }}
        />
      </div>
      {rows("inputs")}
      <p className="card-sentence" title={sentence}>
        {sentence}
      </p>
      {rows("outputs")}
      <Note ids={ids} />
      {newer && (
        <div className="card-remedy nodrag">
          <Button
            size="small"
            icon={ArrowUp}
            onClick={() => showComponentDialog(view, { purpose: "update", use: use.id })}
          >
            Version {newer.version} is available
          </Button>
        </div>
      )}
      <div className="card-footer">
        <Counts ids={ids} />
        <span className="card-version" title={`Version ${version} of ${name}`}>
          <Badge tone={isEdited ? "warning" : "neutral"}>{`v${version}${isEdited ? ", edited" : ""}`}</Badge>
        </span>
      </div>
    </div>
  );
}

export function ComponentCard({ id }: NodeProps): ReactNode {
  const use = useEditor((state) => findUse(state.topology, id));
  return use && <Face id={id} use={use} />;
}
