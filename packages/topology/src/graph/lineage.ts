import { droppedPort } from "../document/topology.ts";
import type { Expression } from "../expressions/ast.ts";
import type { PlanEdge, PlanNode, SourcePlan } from "../plan.ts";

/** Where the records on an edge come from. */
export interface Lineage {
  /** Every source upstream. */
  sources: Set<SourcePlan>;
  /** The sources that their timestamps come from, which the right side of a table join is not. */
  timedBy: Set<SourcePlan>;
  /** What last set their keys. */
  keyedBy: Set<KeyOrigin>;
  /** The nearest windows and stream joins, which give results later than their timestamps. */
  heldBy: Set<PlanNode>;
}

export interface KeyOrigin {
  node: PlanNode;
  /** Null for a connector's own key, and for whatever a script gives. */
  key: Expression | null;
}

/** The lineage of a node's input, or of one of its input ports. */
export type LineageOf = (node: PlanNode, port?: string) => Lineage;

/** `nodes` are upstream first. */
export function traceLineage(nodes: readonly PlanNode[]): LineageOf {
  const given = new Map<string, { results: Lineage; drops: Lineage }>();
  const along = ({ from, fromPort }: PlanEdge) =>
    given.get(from)?.[fromPort === droppedPort ? "drops" : "results"];
  const lineageOf: LineageOf = (node, port) =>
    merge(
      node.inputs.flatMap((edge) => (port === undefined || edge.toPort === port ? (along(edge) ?? []) : [])),
    );
  for (const node of nodes) {
    const results = resultsOf(node, lineageOf);
    given.set(node.id, { results, drops: node.type === "source" ? results : lineageOf(node) });
  }
  return lineageOf;
}

function merge(all: Lineage[]): Lineage {
  if (all.length === 1 && all[0]) return all[0];
  const union = <Item>(pick: (lineage: Lineage) => Set<Item>) =>
    new Set(all.flatMap((one) => [...pick(one)]));
  return {
    sources: union((one) => one.sources),
    timedBy: union((one) => one.timedBy),
    keyedBy: union((one) => one.keyedBy),
    heldBy: union((one) => one.heldBy),
  };
}

function resultsOf(node: PlanNode, lineageOf: LineageOf): Lineage {
  const rekeyed = (input: Lineage, key: Expression | null) =>
    key === null ? input : { ...input, keyedBy: new Set([{ node, key }]) };
  switch (node.type) {
    case "source": {
      const sources = new Set([node]);
      return { sources, timedBy: sources, keyedBy: new Set([{ node, key: node.key }]), heldBy: new Set() };
    }
    case "map":
      return rekeyed(lineageOf(node), node.key);
    case "script":
      return { ...lineageOf(node), keyedBy: new Set([{ node, key: null }]) };
    case "window":
      return { ...rekeyed(lineageOf(node), node.groupBy), heldBy: new Set([node]) };
    case "join": {
      const left = rekeyed(lineageOf(node, "left"), node.leftKey);
      const both = merge([left, rekeyed(lineageOf(node, "right"), node.rightKey)]);
      return node.with === "table"
        ? { ...left, sources: both.sources }
        : { ...both, heldBy: new Set([node]) };
    }
    default:
      return lineageOf(node);
  }
}

/** An input of a node that groups by key. `key` replaces the records' own, and `field` is its option. */
export interface KeyedInput {
  port?: string;
  field: string;
  key: Expression | null;
}

export function keyedInputs(node: PlanNode): KeyedInput[] {
  if (node.type === "window") return [{ field: "groupBy", key: node.groupBy }];
  if (node.type !== "join") return [];
  return [
    { port: "left", field: "leftKey", key: node.leftKey },
    { port: "right", field: "rightKey", key: node.rightKey },
  ];
}

/** Whether a node goes by a clock of event time, and so has a grace. */
export function hasClock(node: PlanNode): node is Extract<PlanNode, { graceMs: number }> {
  return node.type === "window" || (node.type === "join" && node.with === "stream");
}
