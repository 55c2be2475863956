import type { Metrics } from "@casement/engine";
import { droppedPort, edgeId, isError } from "@casement/topology";
import { BaseEdge, type EdgeProps, getBezierPath } from "@xyflow/react";
import type { ReactNode } from "react";
import { useEditor, useFeed, useView } from "../../../model/context.ts";
import { endAt } from "../../../model/document/ports.ts";
import { formatCompact, plural } from "../../../widgets/index.ts";

const indexes = new WeakMap<Metrics, Map<string, number>>();

function countOf(metrics: Metrics | null, id: string): number | undefined {
  if (!metrics) return undefined;
  let index = indexes.get(metrics);
  if (!index) {
    index = new Map(metrics.edges.map((edge) => [edgeId(edge), edge.count]));
    indexes.set(metrics, index);
  }
  return index.get(id);
}

interface EdgeCountProps {
  id: string;
  x: number;
  y: number;
  /** `x` is where it starts, and not its middle. */
  startsAtX?: boolean;
  isTable: boolean;
}

function EdgeCount({ id, x, y, startsAtX, isTable }: EdgeCountProps): ReactNode {
  const total = useFeed((feed) => countOf(feed.metrics, id));
  const way = useView((view) => view.way);
  const count = way ? (way.edges.get(id) ?? undefined) : total;
  if (count === undefined) return null;
  const countsChanges = isTable && !way;
  const text = countsChanges ? `Δ${formatCompact(count)}` : formatCompact(count);
  // Digits are all one width, so the text needn't be measured.
  const width = text.length * 6.6 + 12;
  return (
    <g className="edge-count" transform={`translate(${startsAtX ? x + width / 2 : x} ${y})`}>
      {countsChanges && <title>{`A table, which has had ${plural(count, "change")}`}</title>}
      <rect x={-width / 2} y={-9} width={width} height={18} rx={9} />
      <text>{text}</text>
    </g>
  );
}

export function StreamEdge(props: EdgeProps): ReactNode {
  const [path, x, y] = getBezierPath(props);
  const isDropTarget = useView((view) => view.dropEdge === props.id);
  const isLit = useView(({ way }) => way?.edges.has(props.id));
  const isTable = useEditor(({ kinds }) => kinds.edges.get(props.id) === "table");
  // Between two cards in a row, the figure would hide the double line.
  const rise = Math.abs(props.targetY - props.sourceY);
  const lift = isTable && rise < 30 ? 14 + rise / 2 : 0;
  // The middles of parallel edges are too close. At their ports, counts stand apart, or are equal and coincide.
  const place = props.data?.isParallel
    ? { x: props.sourceX + 4, y: props.sourceY, startsAtX: true }
    : { x, y: y - lift };
  const isWrong = useEditor(({ problems }) =>
    problems.some((each) => each.edge === props.id && isError(each)),
  );
  return (
    <g
      className="stream-edge"
      data-table={isTable}
      data-wrong={isWrong}
      data-dropped={endAt(props.source, props.sourceHandleId ?? "").port === droppedPort}
      data-target={isDropTarget}
      data-lit={isLit}
    >
      <BaseEdge path={path} interactionWidth={26} />
      {isTable && <path className="edge-core" d={path} />}
      <EdgeCount id={props.id} {...place} isTable={isTable} />
    </g>
  );
}
