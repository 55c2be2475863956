import { cpus, totalmem } from "node:os";

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? Number.NaN) + (sorted[Math.ceil(middle)] ?? Number.NaN)) / 2;
}

/** By nearest rank, with `p` from 0 to 100. */
export function percentile(values: number[], p: number): number {
  return (
    values.toSorted((a, b) => a - b)[Math.max(0, Math.ceil((values.length * p) / 100) - 1)] ?? Number.NaN
  );
}

/** Runs each contender once a round, so that a slow spell of the machine falls on all of them. */
export async function inRounds<Name extends string, Result>(
  rounds: number,
  names: readonly Name[],
  run: (name: Name) => Promise<Result>,
): Promise<Record<Name, Result[]>> {
  const results = Object.fromEntries(names.map((name) => [name, [] as Result[]])) as Record<Name, Result[]>;
  for (let round = 0; round < rounds; round++) {
    for (const name of names) results[name].push(await run(name));
  }
  return results;
}

export function rounded(value: number): string {
  return value.toLocaleString("en-US", { maximumSignificantDigits: 3 });
}

export function times(ratio: number): string {
  return `${ratio.toFixed(2)}×`;
}

export function printTable(header: string[], rows: string[][]): void {
  const lines = [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  console.log(`\n${lines.join("\n")}\n`);
}

export function describeMachine(): string {
  const memory = `${Math.round(totalmem() / 2 ** 30)} GB`;
  return `${cpus().length} cores of ${cpus()[0]?.model}, ${memory}, Node ${process.versions.node}`;
}

/** The median, and how far the furthest run lay from it: "512,000 ±4%". */
export function withSpread(values: number[]): string {
  const middle = median(values);
  if (values.length < 2) return rounded(middle);
  const furthest = Math.max(...values.map((value) => Math.abs(value / middle - 1)));
  return `${rounded(middle)} ±${Math.round(furthest * 100)}%`;
}

/** A ratio beside the one that the project aims for. */
export function againstAim(ratio: number, aim: number): string {
  return `${times(ratio)} (${ratio >= aim ? "meets" : "misses"} ${aim}×)`;
}

export function geometricMean(values: number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

/** The share of an input that only warms a contender up. */
export const warmUpShare = 0.35;

/** A JVM has started, and has compiled its hot code, after about this much. */
export const jvmWarmUpCpuSeconds = 10;

export function tooShort(cause: string): Error {
  return new Error(`This run is too short to mean anything: ${cause}. Give it more --records.`);
}
