// What a history costs a deployment, and how long a trace takes after few and after many records.

import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { TracePage } from "@casement/engine";
import type { DeploymentStatus } from "@casement/runner/api";
import { chain } from "@casement/test-kit";
import { httpClient, RunnerProcess } from "@casement/test-kit/runner";
import { quietMarket, writeBids } from "./auctions.ts";
import { median, printTable, rounded } from "./figures.ts";
import { seriousBids, totals } from "./jobs.ts";
import { cpuSecondsOf } from "./processes.ts";

const SIZES = (process.env.RECORDS ?? "10000000,100000000").split(",").map(Number);
const ROUNDS = Number(process.env.ROUNDS ?? 5);
const TRACES = 7;

const data = mkdtempSync(join(tmpdir(), "casement-bench-"));
const runner = new RunnerProcess(data);
process.on("exit", () => rmSync(data, { recursive: true, force: true, maxRetries: 3 }));
await runner.start();
const api = httpClient(runner.url);

async function get<Reply>(path: string): Promise<Reply> {
  const reply = await fetch(`${runner.url}/api/v1/deployments/${path}`);
  if (!reply.ok) throw new Error(await reply.text());
  return (await reply.json()) as Reply;
}

async function runJob(historyMb: number): Promise<DeploymentStatus & { cpuSeconds: number }> {
  const steps = chain(
    {
      id: "bids",
      type: "source",
      config: { connector: "file", path: "bids.jsonl", key: "auction", time: "time" },
    },
    seriousBids,
    totals({ kind: "tumbling", size: "10s" }),
    { id: "results", type: "sink", config: { connector: "table", keep: 100 } },
  );
  const { id } = await api.topologies.create.mutate({ topology: { ...steps, deploy: { historyMb } } });
  await api.deployments.deploy.mutate({ id, confirmed: true });
  for (;;) {
    const status = await get<DeploymentStatus>(id);
    if (status.problem) throw new Error(status.problem.message);
    if (status.state === "finished") return { ...status, cpuSeconds: cpuSecondsOf(status.pid ?? Number.NaN) };
    await sleep(500);
  }
}

/** Both run at once, so that a slow spell of the machine falls on both. */
async function costOfHistory(): Promise<number[]> {
  const ratios: number[] = [];
  while (ratios.length < ROUNDS) {
    const budgets = ratios.length % 2 === 0 ? [0, 1024] : [1024, 0];
    const jobs = await Promise.all(budgets.map(runJob));
    const secondsWith = (historyMb: number) => jobs[budgets.indexOf(historyMb)]?.cpuSeconds ?? Number.NaN;
    ratios.push(secondsWith(1024) / secondsWith(0));
    for (const { id } of jobs) await api.topologies.delete.mutate({ id });
  }
  return ratios;
}

/** Of windows spread over all that the deployment still shows. The first has to start its process. */
async function traceSeconds(id: string): Promise<number[]> {
  type Timeline = { rows: { key: string; windows: { start: number; count: number }[] }[] };
  const { rows } = await get<Timeline>(`${id}/windows/totals?limit=1000`);
  const all = rows.flatMap(({ key, windows }) => windows.map((window) => ({ key, ...window })));
  all.sort((a, b) => a.start - b.start);
  const seconds: number[] = [];
  for (let at = 0; at < TRACES; at++) {
    const window = all[Math.floor((at * (all.length - 1)) / (TRACES - 1))];
    const startedAt = performance.now();
    const page = await get<TracePage>(
      `${id}/windows/totals/records?key=${window?.key}&start=${window?.start}`,
    );
    seconds.push((performance.now() - startedAt) / 1000);
    if (!page.complete || page.total !== window?.count) throw new Error(`A trace fell short. ${page.reason}`);
  }
  return seconds;
}

const spread = (values: number[], show: (value: number) => string) =>
  `${show(median(values))} (${show(Math.min(...values))} to ${show(Math.max(...values))})`;

try {
  mkdirSync(join(data, "files"), { recursive: true });
  const rows: string[][] = [];
  for (const records of SIZES) {
    await writeBids(join(data, "files", "bids.jsonl"), records, quietMarket);
    if (rows.length === 0 && ROUNDS > 0) {
      const percent = (ratio: number) => `${((ratio - 1) * 100).toFixed(1)}%`;
      rows.push([
        `CPU time that a history adds, over ${rounded(records)} records`,
        spread(await costOfHistory(), percent),
      ]);
    }
    const { id, history } = await runJob(1024);
    const disk = `${rounded((history?.bytes ?? 0) / 2 ** 20)} MB of history`;
    rows.push([
      `a trace after ${rounded(records)} records, with ${disk}, s`,
      spread(await traceSeconds(id), rounded),
    ]);
    await api.topologies.delete.mutate({ id });
  }
  printTable(["work", "median (range)"], rows);
} finally {
  await runner.kill("SIGTERM");
}
