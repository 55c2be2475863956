// What the card of a node and that of a component share.

import { droppedPort, isError } from "@casement/topology";
import { Handle, Position, useUpdateNodeInternals } from "@xyflow/react";
import { type ReactNode, useEffect, useRef } from "react";
import { useFeed } from "../../../model/context.ts";
import type { WayMark } from "../../../model/view.ts";
import { FixButton } from "../../../shared/problems/fix-button.tsx";
import { MessageText } from "../../../shared/problems/message-text.tsx";
import { useNodeProblems } from "../../../shared/problems/node-problems.ts";
import { useSurprises } from "../../../shared/problems/surprises.ts";
import { Badge, toneIcons } from "../../../widgets/index.ts";

export function Port({ side, name }: { side: "input" | "output"; name: string }): ReactNode {
  return (
    <Handle
      id={name}
      type={side === "input" ? "target" : "source"}
      position={side === "input" ? Position.Left : Position.Right}
      title={name === droppedPort ? "Dropped records, each with its reason" : undefined}
    />
  );
}

/** React Flow measures ports when a card's size changes, which a renamed port doesn't cause. */
export function useMeasuredPorts(card: string, ports: string): void {
  const measurePorts = useUpdateNodeInternals();
  const measured = useRef(ports);
  useEffect(() => {
    if (measured.current !== ports) measurePorts(card);
    measured.current = ports;
  }, [ports, card, measurePorts]);
}

export function CardMarks({ marks }: { marks: WayMark[] | null }): ReactNode {
  return (
    marks && (
      <div className="card-marks">
        {marks.map(({ text, tone }) => (
          <Badge key={text} tone={tone}>
            {text}
          </Badge>
        ))}
      </div>
    )
  );
}

/** The node's first error, surprise or warning, or else why it passes nothing. On a component's card, `name` says which node. */
export function CardNote({ id, name }: { id: string; name?: string }): ReactNode {
  // A hint stays in the form, as it may well be meant.
  const problems = useNodeProblems(id).filter(({ severity }) => severity !== "hint");
  const surprises = useSurprises(id).filter(({ level }) => level === "warning");
  const hint = useFeed((feed) => (Object.hasOwn(feed.hints, id) ? feed.hints[id] : undefined));
  // A surprise has a count, and so says more than the warning that foresaw it.
  const showsSurprises = surprises.length > 0 && !problems.some(isError);
  const [first, ...others] = showsSurprises
    ? surprises.map(({ message }) => ({ severity: "warning" as const, message, remedy: "" }))
    : problems;
  const text = first?.message ?? hint;
  if (!text) return null;
  const tone = first?.severity ?? "neutral";
  const Icon = toneIcons[tone];
  const wiring = problems.find((problem) => problem === first && problem.edge !== undefined && problem.fix);
  return (
    <>
      <p className="card-note" data-tone={tone} title={first?.remedy ? `${text} ${first.remedy}` : text}>
        <Icon aria-hidden />
        <span>
          {name && <strong>{name}: </strong>}
          <MessageText text={text} />
          {others.length > 0 && ` (+${others.length})`}
        </span>
      </p>
      {wiring && (
        <div className="card-remedy nodrag">
          <FixButton fix={wiring.fix} />
        </div>
      )}
    </>
  );
}
