import type { Plan, PlanNode, SourcePlan } from "../plan.ts";
import { keyedInputs } from "./lineage.ts";

/** When Kafka Streams must send a node's input through a topic, to bring each key's records to one task. */
export type Repartition =
  | { when: "always" }
  /** Only if these sources' topics differ in their number of partitions. */
  | { when: "unaligned"; sources: string[] };

/** What has placed a stream's records on their tasks: sources' topics, or repartitions. Null after a new key. */
type Placers = Set<PlanNode> | null;

/** By the id of each window and join that needs one. */
export function repartitionsOf(plan: Plan): Map<string, Repartition> {
  const repartitions = new Map<string, Repartition>();
  const placers = new Map<string, Placers>();
  for (const node of plan.nodes) {
    const inputs = node.inputs.map(({ from }) => placers.get(from) ?? null);
    const keyed = keyedInputs(node);
    const rekeys = ("key" in node && node.key !== null) || keyed.some(({ key }) => key !== null);
    let placed: Placers = null;
    if (!rekeys && !inputs.includes(null)) {
      placed = new Set(node.type === "source" ? [node] : inputs.flatMap((each) => [...(each ?? [])]));
    }
    if (keyed.length > 0 && (placed === null || placed.size > 1)) {
      const all = [...(placed ?? [])];
      const sources = all.filter((each) => each.type === "source");
      const alike = sources.length === all.length && new Set(sources.map(keyFormatOf)).size === 1;
      const ids = sources.map(({ id }) => id).sort();
      repartitions.set(node.id, alike ? { when: "unaligned", sources: ids } : { when: "always" });
      placed = new Set([node]);
    }
    placers.set(node.id, placed);
  }
  return repartitions;
}

/** Producers partition by a key's bytes, so 7 as text and as a long go different ways. */
function keyFormatOf({ connector }: SourcePlan): string {
  return connector.kind === "kafka" ? connector.keyFormat : "text";
}
