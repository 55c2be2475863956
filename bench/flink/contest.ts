// `casement run` beside Flink SQL, on the same files.
import { execFileSync } from "node:child_process";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { COMMAND } from "@casement/test-kit/runner";
import type { JsonObject } from "@casement/topology";
import { sum } from "../../apps/runner/src/platform/counts.ts";
import { againstAim, inRounds, median, printTable, rounded, warmUpShare, withSpread } from "../figures.ts";
import { measure } from "../run.ts";
import type { Settings } from "../settings.ts";
import { buildFlink, finalRowsOf, flinkVersion, measureFlink, type Rate, runOnFlink } from "./flink.ts";

export interface Job {
  name: string;
  /** The files that it reads, the largest first. */
  inputs: [string, ...string[]];
  /** A topology, or SQL. Its paths are those of `inputs`. */
  casement: { extension: "json" | "sql"; text: string };
  flink(folder: string): string;
  /** A result of Casement with the columns of Flink's. */
  asRow?(result: { key: string | null; value: JsonObject }): JsonObject;
}

/** Writes the inputs for so many events into a folder, and gives the number of records in each file. */
export type WriteInputs = (folder: string, events: number) => Promise<Record<string, number>>;

export interface Outcome {
  name: string;
  flink: Rate[];
  casement: Rate[];
  ratio: number;
}

/** The outputs are compared on this share of the input, in a run of its own. */
const comparedShare = 0.2;

export const method = `Records per CPU second. Flink ${flinkVersion} has one task, mini-batches, object reuse and its state in the heap, and discards its results.
Its start and the first ${warmUpShare * 100}% of the input are not counted. Casement is timed over its whole process, and writes its results as JSON; of a table, the final rows.
Neither takes checkpoints. Their results must be equal on an input of ${comparedShare * 100}% of the size.`;

async function prepare(jobs: Job[], write: WriteInputs, folder: string, events: number) {
  await mkdir(folder);
  const counts = await write(folder, events);
  return Promise.all(
    jobs.map(async (job) => {
      const [ours, theirs] = [
        join(folder, `${job.name}.${job.casement.extension}`),
        join(folder, `${job.name}.flink.sql`),
      ];
      await Promise.all([writeFile(ours, job.casement.text), writeFile(theirs, job.flink(folder))]);
      const records = sum(job.inputs.map((input) => counts[input] ?? 0));
      return {
        job,
        run: [COMMAND, "run", ours, "--final"],
        theirs,
        records,
        largest: join(folder, job.inputs[0]),
      };
    }),
  );
}

/** Numbers and times are spelt in different ways. */
function plain(cell: string): string {
  if (/^\d{4}-\d\d-\d\dT.*Z$/.test(cell)) return String(Date.parse(cell));
  return /^-?[\d.]+(E-?\d+)?$/.test(cell) ? String(Number(Number(cell).toPrecision(14))) : cell;
}

function assertSameRows(job: Job, run: string[], [columns = [], ...theirs]: string[][]): void {
  const output = execFileSync(process.execPath, run, { encoding: "utf8", maxBuffer: 2 ** 29, stdio: "pipe" });
  const ours = output
    .split("\n")
    .slice(0, -1)
    .map((line) => {
      const result = JSON.parse(line);
      const row = job.asRow?.(result) ?? result.value;
      return columns.map((column) => String(row[column]));
    });
  const [one = [], other = []] = [ours, theirs].map((rows) =>
    rows.map((row) => row.map(plain).join("\t")).sort(),
  );
  const at = one.findIndex((line, place) => line !== other[place]);
  if (one.length === 0 || one.length !== other.length || at >= 0) {
    throw new Error(
      `The outputs of ${job.name} differ. Casement has ${one.length} rows, and Flink ${other.length}:\n${one[at]}\n${other[at]}`,
    );
  }
}

export async function contest(all: Job[], write: WriteInputs, settings: Settings): Promise<Outcome[]> {
  const jobs = all.filter((job) => settings.isChosen(job.name));
  if (jobs.length === 0) return [];
  const flink = await buildFlink(join(settings.folder, "classes"));

  const compared = await prepare(
    jobs,
    write,
    join(settings.folder, "compared"),
    settings.records * comparedShare,
  );
  await runOnFlink(
    flink,
    compared.map(({ theirs }) => theirs),
  );
  for (const { job, run, theirs } of compared) assertSameRows(job, run, finalRowsOf(theirs));

  const outcomes: Outcome[] = [];
  for (const { job, run, theirs, records, largest } of await prepare(
    jobs,
    write,
    join(settings.folder, "timed"),
    settings.records,
  )) {
    const rates = await inRounds(settings.runs, ["flink", "casement"], async (name): Promise<Rate> => {
      if (name === "flink") return measureFlink(flink, theirs, largest, records);
      const { cpuSeconds, peakMb } = measure(run, records);
      return { recordsPerCpuSecond: records / cpuSeconds, peakMb };
    });
    const rateOf = (runs: Rate[]) => median(runs.map((one) => one.recordsPerCpuSecond));
    console.error(
      `${job.name}: Flink ${rounded(rateOf(rates.flink))}, Casement ${rounded(rateOf(rates.casement))}`,
    );
    outcomes.push({ name: job.name, ...rates, ratio: rateOf(rates.casement) / rateOf(rates.flink) });
  }
  return outcomes;
}

export function printOutcomes(outcomes: Outcome[], aim: number): void {
  printTable(
    ["job", "Flink SQL", "Casement", "ratio", "peak MB, Flink / Casement"],
    outcomes.map(({ name, flink, casement, ratio }) => [
      name,
      ...[flink, casement].map((runs) => withSpread(runs.map((run) => run.recordsPerCpuSecond))),
      againstAim(ratio, aim),
      [flink, casement].map((runs) => rounded(median(runs.map((run) => run.peakMb)))).join(" / "),
    ]),
  );
}
