import type { KafkaSourcePlan } from "@casement/topology";
import { CasementError } from "../../../platform/errors.ts";
import type { Resources } from "../../api/context.ts";
import type { PartitionProgress, SourceDefinition } from "../../api/source-definition.ts";
import { DEFAULT_CONNECTION, findKafkaConnection } from "../connection.ts";

const cluster = () => import("../cluster.ts");
const queries = () => import("../queries.ts");
const checks = () => import("../deploy-checks.ts");

export const kafkaSource: SourceDefinition<KafkaSourcePlan> = {
  traits: ({ connector: { topic, from }, range }) => ({
    file: null,
    takesPosts: false,
    unbounded: { remedy: "To read the topic, deploy or export." },
    replaySpeed: null,
    rereads: from === "latest" && !range ? null : { option: "topic", description: `the topic "${topic}"` },
    whyTransient: "its input is a topic, whose records may have gone",
    canFallBehind: true,
    isKeptForReruns: false,
    // A broker may only be away.
    sampleFault: { field: "topic", severity: "warning" },
  }),

  async open(node, context) {
    const { openKafkaSource } = await import("./source.ts");
    return (await cluster()).translated(() => openKafkaSource(node, context));
  },

  async sample({ connector }, resources, limit) {
    const { sampleTopic } = await import("./sample.ts");
    return (await cluster()).translated(() => sampleTopic(connector, resources, limit));
  },
  sampleScope: ({ connection, topic }) => `${connection ?? DEFAULT_CONNECTION}\n${topic}`,

  async backlog(node, resources, lanes) {
    const connector = (await import("./seek.ts")).startingInRange(node);
    const connection = findKafkaConnection(resources, connector.connection);
    const waiting = await (await queries()).measureKafkaBacklog(
      connection,
      connector,
      positionsOf(lanes ?? []),
    );
    return { ...waiting, unit: "records" };
  },

  async measureLanes({ connector }, resources, lanes) {
    if (lanes.length === 0) return [];
    const connection = findKafkaConnection(resources, connector.connection);
    const ends = await (await queries()).findKafkaEnds(connection, connector, positionsOf(lanes));
    return ends.map(({ partition, offset, end }) => ({ partition, unit: "records", at: offset, end }));
  },

  claim: null,

  review: {
    async check({ connector }, context) {
      if (context.isUnchanged) return;
      await (await checks()).checkSourceTopic(findKafkaConnection(context, connector.connection), connector);
    },

    hasInputChanged: async () => false,

    async whyNotRereadable({ connector }, resources) {
      const topic = `the topic "${connector.topic}"`;
      if (connector.from === "latest") return `${topic} is read from its end`;
      const { starts, compacted } = await readRetained(connector, resources);
      if (compacted) return `${topic} is compacted, and may not have all its records`;
      return [...starts.values()].some((start) => start > 0)
        ? `${topic} no longer has its first records`
        : null;
    },

    lossOnReset: ({ connector }) =>
      connector.from === "latest"
        ? "It would start at the end of its topic, and skip what it has not read yet."
        : null,

    async checkSavepoint({ connector }, resources, positions) {
      const { starts } = await readRetained(connector, resources);
      if (positions.some(({ partition, next }) => next < (starts.get(partition ?? 0) ?? 0))) {
        throw new CasementError(`The topic "${connector.topic}" no longer has the records from that time.`);
      }
    },
  },
};

function positionsOf(lanes: readonly PartitionProgress[]): { partition: number; next: number }[] {
  return lanes.flatMap(({ partition, at }) => (partition === null ? [] : [{ partition, next: at }]));
}

async function readRetained(source: KafkaSourcePlan, resources: Resources) {
  return (await checks()).readRetained(findKafkaConnection(resources, source.connection), source);
}
