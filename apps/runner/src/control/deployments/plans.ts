import { createHash } from "node:crypto";
import {
  type CheckResult,
  canonicalJson,
  checkTopology,
  defaultDeploySettings,
  formatProblem,
  isError,
  nodesOfType,
  type Plan,
  resolveTopology,
  stringifyJson,
  type Topology,
} from "@casement/topology";
import { LRUCache } from "lru-cache";
import { outputOf } from "../../connectors/registry.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Job, Workers } from "../../platform/workers.ts";

type Checked = Omit<CheckResult, "topology">;

/** A document of this size is validated in a few milliseconds. */
const SMALL_DOCUMENT_BYTES = 16 * 1024;
/** By the hash of a document, and charged with its length. A plan is some ten times as large. */
const byContent = new LRUCache<string, Checked>({ max: 200, maxSize: 10_000_000 });
/** A running version keeps its result for as long as it runs. */
const byObject = new WeakMap<Topology, Checked>();

export const validation: Job<Topology, Checked> = {
  name: "Validating the topology",
  remedy: "Split it into several.",
  run: validate,
};

function validate(topology: Topology): Checked {
  const { plan, problems } = checkTopology(topology);
  return { plan, problems };
}

function contentOf(topology: Topology): { hash: string; size: number } {
  const text = stringifyJson(topology);
  return { hash: createHash("sha256").update(text).digest("base64"), size: text.length };
}

/** `checkTopology`, once for each document. A deploy asks many times, so change neither the topology nor the result. */
export function checked(topology: Topology): Checked {
  const known = byObject.get(topology);
  if (known) return known;
  const { hash, size } = contentOf(topology);
  const result = byContent.get(hash) ?? validate(topology);
  byContent.set(hash, result, { size });
  byObject.set(topology, result);
  return result;
}

/** Has a worker validate a large topology, so that `checked` finds the result. */
export async function checkAhead(workers: Workers, topology: Topology): Promise<void> {
  if (byObject.has(topology)) return;
  const { hash, size } = contentOf(topology);
  if (size <= SMALL_DOCUMENT_BYTES || byContent.has(hash)) return;
  const result = await workers.run(validation, topology);
  byContent.set(hash, result, { size });
  byObject.set(topology, result);
}

/** The plan of a topology that must have no errors. */
export function planOf(topology: Topology): Plan {
  const { plan, problems } = checked(topology);
  if (plan === null) throw new Refusal("BAD_REQUEST", problems.filter(isError).map(formatProblem).join("\n"));
  return plan;
}

/** Equal for two topologies that differ only in names, labels and layout. */
export function behaviourOf({ nodes, edges, parameters, range, deploy }: Topology): string {
  return canonicalJson({
    range,
    parameters: parameters ?? null,
    nodes: nodes.map(({ id, type, config }) => ({ id, type, config })),
    edges,
    deploy: { ...defaultDeploySettings, ...deploy },
  });
}

/** Equal for two topologies that would send the same records to the same places, however fast and under whatever ids. */
export function resultsOf(topology: Topology): string {
  const { nodes, edges } = resolveTopology(topology);
  const outside = new Map(outsideSinksOf(planOf(topology)).map(({ node, key }) => [node, key]));
  const indexOf = new Map(nodes.map(({ id }, index) => [id, index]));
  return canonicalJson({
    range: topology.range,
    nodes: nodes.map(
      ({ id, type, config }) => outside.get(id) ?? { type, ...config, speed: null, tiles: null },
    ),
    edges: edges.map((edge) => ({ ...edge, from: indexOf.get(edge.from), to: indexOf.get(edge.to) })),
  });
}

export interface OutsideSink {
  node: string;
  /** In words, such as `the topic "orders" on "default"`. It is safe to show. */
  destination: string;
}

/** A `key` tells destinations apart, and may hold a secret path. */
export function outsideSinksOf(plan: Plan): (OutsideSink & { key: string })[] {
  return nodesOfType(plan, "sink").flatMap((sink) => {
    const output = outputOf(sink);
    return output.to === "external"
      ? [{ node: sink.id, destination: output.description, key: output.key }]
      : [];
  });
}
