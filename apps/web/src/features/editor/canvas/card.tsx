import {
  defaultInput,
  defaultOutput,
  droppedPort,
  portsOf,
  summarizeNode,
  type TopologyNode,
} from "@casement/topology";
import type { NodeProps } from "@xyflow/react";
import { memo, type ReactNode } from "react";
import { useEditor, useView } from "../../../model/context.ts";
import { findNode } from "../../../model/document/lookup.ts";
import { nodeName } from "../../../model/document/names.ts";
import { NodeIcon } from "../../../shared/nodes/node-icon.tsx";
import { useNodeViews } from "../../../shared/nodes/node-view.ts";
import { CardCounts } from "./card-counts.tsx";
import { CardMarks, CardNote, Port, useMeasuredPorts } from "./card-parts.tsx";
import type { CardData, CardNode } from "./flow-graph.ts";

interface NamedPortsProps {
  side: "input" | "output";
  names: string[];
  strays: string[];
}

function NamedPorts({ side, names, strays }: NamedPortsProps): ReactNode {
  return [...new Set([...names, ...strays])].map((name) => (
    <div key={name} className="card-port" data-side={side} data-stray={strays.includes(name)}>
      <span className="truncate">{name}</span>
      <Port side={side} name={name} />
    </div>
  ));
}

const CardFace = memo(function CardFace({ node, data }: { node: TopologyNode; data: CardData }): ReactNode {
  const { inputs, outputs } = portsOf(node);
  const { card } = useNodeViews()[node.type];
  const sentence = summarizeNode(node);
  const marks = useView(({ way }) => way && (way.nodes.get(node.id) ?? false));

  useMeasuredPorts(node.id, JSON.stringify([outputs, data]));

  return (
    <div className="card" data-lit={marks === null ? undefined : marks !== false}>
      <CardMarks marks={marks || null} />
      <div className="card-title">
        {inputs.includes(defaultInput) && <Port side="input" name={defaultInput} />}
        <NodeIcon type={node.type} />
        <strong className="truncate">{nodeName(node)}</strong>
        {outputs.includes(defaultOutput) && <Port side="output" name={defaultOutput} />}
      </div>
      <NamedPorts
        side="input"
        names={inputs.filter((port) => port !== defaultInput)}
        strays={data.strayInputs}
      />
      <p className="card-sentence" title={sentence}>
        {sentence}
      </p>
      <NamedPorts
        side="output"
        names={outputs.filter((port) => port !== defaultOutput && port !== droppedPort)}
        strays={data.strayOutputs}
      />
      {card.note(node)}
      <CardNote id={node.id} />
      <div className="card-footer">
        <CardCounts id={node.id} type={node.type} />
        {outputs.includes(droppedPort) && <Port side="output" name={droppedPort} />}
      </div>
    </div>
  );
});

export function Card({ id, data }: NodeProps<CardNode>): ReactNode {
  const node = useEditor((state) => findNode(state.topology, id));
  return node && <CardFace node={node} data={data} />;
}
