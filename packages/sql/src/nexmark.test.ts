import { readFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { nexmarkEvents } from "../nexmark/events.ts";
import { drawSql } from "./index.ts";
import { loadPostgres, postgresRows } from "./testing/postgres.ts";
import { comparable, finalRows, type Tables, topologyOf } from "./testing/run.ts";

const read = (name: string) => readFileSync(new URL(`../nexmark/${name}.sql`, import.meta.url), "utf8");
const declarations = read("tables");
const tables: Tables = { person: [], auction: [], bid: [], side_input: [] };
for (const [table, row] of nexmarkEvents({ events: 2500, intervalMs: 100, seed: 1 }))
  tables[table]?.push(row);

/** Postgres has no sessions, so they are found by the gaps between bids. */
const sessions = `
  SELECT bidder, count(*) AS bids, min(date_time) AS window_start, max(date_time) + INTERVAL '10 s' AS window_end
  FROM (SELECT *, count(*) FILTER (WHERE gap > INTERVAL '10 s') OVER (PARTITION BY bidder ORDER BY date_time) AS session
        FROM (SELECT *, date_time - lag(date_time) OVER (PARTITION BY bidder ORDER BY date_time) AS gap FROM bid))
  GROUP BY bidder, session`;

beforeAll(() => loadPostgres(declarations, tables));

const queries = Array.from({ length: 23 }, (_, number) => `q${number}`);

test.each(queries.filter((name) => name !== "q12"))("%s gives Postgres' rows", async (name) => {
  const query = read(name);
  const expected = await postgresRows(
    name === "q11" ? sessions : query.replace("FOR SYSTEM_TIME AS OF PROCTIME()", ""),
  );
  expect(expected.length).toBeGreaterThan(1);
  expect(comparable(finalRows(await topologyOf(declarations + query), tables))).toEqual(comparable(expected));
});

test("q12 is refused, as its rows depend on when it is run", async () => {
  const { problems } = await drawSql(declarations + read("q12"));
  expect(problems).toMatchObject([{ message: expect.stringContaining("Processing time") }]);
});
