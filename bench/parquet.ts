// `casement run` on Parquet that DuckDB wrote. DuckDB also checks the results.

import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { chain, node } from "@casement/test-kit";
import { COMMAND } from "@casement/test-kit/runner";
import { DuckDBInstance } from "@duckdb/node-api";
import { printTable, rounded } from "./figures.ts";
import { measure } from "./run.ts";
import type { Settings } from "./settings.ts";

const ROWS = 3_000_000;
const rows = `SELECT i AS id, TIMESTAMPTZ '2025-01-06 00:00:00+00' + to_milliseconds(i * 20) AS t, 'u' || hash(i) % 200 AS k,
  (hash(i) % 100000 / 100)::DECIMAL(12, 2) AS amount, md5(i::TEXT) AS note, random() AS r, [i % 5, i % 7] AS l,
  {'a': i % 3, 'b': 'x' || i % 11} AS s FROM range(${ROWS}) t(i)`;

export async function benchParquet({ folder }: Settings): Promise<void> {
  const database = await (await DuckDBInstance.create()).connect();
  const quoted = (name: string) => `'${join(folder, name)}'`;
  await database.run(`COPY (${rows}) TO ${quoted("usual.parquet")}`);
  await database.run(
    `COPY (FROM ${quoted("usual.parquet")}) TO ${quoted("one.parquet")} (ROW_GROUP_SIZE ${ROWS}, COMPRESSION zstd)`,
  );

  const sums = node("sums", "window", {
    kind: "tumbling",
    size: "1h",
    aggregates: [{ as: "amount", fn: "sum", of: "amount" }],
  });
  const works = [
    { name: "a window over 3 columns", path: "usual.parquet", steps: [sums], check: "sum(amount)" },
    {
      name: "the same, from one row group in Zstandard",
      path: "one.parquet",
      steps: [sums],
      check: "sum(amount)",
    },
    {
      name: "all 8 columns, to Parquet",
      path: "usual.parquet",
      steps: [],
      check: "sum(hash(id, t, k, note, r, l, s)) + sum(amount)",
    },
  ];
  const lines = [];
  for (const { name, path, steps, check } of works) {
    const topology = chain(
      node("in", "source", { connector: "file", path, key: "k", time: "t" }),
      ...steps,
      node("out", "sink", { connector: "file", path: "out.parquet" }),
    );
    await writeFile(join(folder, "topology.json"), JSON.stringify(topology));
    const { cpuSeconds, peakMb } = measure([COMMAND, "run", join(folder, "topology.json")], ROWS);
    const answer = await database.runAndReadAll(
      `SELECT (SELECT ${check} FROM ${quoted(path)}) = (SELECT ${check} FROM ${quoted("out.parquet")})`,
    );
    if (answer.getRows()[0]?.[0] !== true) throw new Error(`The result of "${name}" is wrong.`);
    lines.push([name, rounded(cpuSeconds), rounded(peakMb)]);
  }
  printTable(["work", "CPU s", "peak MB"], lines);
}
