import { runSample } from "@casement/engine";
import {
  checkTopology,
  type Json,
  type JsonObject,
  nodesOfType,
  stringifyJson,
  type Topology,
} from "@casement/topology";
import { drawSql, formatSqlProblem, type SqlOptions } from "../index.ts";

export type Tables = Record<string, Json[]>;

const NOW = Date.UTC(2026, 5, 1);

export async function topologyOf(sql: string, options?: SqlOptions): Promise<Topology> {
  const { topology, problems } = await drawSql(sql, options);
  const errors = problems.filter(({ severity }) => severity === "error");
  if (!topology || errors.length > 0) throw new Error(errors.map(formatSqlProblem).join("\n"));
  return topology;
}

/** What `casement run --final` prints for one sink: its events, or its table's last rows. */
export function finalRows(topology: Topology, tables: Tables, sink = "result"): JsonObject[] {
  const { plan, problems } = checkTopology(topology);
  if (!plan) throw new Error(problems[0]?.message);
  const inputs = Object.entries(tables).map(([id, rows]) => [id, rows.map((value) => ({ value }))]);
  const records = runSample(plan, Object.fromEntries(inputs), { nowMs: NOW }).filter(
    (one) => one.sink === sink,
  );
  const isTable = nodesOfType(plan, "sink").find(({ id }) => id === sink)?.gives === "table";
  const last = isTable ? [...new Map(records.map((record) => [record.key, record])).values()] : records;
  return last.filter(({ value }) => value !== null).map(({ value }) => JSON.parse(stringifyJson(value)));
}

/** Rows as sorted lines, with numbers cut to 12 digits, as a mean or a quotient is a double here. */
export function comparable(rows: object[]): string[] {
  const rounded = (_: string, value: unknown) =>
    typeof value === "number" ? Number(value.toPrecision(12)) : value;
  return rows.map((row) => JSON.stringify(row, rounded)).sort();
}
