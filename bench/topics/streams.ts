// The Kafka Streams contenders, which share their settings.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { COMMAND } from "@casement/test-kit/runner";
import { type Settings, toProperties } from "../../apps/runner/src/platform/broker/settings.ts";
import { javaProgram, runMaven, runProgram } from "../../apps/runner/src/platform/java/java.ts";
import { peerJvmFlags } from "../java.ts";
import { start } from "../processes.ts";
import type { Contender, Running, Trial } from "./contender.ts";
import { topologyOf } from "./jobs.ts";

async function writeSettings({ cluster, name, folder }: Trial, own: Settings): Promise<string> {
  const path = join(folder, "streams.properties");
  const settings = {
    "application.id": name,
    "bootstrap.servers": cluster.address,
    "state.dir": join(folder, "state"),
    "processing.guarantee": "exactly_once_v2",
    "commit.interval.ms": 1000,
    "producer.transaction.timeout.ms": 60_000,
    "num.stream.threads": 1,
    "statestore.cache.max.bytes": 256 * 2 ** 20,
    "consumer.max.poll.records": 10_000,
    "consumer.receive.buffer.bytes": 2 ** 20,
    "producer.send.buffer.bytes": 2 ** 20,
    "buffered.records.per.partition": 50_000,
    "producer.batch.size": 262_144,
    "producer.linger.ms": 100,
    "producer.compression.type": "none",
    ...own,
  };
  await writeFile(path, toProperties(settings));
  return path;
}

function startJava(args: string[], cwd: string): Running {
  const java = start(javaProgram(), [...peerJvmFlags, ...args], { cwd });
  return { pids: () => [java.pid], assertHealthy: java.assertRunning, stop: () => java.stop("SIGKILL") };
}

async function startPlain(trial: Trial, design: string): Promise<Running> {
  const stores = `${design.includes("rocksdb") ? "RocksDB" : "InMemory"}DslStoreSuppliers`;
  const settings = await writeSettings(trial, {
    // `onWindowClose` would otherwise look once a second, and the last windows would wait for a further record.
    "__emit.interval.ms.kstreams.windowed.aggregation__": 0,
    "dsl.store.suppliers.class": `org.apache.kafka.streams.state.BuiltInDslStoreSuppliers$${stores}`,
  });
  return startJava(
    [...trial.cluster.javaArgs, "PlainStreams", trial.job, design, trial.input, trial.name, settings],
    trial.folder,
  );
}

/** The project that `casement export` writes, built and started as its README says. */
async function startGenerated(trial: Trial, design: string): Promise<Running> {
  const [topology, project] = [join(trial.folder, "topology.json"), join(trial.folder, "project")];
  await writeFile(topology, JSON.stringify(topologyOf(trial.job, trial.input, trial.name)));
  const steps = [
    () => runProgram(process.execPath, [COMMAND, "export", topology, "--out", project]),
    () => runMaven(["--quiet", "-Dmaven.test.skip", "package"], { cwd: project }),
  ];
  for (const step of steps) {
    const { status, output } = await step();
    if (status !== 0) throw new Error(`The generated application could not be built:\n${output}`);
  }
  const settings = await writeSettings(
    trial,
    design.includes("rocksdb") ? {} : { "pipeline.stores": "memory" },
  );
  return startJava(["-jar", join("target", "pipeline.jar"), settings], project);
}

export function kafkaStreams(design: string): Contender {
  const startDesign = design.startsWith("generated") ? startGenerated : startPlain;
  return { name: `Kafka Streams, ${design}`, isJvm: true, start: (trial) => startDesign(trial, design) };
}
