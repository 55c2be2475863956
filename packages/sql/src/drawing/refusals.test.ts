import { expect, test } from "vitest";
import { drawSql, formatSqlProblem, sqlLimits } from "../index.ts";

const tables = `CREATE TABLE e (k INT, s TEXT, t TIMESTAMP) WITH (connector = 'file', path = 'e.csv', time = 't', grace = '1s');
CREATE TABLE d (k INT PRIMARY KEY, s TEXT) WITH (connector = 'file', path = 'd.csv');
`;

async function errorsOf(sql: string) {
  return (await drawSql(sql)).problems.filter(({ severity }) => severity === "error");
}

// The mark ‸ stands in front of the culprit.
test.each([
  ["SELECT '😀ä', ‸kk FROM e", 'no column "kk". Did you mean "k"?'],
  ["SELECT '😀ä', ‸FROM e", "Remove the comma"],
  ["SELECT '😀ä', ‸'open FROM e", "unterminated quoted string"],
  ["SELECT k FROM ‸nowhere", 'no table or view "nowhere"'],
  ["SELECT ‸k FROM e, d", "Say which, as in d.k"],
  ["SELECT ‸s, count(*) FROM e GROUP BY k", "Add it to GROUP BY"],
  ["SELECT k FROM e WHERE ‸count(*) > 1", "Use HAVING"],
  ["SELECT k FROM e ORDER BY ‸'k' LIMIT 1", "double quotes"],
  ["SELECT ‸(SELECT s FROM e) FROM d", "may give several rows"],
  ["SELECT ‸row_number() OVER (ORDER BY k) FROM e", "needs a highest place"],
  ["SELECT ‸lag(s) OVER (ORDER BY k) FROM e", "must go by the time column"],
  ["SELECT ‸sum(k) OVER (ORDER BY s) FROM d", "these rows can change"],
  ["SELECT ‸lead(s) OVER (ORDER BY t) FROM e", "Use LAG"],
  ["SELECT sum(k) OVER ‸(ORDER BY t ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING) FROM e", "CURRENT ROW"],
  ["SELECT ‸first_value(k) FILTER (WHERE k > 1) OVER (ORDER BY t) FROM e", "no FILTER"],
  ["SELECT ‸rank(k) OVER (ORDER BY t) FROM e", "nothing but OVER"],
  ["SELECT sum(k) OVER ‸(w PARTITION BY k) FROM e WINDOW w AS ()", "can add only"],
  ["SELECT sum(k) OVER ‸(w ORDER BY t) FROM e WINDOW w AS (ORDER BY k)", "can add only"],
  ["SELECT sum(k) OVER ‸(w) FROM e WINDOW w AS (ORDER BY t ROWS 1 PRECEDING)", "can add only"],
  ["SELECT (SELECT count(*) FILTER (WHERE d.k ‸> 1) FROM e) FROM d", "only columns of the outer"],
  [
    "SELECT k FROM d WHERE EXISTS (SELECT 1 FROM SESSION(e, t, INTERVAL '1 s') WHERE e.k = d.k GROUP BY ‸window_end)",
    "Sessions can't be made anew",
  ],
  ["SELECT 1 FROM ‸TUMBLE(e, t, INTERVAL '1 s') WITH ORDINALITY", "Only UNNEST"],
  ['CREATE TABLE x (a TEXT ‸COLLATE "de_DE"); SELECT * FROM x', "COLLATE"],
  ["INSERT INTO d (‸s[1]) SELECT s FROM e", "A part of a column"],
  ["SELECT ‸string_agg(s, ',') FROM e", "collect"],
  ["SELECT * FROM ‸SESSION(e, t, INTERVAL '1 s')", "only once it has closed"],
  [
    "SELECT 1 FROM SESSION(TABLE e PARTITION BY k, t, INTERVAL '1 s') GROUP BY ‸s, window_end",
    "PARTITION BY",
  ],
  [
    "SELECT 1 FROM SESSION(TABLE (SELECT * FROM e), DESCRIPTOR(t), INTERVAL '1 s') GROUP BY ‸s, window_end",
    "PARTITION BY",
  ],
  // Postgres would take the unit for an alias, and add a second.
  ["SELECT t ‸+ INTERVAL '1' QUARTER FROM e", "quarter"],
  ["SELECT 1 FROM ‸HOP(e, t, INTERVAL '1 h', INTERVAL '1 s')", "slide is longer"],
  ["SELECT 1 FROM e JOIN d FOR SYSTEM_TIME AS OF ‸t ON e.k = d.k", "keeps no versions"],
  ["SELECT 1 FROM e JOIN (SELECT * FROM d) x FOR SYSTEM_TIME AS OF ‸t ON true", "must follow the name"],
  ["SELECT 1 FROM e LEFT JOIN d ON e.k ‸IN (SELECT k FROM d)", "Move it into a subquery"],
  ["SELECT k, count(*) FROM e WINDOW TUMBLING ‸(SIZE 1 HOUR) GROUP BY k", "FROM TUMBLE("],
  ["SELECT 1 FROM e JOIN d WITHIN ‸1 HOUR ON e.k = d.k", "BETWEEN"],
  ["‸WITH RECURSIVE r AS (SELECT k FROM e) SELECT * FROM r", "no cycles"],
  ['SELECT k FROM e WHERE s = ‸"JFK"', "Text goes in single quotes"],
  ["SELECT ‸ROWTIME FROM e", "time = 'at'"],
  ["SELECT k FROM e ‸/*+ OPTIONS('path' = 'other.csv') */", "WITH of its CREATE TABLE"],
  ["SELECT TRY_CAST(s ‸AS INT) FROM e", "Write CAST"],
  ["SELECT FLOOR(t ‸TO HOUR) FROM e", "date_trunc"],
  ["SELECT date(t) ‸day FROM e", "write AS day"],
  ["SELECT ‸COUNT_DISTINCT(s) FROM e", "count(DISTINCT"],
  ["SELECT 1 FROM TABLE(TUMBLE(DATA => ‸TABLE e))", "Leave the names out"],
  ["SET ‸'auto.offset.reset' = 'earliest'", "Leave SET out"],
  ["‸DROP TABLE IF EXISTS x", "Leave it out"],
  ["CREATE TABLE x (a INT) WITH (‸'connector' = 'filesystem'); SELECT * FROM x", "connector = 'file'"],
  ["‸DELETE FROM e", "Use CREATE TABLE"],
  ["‸CREATE VIEW v AS SELECT k FROM e", "Nothing comes out"],
  ["INSERT INTO d SELECT k, s FROM ‸d", "both written and read"],
  ["‸INSERT INTO d SELECT k FROM e", "gives 1 columns for the 2"],
  ["CREATE TABLE x (a INT) WITH (connector = 'file', ‸pth = 'x'); SELECT * FROM x", 'Did you mean "path"?'],
  [
    "CREATE TABLE x (a INT) WITH (connector = 'kafka', topic = 'x', ‸format = 'xml'); SELECT * FROM x",
    "avro",
  ],
  [
    "CREATE TABLE x (a INT) WITH (‸'properties.bootstrap.servers' = 'x'); SELECT * FROM x",
    "named connection",
  ],
  // The view's own mistake is the only one.
  ["CREATE VIEW v AS SELECT ‸nope FROM e; SELECT * FROM v", 'no column "nope"'],
])("%s is refused there", async (marked, words) => {
  const errors = await errorsOf(tables + marked.replace("‸", ""));
  const column = [...marked].indexOf("‸") + 1;
  expect(errors.map(formatSqlProblem)).toEqual([expect.stringContaining(words)]);
  expect(errors[0]).toMatchObject({ line: 3, column, from: tables.length + marked.indexOf("‸") });
});

