import { hasClock, keyedInputs, type LineageOf } from "../graph/lineage.ts";
import type { Plan, PlanNode } from "../plan.ts";
import { quote } from "../suggest.ts";
import { describeDuration } from "../time/duration.ts";
import { type Problem, type Report, reportTo } from "./problem.ts";

/** Below this, a grace is unlikely to cover the disorder that a repartition adds while catching up. */
const shortGraceMs = 60_000;

/** Reports what the Kafka Streams engine can't do, or does less well. */
export function checkKafkaStreams(
  plan: Plan,
  lineageOf: LineageOf,
  purpose: "deploy" | "run",
  problems: Problem[],
): void {
  let cluster: string | undefined;
  for (const node of plan.nodes) {
    const report = reportTo(problems, node.id);
    const refuse = (field: string | undefined, what: string, remedy: string) =>
      report({
        code: "engine-unsupported",
        field,
        message: `The Kafka Streams engine can't ${what}.`,
        remedy: `${remedy}, or use the built-in engine.`,
      });
    if (node.type === "script") refuse(undefined, "run a script", "Use other nodes");
    if (purpose === "deploy") checkRepartition(node, lineageOf, report);
    if (node.type !== "source" && node.type !== "sink") continue;
    const { connector } = node;
    if (connector.kind !== "kafka") {
      const local = purpose === "run" && connector.kind !== "http";
      if (!local) refuse("connector", `use the ${connector.kind} connector`, "Use a Kafka topic");
      continue;
    }
    cluster ??= connector.connection;
    if (connector.connection !== cluster)
      refuse("connection", "use a second cluster", `Use ${quote(cluster)}`);
    if (connector.format === "protobuf") refuse("format", "use Protobuf", "Use JSON, text or Avro");
    if (node.type === "source" && connector.partitions !== null) {
      refuse("partitions", "read only some partitions, as it shares them out itself", "Remove partitions");
    }
  }
}

function checkRepartition(node: PlanNode, lineageOf: LineageOf, report: Report): void {
  if (!hasClock(node) || node.graceMs >= shortGraceMs) return;
  const rekeyed = keyedInputs(node).some(
    ({ port, key }) =>
      key !== null || [...lineageOf(node, port).keyedBy].some((origin) => origin.key !== null),
  );
  if (!rekeyed) return;
  report({
    severity: "warning",
    code: "repartition-before-grace",
    field: "grace",
    message:
      "The key changes in front of this node, so Kafka Streams repartitions its input. While catching up, " +
      `partitions then mix out of order, and a grace of ${describeDuration(node.graceMs)} will drop records as late.`,
    remedy: "Lengthen the grace, or key the topic by this key in the first place.",
  });
}
