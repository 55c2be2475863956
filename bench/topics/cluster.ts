// The broker that all contenders share, with the input loaded.
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import kafkajs, { type Admin, type Kafka } from "kafkajs";
import { startBroker } from "../../apps/runner/src/platform/broker/broker.ts";
import { kafkaVersion } from "../../apps/runner/src/platform/java/artifacts.ts";
import { busyMarket, writeAnnouncements, writeBids } from "../auctions.ts";
import { compileJava, runJava } from "../java.ts";

const partitions = 4;

export interface Digest {
  count: number;
  hash: string;
}

export interface Cluster {
  address: string;
  brokerPid: number;
  kafka: Kafka;
  admin: Admin;
  /** Arguments for `java` that reach the classes of bench/java. */
  javaArgs: string[];
  createTopics(topics: string[]): Promise<void>;
  /** The count and a hash of what a `read_committed` consumer finds in these topics: all records, or the last of each key. */
  digest(topics: string[], of: "records" | "rows"): Promise<Digest>;
  stop(): Promise<void>;
}

/** The first question about a group starts the coordinator, which no contender should have to wait for. */
async function awaitCoordinator(admin: Admin): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      await admin.fetchOffsets({ groupId: "none" });
      return;
    } catch (error) {
      if (attempt === 100) throw error;
      await sleep(200);
    }
  }
}

export async function startCluster(folder: string, bids: number): Promise<Cluster> {
  const streams = `org.apache.kafka:kafka-streams:${kafkaVersion}`;
  const javaArgs = await compileJava(["PlainStreams", "Topics"], [streams], join(folder, "classes"));
  // The records are dated in the past, and Kafka would expire them.
  const settings = { "log.retention.ms": -1, "log.segment.delete.delay.ms": 0 };
  const broker = await startBroker({ port: 0, dataFolder: join(folder, "kafka"), settings });
  const kafka = new kafkajs.Kafka({ brokers: [broker.address], logLevel: kafkajs.logLevel.NOTHING });
  const admin = kafka.admin();
  await admin.connect();
  await awaitCoordinator(admin);

  const createTopics = async (topics: string[]) => {
    const wanted = topics.map((topic) => ({ topic, numPartitions: partitions }));
    await admin.createTopics({ topics: wanted, waitForLeaders: false });
  };
  for (const [topic, write] of Object.entries({ bids: writeBids, auctions: writeAnnouncements })) {
    const file = join(folder, `${topic}.jsonl`);
    await Promise.all([createTopics([topic]), write(file, bids, busyMarket)]);
    await runJava("java", [...javaArgs, "Topics", "load", broker.address, topic, file]);
    await rm(file);
  }

  return {
    address: broker.address,
    brokerPid: broker.pid,
    kafka,
    admin,
    javaArgs,
    createTopics,
    async digest(topics, of) {
      const output = await runJava("java", [...javaArgs, "Topics", of, broker.address, ...topics]);
      const [, count, hash = ""] = /^digest (\d+) (\w+)/m.exec(output) ?? [];
      return { count: Number(count), hash };
    },
    async stop() {
      await admin.disconnect();
      await broker.stop("SIGKILL");
    },
  };
}
