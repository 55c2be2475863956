// The two Kafka Streams contenders, which share their settings.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { javaProgram } from "../apps/runner/src/broker/java.ts";
import { toProperties } from "../apps/runner/src/broker/settings.ts";
import type { Running, Trial } from "./contender.ts";
import { cpuSecondsOf, start } from "./processes.ts";

/** The collector that spends the least CPU, and a heap in which it seldom runs. */
const jvmFlags = ["-XX:+UseSerialGC", "-Xms3g", "-Xmx3g", "-Xmn2g"];

async function writeSettings({ cluster, name, folder }: Trial): Promise<string> {
  const path = join(folder, "streams.properties");
  const settings = {
    "application.id": name,
    "bootstrap.servers": cluster.address,
    "state.dir": join(folder, "state"),
    "processing.guarantee": "exactly_once_v2",
    "commit.interval.ms": 1000,
    "producer.transaction.timeout.ms": 60_000,
    "num.stream.threads": 1,
    "dsl.store.suppliers.class":
      "org.apache.kafka.streams.state.BuiltInDslStoreSuppliers$InMemoryDslStoreSuppliers",
    "statestore.cache.max.bytes": 256 * 2 ** 20,
    "consumer.max.poll.records": 10_000,
    "producer.batch.size": 262_144,
    "producer.linger.ms": 100,
    "producer.compression.type": "none",
  };
  await writeFile(path, toProperties(settings));
  return path;
}

function startJava(args: string[], cwd: string): Running {
  const java = start(javaProgram(), [...jvmFlags, ...args], { cwd });
  return { cpuSeconds: () => cpuSecondsOf(java.pid), assertHealthy: java.assertRunning, stop: java.stop };
}

export async function startPlain(trial: Trial): Promise<Running> {
  const args = [...trial.cluster.javaArgs, "PlainStreams", trial.job, trial.name, await writeSettings(trial)];
  return startJava(args, trial.folder);
}

export async function startGenerated(trial: Trial): Promise<Running> {
  throw new Error(trial.name);
}
