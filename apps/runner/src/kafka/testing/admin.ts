import kafkajs, { type Admin } from "kafkajs";

/** Stock kafkajs does what only tests need, such as deleting records or adding partitions. */
export async function withAdmin<T>(broker: string, work: (admin: Admin) => Promise<T>): Promise<T> {
  const admin = new kafkajs.Kafka({ brokers: [broker], logLevel: kafkajs.logLevel.NOTHING }).admin();
  await admin.connect();
  try {
    return await work(admin);
  } finally {
    await admin.disconnect();
  }
}

/** The offsets that a lag monitor would see, in order of partition. */
export async function groupOffsets(broker: string, groupId: string, topic: string): Promise<number[]> {
  const [found] = await withAdmin(broker, (admin) => admin.fetchOffsets({ groupId, topics: [topic] }));
  return (found?.partitions ?? []).sort((a, b) => a.partition - b.partition).map(({ offset }) => Number(offset));
}
