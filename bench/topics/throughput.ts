// How much CPU and memory a contender needs to work off the loaded topics.
import { setTimeout as sleep } from "node:timers/promises";
import { sum } from "../../apps/runner/src/platform/counts.ts";
import { announcementsFor, busyMarket, closingRecords } from "../auctions.ts";
import { jvmWarmUpCpuSeconds, rounded, tooShort, warmUpShare } from "../figures.ts";
import { cpuSecondsOf, peakMbOf } from "../processes.ts";
import type { Settings } from "../settings.ts";
import type { Cluster, Digest } from "./cluster.ts";
import type { Contender, Trial } from "./contender.ts";
import { givesTable, inputTopicsOf, type JobName, outputTopicsOf } from "./jobs.ts";
import { followCommits, withTrial } from "./trials.ts";

const fewestCommits = 10;
const stallMs = 300_000;

/** From the first commit after the warm-up to the commit of the last record. */
interface Span {
  records: number;
  commits: number;
  cpuSeconds: number;
  brokerCpuSeconds: number;
  peakMb: number;
}

export interface Throughput {
  recordsPerCpuSecond: number;
  /** For a million records of input. */
  brokerCpuSeconds: number;
  peakMb: number;
  digest: Digest;
}

export class TooSlow extends Error {}

async function pass(trial: Trial, contender: Contender, bids: number, mostCpuSeconds: number): Promise<Span> {
  const hasAuctions = inputTopicsOf(trial.job, "").includes("auctions");
  const total =
    bids + closingRecords + (hasAuctions ? announcementsFor(bids, busyMarket) + closingRecords : 0);
  const committed = await followCommits(trial);
  const running = await contender.start(trial);
  try {
    let last = { records: 0, commits: 0, cpuSeconds: 0, brokerCpuSeconds: 0, at: Date.now() };
    let warm = last;
    while (last.records < total) {
      await sleep(50);
      running.assertHealthy();
      const records = sum([...(await committed()).values()]);
      if (records > last.records) {
        const cpuSeconds = sum(running.pids().map(cpuSecondsOf));
        const brokerCpuSeconds = cpuSecondsOf(trial.cluster.brokerPid);
        last = { records, commits: last.commits + 1, cpuSeconds, brokerCpuSeconds, at: Date.now() };
      }
      const isCold =
        warm.records < total * warmUpShare || (contender.isJvm && warm.cpuSeconds < jvmWarmUpCpuSeconds);
      if (isCold) warm = last;
      if (last.cpuSeconds > mostCpuSeconds) throw new TooSlow();
      if (Date.now() - last.at > stallMs)
        throw new Error(`${contender.name} stalled at ${records} of ${total}.`);
    }
    // The last commit may wait for its time with nothing left to do, so it alone says little.
    if (last.commits - warm.commits < 2) throw tooShort(`${contender.name} was done as soon as it was warm`);
    return {
      records: total - warm.records,
      commits: last.commits - warm.commits,
      cpuSeconds: last.cpuSeconds - warm.cpuSeconds,
      brokerCpuSeconds: last.brokerCpuSeconds - warm.brokerCpuSeconds,
      peakMb: sum(running.pids().map(peakMbOf)),
    };
  } finally {
    await running.stop();
  }
}

/** One run. A contender that is through the input in a few commits goes through it again, until there are enough. */
export async function measureThroughput(
  { cluster, job, settings }: { cluster: Cluster; job: JobName; settings: Settings },
  contender: Contender,
  mostCpuSeconds = Number.POSITIVE_INFINITY,
): Promise<Throughput> {
  const spans: Span[] = [];
  const total = (figure: keyof Span) => sum(spans.map((span) => span[figure]));
  for (;;) {
    const digest = await withTrial(
      { cluster, job, folder: settings.folder, isLive: false },
      async (trial) => {
        spans.push(await pass(trial, contender, settings.records, mostCpuSeconds));
        if (total("commits") < fewestCommits) return null;
        return cluster.digest(outputTopicsOf(job, trial.name), givesTable(job) ? "rows" : "records");
      },
    );
    if (digest === null) continue;
    const recordsPerCpuSecond = total("records") / total("cpuSeconds");
    console.error(
      `${job}, ${contender.name}: ${rounded(recordsPerCpuSecond)} a CPU second, ${digest.count} results`,
    );
    return {
      recordsPerCpuSecond,
      brokerCpuSeconds: (1e6 * total("brokerCpuSeconds")) / total("records"),
      peakMb: Math.max(...spans.map((span) => span.peakMb)),
      digest,
    };
  }
}

export function assertSameOutput(job: JobName, runs: Throughput[]): void {
  if (runs.some(({ digest }) => digest.count === 0 || digest.hash !== runs[0]?.digest.hash)) {
    throw new Error(`The outputs of ${job} differ.`);
  }
}
