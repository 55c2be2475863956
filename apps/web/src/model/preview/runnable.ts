import {
  checkTopology,
  edgeId,
  hasEnvelope,
  isError,
  type JsonObject,
  type Plan,
  type Problem,
  type Topology,
  type TopologyNode,
} from "@casement/topology";
import { READING_OPTIONS } from "../samples/fingerprints.ts";

export interface Runnable {
  /** Null when no part of the draft can run. */
  plan: Plan | null;
  /** What the plan was made of. */
  topology: Topology | null;
  /** The nodes as they run, which is what the next call takes as `lastGood`. */
  nodes: Map<string, TopologyNode>;
  /** Nodes that have an error, and run with the last settings that had none. */
  stale: string[];
}

/**
 * As much of a draft as can run. While a box is half typed, its node keeps the last settings that worked, so
 * that the preview doesn't blink at each key. A node that has none is left out, with all that follows it.
 */
export function runnablePart(draft: Topology, lastGood: ReadonlyMap<string, TopologyNode>): Runnable {
  // The preview is always the built-in engine, whatever a deploy would use.
  const { deploy: _, ...undeployed } = draft;
  let topology: Topology = undeployed;
  const stale = new Set<string>();

  while (topology.nodes.length > 0) {
    const { plan, problems } = checkTopology(topology);
    if (plan) {
      const nodes = new Map(topology.nodes.map((node) => [node.id, node]));
      return { plan, topology, nodes, stale: [...stale].filter((id) => nodes.has(id)) };
    }
    const errors = problems.filter(isError);
    const broken = new Set(errors.map(({ node }) => node));
    const before = stale.size;
    const nodes = topology.nodes.map((node) => {
      const good = lastGood.get(node.id);
      if (!broken.has(node.id) || stale.has(node.id) || good?.type !== node.type) return node;
      stale.add(node.id);
      return good;
    });
    const next = stale.size > before ? { ...topology, nodes } : withoutBroken(topology, errors);
    if (!next) break;
    topology = next;
  }
  return { plan: null, topology: null, nodes: new Map(), stale: [] };
}

/** A pinned sample needs no file or topic, so its source runs even if its connector isn't set up. */
export function withPinnedSources(draft: Topology, problems: Problem[], pinned: string[]): Topology {
  const unconnected = new Set(
    problems
      .filter((each) => isError(each) && !READING_OPTIONS.includes(each.field ?? ""))
      .map(({ node }) => node),
  );
  const nodes = draft.nodes.map((node) => {
    if (node.type !== "source" || !pinned.includes(node.id) || !unconnected.has(node.id)) return node;
    const reading = Object.entries(node.config).filter(([name]) => READING_OPTIONS.includes(name));
    // Of all connectors, http has no options. But it takes no envelope.
    const standIn: JsonObject = hasEnvelope(node.config)
      ? { connector: "kafka", topic: "pinned", envelope: "debezium" }
      : { connector: "http" };
    return { ...node, config: { ...standIn, ...Object.fromEntries(reading) } };
  });
  return { ...draft, nodes };
}

/** Null when the errors name nothing that could be taken out. */
function withoutBroken(topology: Topology, errors: Problem[]): Topology | null {
  const brokenEdges = new Set(errors.map(({ edge }) => edge));
  const gone = new Set(errors.flatMap(({ node, edge }) => (edge === undefined && node ? [node] : [])));
  for (const id of gone) {
    for (const edge of topology.edges) if (edge.from === id) gone.add(edge.to);
  }
  // A source may be at fault only for what follows it, as one with no time is for a window. It gets a try alone.
  for (const { id, type } of topology.nodes) {
    if (type === "source" && topology.edges.some(({ from }) => from === id)) gone.delete(id);
  }
  const nodes = topology.nodes.filter(({ id }) => !gone.has(id));
  const edges = topology.edges.filter(
    (edge) => !gone.has(edge.from) && !gone.has(edge.to) && !brokenEdges.has(edgeId(edge)),
  );
  const smaller = nodes.length + edges.length < topology.nodes.length + topology.edges.length;
  return smaller ? { ...topology, nodes, edges } : null;
}
