// Topic to topic, exactly-once, with every contender on the same broker and records.
import { againstAim, inRounds, median, printTable, rounded, warmUpShare, withSpread } from "../figures.ts";
import type { Settings } from "../settings.ts";
import { type Cluster, startCluster } from "./cluster.ts";
import { casement } from "./deployment.ts";
import { designs } from "./designs.ts";
import { aims, type JobName, jobNames } from "./jobs.ts";
import { measureLatencyMs } from "./latency.ts";
import { kafkaStreams } from "./streams.ts";
import { assertSameOutput, measureThroughput, type Throughput, TooSlow } from "./throughput.ts";
import { withTrial } from "./trials.ts";

const method = `Both read the same four partitions on one broker, are exactly-once and commit every second. Their outputs must be equal.
A rate is the records per CPU second of the contender's processes, over at least ten commits after the first ${warmUpShare * 100}% of the input.
Durability differs: Kafka Streams sends its state to the broker as changelogs, and Casement syncs its state to its own disk.`;

type Rows = (cluster: Cluster, job: JobName) => Promise<string[][]>;

async function tabulate(settings: Settings, records: number, header: string[], rowsOf: Rows): Promise<void> {
  const cluster = await startCluster(settings.folder, records);
  try {
    const rows: string[][] = [];
    for (const job of jobNames.filter(settings.isChosen)) rows.push(...(await rowsOf(cluster, job)));
    printTable(["job", ...header], rows);
  } finally {
    await cluster.stop();
  }
}

export async function benchTopics(settings: Settings): Promise<void> {
  console.log(method);
  const rates = ["Kafka Streams", "Casement", "ratio", "an open inspector costs"];
  const costs = ["broker's CPU s for a million, Kafka Streams / Casement", "peak MB, likewise"];
  await tabulate(settings, settings.records, [...rates, ...costs], async (cluster, job) => {
    const contenders = {
      peer: kafkaStreams(designs[job][0]),
      ours: casement({ inspected: false }),
      inspected: casement({ inspected: true }),
    };
    const runs = await inRounds(settings.runs, ["peer", "ours", "inspected"], (name) =>
      measureThroughput({ cluster, job, settings }, contenders[name]),
    );
    assertSameOutput(job, Object.values(runs).flat());
    const ratesOf = (name: keyof typeof runs) => runs[name].map((run) => run.recordsPerCpuSecond);
    const ofBoth = (figure: "brokerCpuSeconds" | "peakMb") =>
      [runs.peer, runs.ours].map((own) => rounded(median(own.map((run) => run[figure])))).join(" / ");
    return [
      [
        job,
        withSpread(ratesOf("peer")),
        withSpread(ratesOf("ours")),
        againstAim(median(ratesOf("ours")) / median(ratesOf("peer")), aims[job]),
        `${Math.round(100 * (median(ratesOf("ours")) / median(ratesOf("inspected")) - 1))}%`,
        ofBoth("brokerCpuSeconds"),
        ofBoth("peakMb"),
      ],
    ];
  });
}

export async function benchLatency(settings: Settings): Promise<void> {
  console.log(
    "Milliseconds at the 99th percentile from a record's arrival until its results are committed, at 10,000 records a second:",
  );
  await tabulate(settings, 0, ["Kafka Streams", "Casement"], async (cluster, job) => {
    const row: string[] = [job];
    for (const contender of [kafkaStreams(designs[job][0]), casement({ inspected: false })]) {
      const live = { cluster, job, folder: settings.folder, isLive: true };
      row.push(rounded(await withTrial(live, (trial) => measureLatencyMs(trial, contender))));
    }
    return [row];
  });
}

/** Finds the peer for each job. A design is given up once it has spent twice the CPU time that the best needs, start included. */
export async function benchDesigns(settings: Settings): Promise<void> {
  await tabulate(settings, settings.records, ["design", "records per CPU second"], async (cluster, job) => {
    const runs: Throughput[] = [];
    const rows: string[][] = [];
    for (const design of designs[job]) {
      const best = Math.max(0, ...runs.map((run) => run.recordsPerCpuSecond));
      try {
        const mostCpuSeconds = 15 + (2 * settings.records) / best;
        const run = await measureThroughput({ cluster, job, settings }, kafkaStreams(design), mostCpuSeconds);
        runs.push(run);
        rows.push([job, design, rounded(run.recordsPerCpuSecond)]);
      } catch (error) {
        if (!(error instanceof TooSlow)) throw error;
        console.error(`${job}, ${design}: given up`);
        rows.push([job, design, "given up"]);
      }
    }
    assertSameOutput(job, runs);
    return rows;
  });
}
