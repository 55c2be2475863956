// Flink SQL in one process, as java/FlinkSql.java runs it.
import { readdirSync, readFileSync, readlinkSync, statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { javaProgram } from "../../apps/runner/src/platform/java/java.ts";
import { jvmWarmUpCpuSeconds, tooShort, warmUpShare } from "../figures.ts";
import { compileJava, peerJvmFlags, runJava } from "../java.ts";
import { cpuSecondsOf, peakMbOf, start } from "../processes.ts";

export const flinkVersion = "2.3.0";
const modules = [
  "clients",
  "table-api-java-bridge",
  "table-planner-loader",
  "table-runtime",
  "json",
  "connector-files",
];

export interface Rate {
  recordsPerCpuSecond: number;
  peakMb: number;
}

/** Gives the arguments for `java` that start the program. */
export async function buildFlink(folder: string): Promise<string[]> {
  const artifacts = modules.map((name) => `org.apache.flink:flink-${name}:${flinkVersion}`);
  const args = await compileJava(["FlinkSql"], artifacts, folder);
  return [...peerJvmFlags, `-Djava.io.tmpdir=${folder}`, ...args, "FlinkSql"];
}

/** Runs files of SQL, and keeps their results for `finalRowsOf`. */
export async function runOnFlink(flink: string[], files: string[]): Promise<void> {
  await runJava("java", [...flink, "keep", ...files]);
}

/** The rows that a file's query left in the end, with the columns' names first. */
export function finalRowsOf(file: string): string[][] {
  return readFileSync(`${file}.rows`, "utf8")
    .split("\n")
    .slice(0, -1)
    .map((line) => line.split("\t"));
}

/** How many bytes of a file a process has read, if it has the file open. Linux only. */
function positionIn(path: string, pid: number): number | null {
  for (const descriptor of readdirSync(`/proc/${pid}/fd`)) {
    try {
      if (readlinkSync(`/proc/${pid}/fd/${descriptor}`) !== path) continue;
      return Number(/pos:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/fdinfo/${descriptor}`, "latin1"))?.[1]);
    } catch {
      // It was closed while we looked.
    }
  }
  return null;
}

/** The rate from when Flink is warm until its job has ended. Its place in `input` says how far it has come. */
export async function measureFlink(
  flink: string[],
  file: string,
  input: string,
  records: number,
): Promise<Rate> {
  const { child, pid, assertRunning } = start(javaProgram(), [...flink, "discard", file]);
  const { size } = statSync(input);
  let warm: { share: number; cpuSeconds: number } | undefined;
  let [cpuSeconds, peakMb] = [0, 0];
  for (; child.exitCode === null && child.signalCode === null; await sleep(25)) {
    cpuSeconds = cpuSecondsOf(pid);
    peakMb = peakMbOf(pid) || peakMb;
    if (warm || cpuSeconds < jvmWarmUpCpuSeconds) continue;
    const share = (positionIn(input, pid) ?? 0) / size;
    if (share >= warmUpShare) warm = { share, cpuSeconds };
  }
  if (child.exitCode !== 0) assertRunning();
  if (!warm || warm.share > 0.7) throw tooShort("Flink was nearly done by the time that it was warm");
  return { recordsPerCpuSecond: (records * (1 - warm.share)) / (cpuSeconds - warm.cpuSeconds), peakMb };
}
