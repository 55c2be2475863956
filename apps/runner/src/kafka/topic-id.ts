import type { KafkaClient } from "./client.ts";
import { throwIfFailed } from "./errors.ts";
import { WireReader } from "./wire.ts";

const metadataApi = 3;
/** The first with topic ids, in Kafka 2.8. kafkajs lacks it, and its compact encoding. */
const metadataVersion = 10;
const idBytes = 16;
const noTags = 0;

/** What tells a topic from an earlier one of its name, and from one in another cluster. Null on an old broker. */
export function topicId(client: KafkaClient, topic: string): Promise<string | null> {
  const name = Buffer.from(topic);
  const wanted = [...Buffer.alloc(idBytes), ...compactLength(name.length), ...name, noTags];
  const flags = [0, 0, 0]; // Create no topic, and list no rights on the cluster or the topic.
  const body = Buffer.from([noTags, ...compactLength(1), ...wanted, ...flags, noTags]);

  return client.retrying(async () => {
    const session = await client.anySession();
    if (!session.offers(metadataApi, metadataVersion)) return null;
    const reader = new WireReader(await session.exchange(metadataApi, metadataVersion, [body]));
    const skipText = () => reader.fixed(Math.max(0, reader.unsignedVarint() - 1));
    const skipTags = () => {
      for (let left = reader.unsignedVarint(); left > 0; left--) {
        reader.unsignedVarint();
        reader.fixed(reader.unsignedVarint());
      }
    };
    skipTags();
    session.throttle(reader.int32());
    for (let brokers = reader.unsignedVarint() - 1; brokers > 0; brokers--) {
      reader.int32(); // Its id, host, port and rack.
      skipText();
      reader.int32();
      skipText();
      skipTags();
    }
    skipText(); // The cluster's id.
    reader.int32(); // The controller.
    reader.unsignedVarint(); // The number of topics.
    throwIfFailed(reader.int16(), `look up the topic "${topic}"`);
    skipText();
    const id = reader.fixed(idBytes);
    return id.some((byte) => byte !== 0) ? id.toString("base64url") : null;
  });
}

/** One more than the length, as an unsigned varint. Two bytes are enough for any topic's name. */
function compactLength(length: number): number[] {
  const value = length + 1;
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, value >> 7];
}
