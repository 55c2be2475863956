// The Nexmark queries, drawn from SQL, beside Flink SQL.
import { closeSync, mkdirSync, openSync, readFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { drawSql } from "@casement/sql";
import { nexmarkEvents } from "../../packages/sql/nexmark/events.ts";
import { againstAim, geometricMean } from "../figures.ts";
import type { Settings } from "../settings.ts";
import { contest, type Job, method, type Outcome, printOutcomes, type WriteInputs } from "./contest.ts";
import { inFlinkDialect } from "./nexmark-dialect.ts";

const tables = ["bid", "auction", "person", "side_input"];

/** We have no processing time for q12. Flink can't look rows up in a file, as q13 does. */
const notOnBoth = ["q12", "q13"];

function sqlOf(name: string): string {
  return readFileSync(new URL(`../../packages/sql/nexmark/${name}.sql`, import.meta.url), "utf8");
}

async function jobOf(name: string): Promise<Job> {
  const query = sqlOf(name);
  const text = sqlOf("tables") + query;
  const paths = (await drawSql(text)).topology?.nodes.map((node) => node.config.path) ?? [];
  const [largest = "", ...others] = tables
    .map((table) => `${table}.jsonl`)
    .filter((path) => paths.includes(path));
  return {
    name,
    inputs: [largest, ...others],
    casement: { extension: "sql", text },
    flink: (folder) => inFlinkDialect(query, folder),
  };
}

function writer({ hasBids }: { hasBids: boolean }): WriteInputs {
  return async (folder, events) => {
    const files = Object.fromEntries(
      tables.map((table) => [
        table,
        { descriptor: openSync(join(folder, `${table}.jsonl`), "w"), lines: "", count: 0 },
      ]),
    );
    for (const [table, event] of nexmarkEvents({ events, intervalMs: 2, seed: 1, hasBids })) {
      const file = files[table];
      if (!file) continue;
      file.lines += `${JSON.stringify(event)}\n`;
      if (++file.count % 1000 > 0) continue;
      writeSync(file.descriptor, file.lines);
      file.lines = "";
    }
    for (const { descriptor, lines } of Object.values(files)) {
      writeSync(descriptor, lines);
      closeSync(descriptor);
    }
    return Object.fromEntries(Object.entries(files).map(([table, { count }]) => [`${table}.jsonl`, count]));
  };
}

export async function benchNexmark(settings: Settings): Promise<void> {
  console.log(method);
  const names = Array.from({ length: 23 }, (_, number) => `q${number}`);
  const jobs = await Promise.all(names.filter((name) => !notOnBoth.includes(name)).map(jobOf));
  const outcomes: Outcome[] = [];
  // A query that reads no bids gets an input without them, as it would be done with the rest before Flink is warm.
  for (const hasBids of [true, false]) {
    const own = jobs.filter((job) => job.inputs.includes("bid.jsonl") === hasBids);
    const folder = join(settings.folder, hasBids ? "bids" : "no-bids");
    mkdirSync(folder);
    outcomes.push(
      ...(await contest(own, writer({ hasBids }), { ...settings, folder, records: settings.records / 2 })),
    );
  }
  printOutcomes(
    outcomes.sort((a, b) => names.indexOf(a.name) - names.indexOf(b.name)),
    1,
  );
  console.log(`By geometric mean: ${againstAim(geometricMean(outcomes.map(({ ratio }) => ratio)), 3)}`);
}
