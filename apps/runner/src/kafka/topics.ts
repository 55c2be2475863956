import type { KafkaClient, TopicInfo } from "./client.ts";
import { ErrorCode, hasCode, KafkaError, throwIfFailed } from "./errors.ts";
import { listOffsets } from "./offsets.ts";
import { request } from "./requests.ts";

export interface NewTopic {
  name: string;
  /** Without these two, the broker's defaults apply. */
  partitions?: number | null;
  replicationFactor?: number | null;
  configs?: Record<string, string>;
}

export function isTopicName(name: string): boolean {
  return /^[a-zA-Z0-9._-]{1,249}$/.test(name) && name !== "." && name !== "..";
}

/** Creates the topic unless it exists, and waits until its leaders serve it. */
export async function createTopic(client: KafkaClient, topic: NewTopic): Promise<TopicInfo> {
  const definition = {
    topic: topic.name,
    numPartitions: topic.partitions ?? -1,
    replicationFactor: topic.replicationFactor ?? -1,
    configEntries: Object.entries(topic.configs ?? {}).map(([name, value]) => ({ name, value })),
  };
  await client.retrying(async () => {
    const args = { topics: [definition], timeout: 20_000 };
    const answer = await request(await client.controller(), "CreateTopics", args);
    for (const { errorCode, errorMessage } of answer.topicErrors) {
      if (errorCode === ErrorCode.topicExists) continue;
      throwIfFailed(errorCode, `create the topic "${topic.name}"`, errorMessage);
    }
  });
  const info = await client.retrying(() => client.topic(topic.name));
  // A partition refuses a producer's first batch until its leader has opened the log.
  await listOffsets(client, topic.name, [...info.leaders.keys()], "end");
  return info;
}

/** The topic, or an error that names those with a similar name. */
export async function requireTopic(client: KafkaClient, name: string, remedy: string): Promise<TopicInfo> {
  const info = await client.retrying(() => client.findTopic(name));
  if (info) return info;
  const similar = (await client.listTopics()).filter((topic) => resembles(topic.name, name)).slice(0, 3);
  const guess =
    similar.length > 0 ? `Did you mean ${similar.map((topic) => `"${topic.name}"`).join(" or ")}? ` : "";
  throw new KafkaError("topic", `Kafka has no topic "${name}". ${guess}${remedy}`);
}

/** Whether two names differ, letter case aside, in one stretch of at most two characters. */
function resembles(one: string, other: string): boolean {
  const [a, b] = [one.toLowerCase(), other.toLowerCase()];
  const shorter = Math.min(a.length, b.length);
  let head = 0;
  while (head < shorter && a[head] === b[head]) head++;
  let tail = 0;
  while (head + tail < shorter && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  return Math.max(a.length, b.length) - head - tail <= 2;
}

/** A topic's settings by name. Empty for a user who may use the topic but not see them. */
export function topicConfigs(client: KafkaClient, topic: string): Promise<Map<string, string>> {
  return describeConfigs(client, { type: 2, name: topic });
}

/** The settings of a broker, which are the defaults for a new topic. */
export function brokerConfigs(client: KafkaClient): Promise<Map<string, string>> {
  const brokerId = client.brokerIds[0] ?? -1;
  return describeConfigs(client, { type: 4, name: String(brokerId) }, brokerId);
}

async function describeConfigs(
  client: KafkaClient,
  resource: { type: number; name: string },
  brokerId?: number,
): Promise<Map<string, string>> {
  try {
    return await client.retrying(async () => {
      const session = await (brokerId === undefined ? client.anySession() : client.sessionWith(brokerId));
      const { resources } = await request(session, "DescribeConfigs", { resources: [resource] });
      const configs = new Map<string, string>();
      for (const { errorCode, errorMessage, configEntries } of resources) {
        throwIfFailed(errorCode, `read the settings of "${resource.name}"`, errorMessage);
        for (const { configName, configValue } of configEntries) {
          if (configValue !== null) configs.set(configName, configValue);
        }
      }
      return configs;
    });
  } catch (error) {
    if (hasCode(error, ErrorCode.topicAuthorization, ErrorCode.clusterAuthorization)) return new Map();
    throw error;
  }
}
