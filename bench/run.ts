// Times a whole Node process, its start included, with its output thrown away.
import { spawnSync } from "node:child_process";
import { openSync } from "node:fs";
import { devNull } from "node:os";

export interface Usage {
  cpuSeconds: number;
  wallSeconds: number;
  peakMb: number;
  results: number;
}

const nowhere = openSync(devNull, "w");

export function measure(args: string[], records: number): Usage {
  const startedAt = performance.now();
  const hook = new URL("report-usage.js", import.meta.url).href;
  const { status, stderr } = spawnSync(process.execPath, ["--import", hook, ...args], {
    stdio: ["ignore", nowhere, "pipe"],
    encoding: "utf8",
  });
  const counts = /read (\d+), written (\d+), dropped 0/.exec(stderr);
  if (status !== 0 || Number(counts?.[1]) !== records) throw new Error(`A run failed:\n${stderr}`);
  const usage: NodeJS.ResourceUsage = JSON.parse(/^usage (.*)$/m.exec(stderr)?.[1] ?? "");
  return {
    cpuSeconds: (usage.userCPUTime + usage.systemCPUTime) / 1e6,
    wallSeconds: (performance.now() - startedAt) / 1000,
    peakMb: usage.maxRSS / 1024,
    results: Number(counts?.[2]),
  };
}
