import type { Connector } from "../types.ts";
import { translated } from "./cluster.ts";
import { openKafkaSink } from "./sink/sink.ts";
import { sampleTopic } from "./source/sample.ts";
import { openKafkaSource } from "./source/source.ts";

export const kafkaConnector: Connector = {
  openSource: ({ connector }, context) => translated(() => openKafkaSource(asKafka(connector), context)),
  sample: ({ connector }, context, limit) =>
    translated(() => sampleTopic(asKafka(connector), context, limit)),
  openSink: ({ connector }, context) => translated(() => openKafkaSink(asKafka(connector), context)),
};

function asKafka<Plan extends { kind: string }>(plan: Plan): Extract<Plan, { kind: "kafka" }> {
  if (plan.kind !== "kafka") throw new Error(`The Kafka connector was given a ${plan.kind} node.`);
  return plan as Extract<Plan, { kind: "kafka" }>;
}
