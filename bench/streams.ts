// The two Kafka Streams contenders, which share their settings.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { javaProgram } from "../apps/runner/src/broker/java.ts";
import { toProperties } from "../apps/runner/src/broker/settings.ts";
import type { Running, Trial } from "./contender.ts";
import type { JobName } from "./jobs.ts";
import { cpuSecondsOf, start } from "./processes.ts";

/** The collector that spends the least CPU, and a heap in which it seldom runs. */
const jvmFlags = ["-XX:+UseSerialGC", "-Xms3g", "-Xmx3g", "-Xmn2g"];

/**
 * The in-memory stores keep a map per millisecond, and a session or a join scans thousands of those for each
 * record. RocksDB is many times faster there, so those two jobs get it.
 */
function storesFor(job: JobName): string {
  const kind = job === "session" || job === "join" ? "RocksDB" : "InMemory";
  return `org.apache.kafka.streams.state.BuiltInDslStoreSuppliers$${kind}DslStoreSuppliers`;
}

async function writeSettings({ cluster, job, name, folder }: Trial): Promise<string> {
  const path = join(folder, "streams.properties");
  const settings = {
    "application.id": name,
    "bootstrap.servers": cluster.address,
    "state.dir": join(folder, "state"),
    "processing.guarantee": "exactly_once_v2",
    "commit.interval.ms": 1000,
    "producer.transaction.timeout.ms": 60_000,
    "num.stream.threads": 1,
    "dsl.store.suppliers.class": storesFor(job),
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
