import { PGlite, types } from "@electric-sql/pglite";
import type { Tables } from "./run.ts";

const parsers = {
  [types.INT8]: Number,
  [types.NUMERIC]: Number,
  [types.TIMESTAMP]: (text: string) => new Date(`${text.replace(" ", "T")}Z`).toISOString(),
};

/** Postgres has no TUMBLE and HOP, so they are spelt out by their definitions. */
function withoutWindows(query: string): string {
  const call = /\b(?:TUMBLE|HOP)\((\w+), ([\w.]+), (INTERVAL '[^']+')(?:, (INTERVAL '[^']+'))?\)/g;
  return query.replace(call, (_, table, time, slide, size = slide) => {
    const last = `date_bin(${slide}, ${time}, TIMESTAMP '1970-01-01')`;
    const starts = `generate_series(${last}, ${time} - ${size} + INTERVAL '1 microsecond', -${slide})`;
    return `(SELECT ${table}.*, window_start, window_start + ${size} AS window_end FROM ${table}, ${starts} window_start)`;
  });
}

/** A real Postgres, in WebAssembly. */
const db = new PGlite({ parsers });

/** Starts afresh with these tables. Their WITH is left out. */
export async function loadPostgres(declarations: string, tables: Tables): Promise<void> {
  await db.exec("DROP SCHEMA public CASCADE; CREATE SCHEMA public");
  await db.exec(declarations.replace(/\) WITH \(.*\);/g, ");"));
  for (const [name, rows] of Object.entries(tables)) {
    const insert = `INSERT INTO ${name} SELECT * FROM json_populate_recordset(NULL::${name}, $1::text::json)`;
    await db.query(insert, [JSON.stringify(rows)]);
  }
}

export async function postgresRows(query: string): Promise<object[]> {
  return (await db.query<object>(withoutWindows(query))).rows;
}
