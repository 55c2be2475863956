// `npm run bench`. docs/performance.md gives the method and the current figures.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Argument, Command } from "commander";
import { describeMachine, rounded, tooShort } from "./figures.ts";
import { benchFiles, benchScaling } from "./files.ts";
import { benchFlink } from "./flink/bids.ts";
import { benchNexmark } from "./flink/nexmark.ts";
import { benchParquet } from "./parquet.ts";
import { benchScripts } from "./scripts.ts";
import type { Settings } from "./settings.ts";
import { benchSql } from "./sql.ts";
import { benchDesigns, benchLatency, benchTopics } from "./topics/index.ts";

const fewestRecords = 2_000_000;

/** A part that is a program of its own. */
function script(path: string): () => Promise<void> {
  return async () => {
    const args = ["--import", "tsx", fileURLToPath(new URL(path, import.meta.url))];
    if (spawnSync(process.execPath, args, { stdio: "inherit" }).status !== 0)
      throw new Error(`${path} failed.`);
  };
}

const parts: Record<string, (settings: Settings) => Promise<void>> = {
  topics: benchTopics,
  latency: benchLatency,
  flink: benchFlink,
  nexmark: benchNexmark,
  sql: benchSql,
  files: benchFiles,
  scaling: benchScaling,
  parquet: benchParquet,
  scripts: benchScripts,
  designs: benchDesigns,
  growth: script("growth/index.ts"),
  tables: script("tables.ts"),
  recovery: script("recovery.ts"),
  reruns: script("reruns.ts"),
  state: script("state.ts"),
  screen: script("screen.ts"),
  preview: script("preview.ts"),
  canvas: script("canvas.ts"),
  api: script("api.ts"),
  tasks: script("http-tasks.ts"),
  "postgres-sink": script("postgres-sink.ts"),
  "postgres-source": script("postgres-source.ts"),
};

const command = new Command("npm run bench --")
  .addArgument(new Argument("[parts...]", "what to measure (default: all)").choices(Object.keys(parts)))
  .option("--records <number>", "bids in the input", Number, 6_000_000)
  .option("--runs <number>", "runs to take the median of", Number, 3)
  .option("--jobs <names...>", "only the jobs or queries of these names")
  .parse();

const { records, runs, jobs } = command.opts<{ records: number; runs: number; jobs?: string[] }>();
if (!(records >= fewestRecords))
  command.error(tooShort(`it has fewer than ${rounded(fewestRecords)} records`).message);
if (!(runs >= 1)) command.error("--runs needs a number of at least 1.");

const folder = mkdtempSync(join(tmpdir(), "casement-bench-"));
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));
process.on("exit", () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));

console.log(describeMachine());
for (const [name, part] of Object.entries(parts)) {
  if (command.args.length > 0 && !command.args.includes(name)) continue;
  console.log(`\n## ${name}`);
  const own = join(folder, name);
  mkdirSync(own);
  await part({ records, runs, folder: own, isChosen: (job) => jobs?.includes(job) ?? true });
  rmSync(own, { recursive: true, maxRetries: 3 });
}