const repeated = (count: number, part: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => part(index));
const views = (count: number, query: (earlier: string) => string) =>
  `${repeated(count, (index) => `CREATE VIEW v${index} AS ${query(index ? `v${index - 1}` : "e")};`).join("")} SELECT k FROM v${count - 1}`;

test.each([
  ["length", `SELECT k FROM e -- ${"x".repeat(sqlLimits.length)}`],
  ["nesting", `SELECT ${"(".repeat(5000)}k${")".repeat(5000)} FROM e`],
  ["treeDepth", `SELECT k${" + 1".repeat(20_000)} FROM e`],
  ["expressionParts", `SELECT k FROM e WHERE k IN (${"1,".repeat(sqlLimits.expressionParts)}1)`],
  ["references", repeated(300, (index) => `CREATE VIEW v${index} AS SELECT k FROM e;`).join("")],
  ["columns", views(12, (earlier) => `SELECT *, * FROM ${earlier}`)],
  ["steps", `SELECT k FROM e WHERE ${repeated(600, (index) => `k <> ${index}`).join(" AND ")}`],
  [
    "ties",
    `SELECT k FROM d WHERE EXISTS (SELECT ${repeated(30, () => "sum(k) OVER (PARTITION BY s)")} FROM e WHERE e.k = d.k)`,
  ],
] as const)("SQL past the limit on its %s is refused", async (limit, sql) => {
  const messages = (await errorsOf(tables + sql)).map(({ message }) => message);
  expect(messages).toContainEqual(expect.stringMatching(`limit of ${sqlLimits[limit]}\\b`));
});

test.each(["k + k", "coalesce(k, k)"])("a chain of views that each give %s stays small", async (value) => {
  const { topology, problems } = await drawSql(
    tables + views(80, (earlier) => `SELECT ${value} AS k FROM ${earlier} WHERE k > 0`),
  );
  expect(problems).toEqual([]);
  expect(JSON.stringify(topology).length).toBeLessThan(100_000);
});
