import { expect, test } from "vitest";
import { drawSql, formatSqlProblem } from "./index.ts";
import { loadPostgres, postgresRows } from "./testing/postgres.ts";
import { declarations, Random } from "./testing/random-sql.ts";
import { comparable, finalRows } from "./testing/run.ts";

/** CASEMENT_FUZZ=500 runs so many sets of data in place of 12, each with 25 queries. */
const rounds = Number(process.env.CASEMENT_FUZZ ?? 12);
const QUERIES = 25;

test("a random query over random changes ends with Postgres' rows, or is refused", {
  timeout: 0,
}, async () => {
  const refused: string[] = [];
  let withRows = 0;
  for (let seed = 1; seed <= rounds; seed++) {
    const random = new Random(seed);
    const { inputs, present } = random.data();
    await loadPostgres(declarations, present);
    for (let count = 0; count < QUERIES; count++) {
      const query = random.statement();
      const expected = await postgresRows(query).catch((cause) => {
        throw new Error(`Postgres refuses ${query}`, { cause });
      });
      const { topology, problems } = await drawSql(declarations + query);
      const [error] = problems.filter(({ severity }) => severity === "error");
      if (error) refused.push(`${formatSqlProblem(error)}\n${query}`);
      if (!topology) continue;
      expect.soft(error, `seed ${seed}: ${query}`).toBeUndefined();
      if (error) continue;
      expect
        .soft(comparable(finalRows(topology, inputs)), `seed ${seed}: ${query}`)
        .toEqual(comparable(expected));
      if (expected.length > 0) withRows++;
    }
  }
  console.info(`${rounds * QUERIES} queries: ${withRows} with rows, ${refused.length} refused`);
  expect(refused.length, refused.slice(0, 10).join("\n\n")).toBeLessThan(rounds * QUERIES * 0.02);
  expect(withRows).toBeGreaterThan(rounds * QUERIES * 0.5);
});
