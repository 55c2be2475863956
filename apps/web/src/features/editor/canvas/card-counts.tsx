import type { NodeMetrics } from "@casement/engine";
import type { NodeType } from "@casement/topology";
import type { ReactNode } from "react";
import { useFeed } from "../../../model/context.ts";
import type { CardCount } from "../../../shared/nodes/node-view.ts";
import { useNodeViews } from "../../../shared/nodes/node-view.ts";
import { useSurprises } from "../../../shared/problems/surprises.ts";
import { formatCompact, formatCount, sum } from "../../../widgets/index.ts";

export interface FigureProps extends CardCount {
  title?: string;
}

/** The figures that a node of any type may have. */
export function commonFigures({ waiting, dropped }: Pick<NodeMetrics, "waiting" | "dropped">): FigureProps[] {
  const reasons = Object.entries(dropped)
    .flatMap(([reason, count]) => (count > 0 ? reason : []))
    .join(", ");
  const figures: FigureProps[] = [
    { count: waiting ?? 0, noun: "waiting", tone: "open" },
    {
      count: sum(Object.values(dropped)),
      noun: reasons === "late" ? "late" : "dropped",
      tone: "dropped",
      title: `dropped: ${reasons}`,
    },
  ];
  return figures.filter(({ count }) => count > 0);
}

export function Figure({ count, noun, tone, title }: FigureProps): ReactNode {
  return (
    <span className="card-figure" data-tone={tone} title={`${formatCount(count)} ${title ?? noun}`}>
      <b>{formatCompact(count)}</b> {noun}
    </span>
  );
}

/** Guesses are no cause for alarm, so they are only a figure. */
function Notes({ id }: { id: string }): ReactNode {
  const notes = useSurprises(id).filter(({ level }) => level === "info");
  if (notes.length === 0) return null;
  const [one, many] = notes.every(({ kind }) => kind === "guess") ? ["guess", "guesses"] : ["note", "notes"];
  return (
    <span className="card-figure" title={notes.map(({ message }) => message).join("\n")}>
      <b>{notes.length}</b> {notes.length === 1 ? one : many}
    </span>
  );
}

export function CardCounts({ id, type }: { id: string; type: NodeType }): ReactNode {
  const { card } = useNodeViews()[type];
  // Metrics are new objects at every update, so the figures are compared as text.
  const text = useFeed(({ metrics }) => {
    const own = metrics && Object.hasOwn(metrics.nodes, id) ? metrics.nodes[id] : undefined;
    return own && JSON.stringify([...card.counts(own), ...commonFigures(own)]);
  });
  if (!text) return <span className="card-figure">No records yet</span>;

  const figures: FigureProps[] = JSON.parse(text);
  return (
    <>
      {figures.map((figure) => (
        <Figure key={figure.noun} {...figure} />
      ))}
      <Notes id={id} />
    </>
  );
}
