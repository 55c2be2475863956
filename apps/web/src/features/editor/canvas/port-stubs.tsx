// In an open component, each of its ports stands beside the nodes, for all that lies outside.

import { type OfferedPort, type Side, sides, type Topology } from "@casement/topology";
import { cardWidth, columnWidth } from "@casement/topology/layout";
import { type Edge, Handle, type Node, type NodeProps, Position } from "@xyflow/react";
import type { ReactNode } from "react";
import { useEditor } from "../../../model/context.ts";
import { boundsOf, cardsAt } from "../../../model/document/boxes.ts";
import { type Level, openedUse, SEPARATOR } from "../../../model/document/items.ts";
import { cardPorts, type End, handleOf } from "../../../model/document/ports.ts";

/** As in components.css. */
const stubWidth = 96;
const stubStep = 40;

export function stubId(side: Side, { node, port }: End): string {
  return [side, node, port].join(SEPARATOR);
}

function stubsAt(topology: Topology, level: Level): (OfferedPort & { id: string; side: Side })[] {
  const use = openedUse(topology, level);
  if (!use) return [];
  return sides.flatMap((side) =>
    cardPorts(topology, use)[side].map((port) => ({ ...port, side, id: stubId(side, port) })),
  );
}

export function portStubs(topology: Topology, level: Level): Omit<Node<never, "port">, "data">[] {
  const cards = cardsAt(topology, level);
  const { x, width } = boundsOf(cards);
  const gap = columnWidth - cardWidth;
  const lowest = { inputs: -Infinity, outputs: -Infinity };
  return stubsAt(topology, level)
    .map((stub) => ({ ...stub, y: (cards.find(({ id }) => id === stub.node)?.y ?? 0) + 5 }))
    .sort((a, b) => a.y - b.y)
    .map(({ id, side, name, y }) => {
      lowest[side] = Math.max(y, lowest[side] + stubStep);
      return {
        id,
        type: "port",
        position: { x: side === "inputs" ? x - gap - stubWidth : x + width + gap, y: lowest[side] },
        ariaLabel: `${side === "inputs" ? "Input" : "Output"}: ${name}`,
        draggable: false,
        selectable: false,
        focusable: false,
      };
    });
}

/** A port that nothing outside is connected to has no edge to show which node it belongs to. */
export function stubEdges(topology: Topology, level: Level): Edge[] {
  return stubsAt(topology, level)
    .filter(({ isConnected }) => !isConnected)
    .map(({ id, side, node, port }) => {
      const handle = handleOf(id, { node, port });
      const ends =
        side === "inputs"
          ? { source: id, sourceHandle: handle, target: node, targetHandle: port }
          : { source: node, sourceHandle: port, target: id, targetHandle: handle };
      return {
        id,
        ...ends,
        className: "stub-edge",
        selectable: false,
        focusable: false,
        interactionWidth: 0,
        ariaLabel: "An unused port",
      };
    });
}

export function PortStub({ id }: NodeProps): ReactNode {
  const topology = useEditor((state) => state.topology);
  const stub = stubsAt(
    topology,
    useEditor((state) => state.level),
  ).find((each) => each.id === id);
  if (!stub) return null;
  const isInput = stub.side === "inputs";
  return (
    <div className="port-stub" title={`The component's ${isInput ? "input" : "output"} ${stub.name}`}>
      <span className="truncate">{stub.name}</span>
      <Handle
        id={handleOf(id, stub)}
        type={isInput ? "source" : "target"}
        position={isInput ? Position.Right : Position.Left}
        isConnectable={false}
        className="port-stub-handle"
      />
    </div>
  );
}
