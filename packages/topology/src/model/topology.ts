import { defaultInput, defaultOutput } from "../definitions/ports.ts";
import type { NodeType } from "../nodes/index.ts";
import type { JsonObject } from "../values/json/json.ts";
import type { ParameterValues } from "../values/parameters.ts";
import type { WrittenRange } from "../values/time/range.ts";

export const currentFormat = 1;

export const engineNames = ["builtin", "kafka-streams"] as const;
export type EngineName = (typeof engineNames)[number];

/** The document that is saved, exported and drawn. A draft may have any number of problems. */
export interface Topology {
  /** Where a text editor finds the JSON Schema. */
  $schema?: string;
  format: typeof currentFormat;
  name: string;
  description?: string;
  /** The person or team to ask about it. It grants no rights. */
  owner?: string;
  tags?: string[];
  /** Their defaults. Without it, `${` in an option is plain text. */
  parameters?: ParameterValues;
  /** Only events of these times count. */
  range?: WrittenRange;
  deploy?: Partial<DeploySettings>;
  nodes: TopologyNode[];
  edges: TopologyEdge[];
  // The rest says how it is drawn and where its nodes came from. None of it affects results or state.
  uses?: ComponentUse[];
  /** The versions that `uses` name, by keys such as "Fraud check@2". */
  components?: Record<string, Component>;
  frames?: Annotation[];
  notes?: Annotation[];
}

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

/** A note, or a frame, whose text is its title. A frame holds whatever lies within it. */
export interface Annotation extends Size, Point {
  id: string;
  text: string;
}

/** One version of a piece of a topology that is made to be used again. It never changes. */
export interface Component {
  name: string;
  version: number;
  description?: string;
  /** Their defaults. Also with none, `${` in an option starts a placeholder. */
  parameters: ParameterValues;
  inputs: ComponentPort[];
  outputs: ComponentPort[];
  nodes: TopologyNode[];
  edges: TopologyEdge[];
}

/** A port of one of a component's nodes, under the name that the card gives it. */
export interface ComponentPort {
  name: string;
  node: string;
  port: string;
}

/** Nodes of a topology that came from a component, and are drawn as one card. The nodes are what runs. */
export interface ComponentUse {
  id: string;
  /** A key of the topology's `components`. */
  component: string;
  label?: string;
  position?: Point;
  /** By a node's id in the component: its id in the topology. */
  nodes: Record<string, string>;
  /** By a parameter's name in the component: the topology's parameter that stands for it. */
  parameters: Record<string, string>;
}

/** How a topology runs when it is deployed. None of this affects results. */
export interface DeploySettings {
  engine: EngineName;
  /** On the built-in engine. */
  memoryLimitMb: number;
  /** On the built-in engine. */
  historyMb: number;
  /** On the built-in engine. */
  deadLettersMb: number;
  /** On Kafka Streams. */
  instances: number;
  /** On Kafka Streams. */
  standbyReplicas: number;
}

export const defaultDeploySettings: DeploySettings = {
  engine: "builtin",
  memoryLimitMb: 1024,
  historyMb: 1024,
  deadLettersMb: 256,
  instances: 1,
  standbyReplicas: 0,
};

export interface TopologyNode {
  id: string;
  /** An id that it had before, so that it inherits that node's state. The editor keeps its first id here. */
  renamedFrom?: string;
  type: NodeType;
  label?: string;
  position?: Point;
  /** The options as the user wrote them. `nodeDefinitions[type].options` says which there are. */
  config: JsonObject;
}

export interface TopologyEdge {
  from: string;
  fromPort?: string;
  to: string;
  toPort?: string;
}

export const dropReasons = ["unreadable", "bad-time", "future", "no-key", "late", "failed"] as const;
export type DropReason = (typeof dropReasons)[number];

/** Names an edge by its two ends, so that edits elsewhere don't rename it. */
export function edgeId(edge: TopologyEdge): string {
  return `${edge.from}:${edge.fromPort ?? defaultOutput}->${edge.to}:${edge.toPort ?? defaultInput}`;
}

/** Leaves default ports out, so that an exported edge is as short as one written by hand. */
export function plainEdge({ from, fromPort, to, toPort }: TopologyEdge): TopologyEdge {
  return {
    from,
    ...(fromPort && fromPort !== defaultOutput && { fromPort }),
    to,
    ...(toPort && toPort !== defaultInput && { toPort }),
  };
}

/** For `--from` and `--to`: either takes the place of the topology's whole range. */
export function withRange(topology: Topology, { from, to }: WrittenRange): Topology {
  if (from === undefined && to === undefined) return topology;
  return { ...topology, range: { ...(from !== undefined && { from }), ...(to !== undefined && { to }) } };
}

export function emptyTopology(name: string): Topology {
  return { format: currentFormat, name, nodes: [], edges: [] };
}
