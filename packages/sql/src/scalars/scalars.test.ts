import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { createEngine, linesBatch } from "@casement/engine";
import { chain, fileSource, node, tableSink } from "@casement/test-kit";
import { checkTopology, stringifyJson } from "@casement/topology";
import { afterAll, describe, expect, test } from "vitest";
import { Refusal } from "../model/refusal.ts";
import {
  coerce,
  defaultName,
  describeType,
  intervalDuration,
  readColumn,
  showValue,
  sqlFunctions,
  translate,
  translateCondition,
} from "./index.ts";
import { agreeing, mistyped } from "./testing/cases.ts";
import { casementGives, openPostgres, postgresGives, rows, run, scope, treeOf } from "./testing/oracle.ts";
import { randomExpressions, randomRegexes } from "./testing/random.ts";

const db = await openPostgres();
afterAll(() => db.close());

const scalarOf = (sql: string) => translate(treeOf(sql), scope);

function refusalOf(work: () => unknown) {
  try {
    work();
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}

describe("beside Postgres", () => {
  test.each(Object.entries(agreeing))(
    "%s: values, errors, types and names are the same",
    async (_, cases) => {
      for (const sql of cases) {
        const refusal = refusalOf(() => scalarOf(sql));
        expect.soft(refusal?.message, sql).toBeUndefined();
        if (refusal) continue;
        const { scalar, results } = casementGives(sql);
        const outcomes = results.map(({ value, isCounted }) =>
          isCounted && value === null ? "error" : value,
        );
        expect.soft(outcomes, `${sql} as ${scalar.code}`).toEqual(await postgresGives(db, sql, scalar.type));

        const { fields } = await db.query(`SELECT ${sql} FROM t LIMIT 0`);
        const type = describeType(scalar.type).replace("unknown", "text");
        const { rows: named } = await db.query(
          "SELECT $1::oid::regtype::text AS theirs, $2::regtype::text AS ours",
          [fields[0].dataTypeID, type],
        );
        expect
          .soft([defaultName(treeOf(sql)), named[0].ours], sql)
          .toEqual([fields[0].name, named[0].theirs.replace("character varying", "text")]);
      }
    },
  );

  test("what it finds mistyped is refused", async () => {
    for (const sql of mistyped) {
      await expect(db.query(`SELECT ${sql} FROM t`), sql).rejects.toThrow();
      expect.soft(refusalOf(() => scalarOf(sql))?.remedy, sql).toMatch(/\w/);
    }
  });

  test("random expressions give its values", async () => {
    let compared = 0;
    for (const sql of randomExpressions(Number(process.env.SEED ?? 1), Number(process.env.RUNS ?? 250))) {
      const { scalar, results } = casementGives(sql);
      const expected = await postgresGives(db, sql, scalar.type);
      // Where Postgres fails, we may have had no need of the part that failed.
      const values = results.map(({ value }, row) => (expected[row] === "error" ? "error" : value));
      expect(values, `${sql} as ${scalar.code}`).toEqual(expected);
      compared += expected.filter((value) => value !== "error" && value !== null).length;
    }
    expect(compared).toBeGreaterThan(500);
  });

  test("a random regular expression finds its groups, or is refused", async () => {
    let accepted = 0;
    for (const { regex, texts } of randomRegexes(
      Number(process.env.SEED ?? 1),
      Number(process.env.RUNS ?? 250),
    )) {
      const sql = `jsonb_build_object(${texts.map((text) => `'${text}', regexp_match('${text}', '${regex}')`)})`;
      if (refusalOf(() => scalarOf(sql))) continue;
      accepted++;
      expect(run(scalarOf(sql).code)[0].value, regex).toEqual(
        (await db.query(`SELECT ${sql} AS v`)).rows[0].v,
      );
    }
    expect(accepted).toBeGreaterThan(50);
  });
});

test.each([
  ["n > 100 AND s = 'web'", 'n > 100 && s == "web"'],
  ["NOT (i > 1 OR s LIKE 'a%')", 'i <= 1 && s != null && !startsWith(s, "a")'],
  ["i = j AND id <> 3", "i == j && i != null && id != 3"],
  ["i NOT IN (1, 2) OR i % 123 = 0", "i not in [1, 2] && i != null || i % 123 == 0"],
  [
    "ts BETWEEN '2024-01-01' AND tz - INTERVAL '10' SECOND",
    'ts >= parseTime("2024-01-01") && ts <= tz - 10000',
  ],
  [
    "(regexp_match(s, 'id=(\\d+)'))[1] = js ->> 'id'",
    'extract(s, "id=(\\\\d+)", 1) == text(js.id) && extract(s, "id=(\\\\d+)", 1) != null',
  ],
  ["i / j > 1", '(j == 0 ? invalid("Division by zero", i) : div(i, j)) > 1'],
])("WHERE %s reads as a person would write it", (sql, code) => {
  expect(translateCondition(treeOf(sql), scope)).toBe(code);
});

test.each([
  ["i", "nullif(@, j) / j"],
  ["i", "j / (@)"],
  ["ts", "date_trunc('day', @ + INTERVAL '1 month 1 day')"],
  ["p", "NOT (@ AND q) = p"],
  ["p", "(@) BETWEEN SYMMETRIC p AND q"],
  ["p", "(@ OR q) IN (p, q)"],
  ["s", "lpad(split_part(@, u, j), i)"],
  ["i", "CASE @ WHEN 1 THEN 2 WHEN 3 THEN j END::text::int"],
])("code grows in step with the nesting of %s in %s", (start, form) => {
  const lengthAt = (depth: number) => {
    let sql = start;
    for (let level = 0; level < depth; level++) sql = form.replace("@", sql);
    return casementGives(sql).scalar.code.length;
  };
  expect(lengthAt(12)).toBeLessThan(3 * lengthAt(6));
});

test.each([
  ["1 + DATE_FORMAT(ts, 'yyyy')", "DATE_FORMAT", /to_char/],
  ["REGEXP_EXTRACT(s, 'a', 1)", "REGEXP_EXTRACT", /regexp_match/],
  ["SPLIT_INDEX(s, '/', 3)", "SPLIT_INDEX", /split_part/],
  ["HOUR(ts)", "HOUR", /extract\(hour FROM/],
  ["lenght(s)", "lenght", /length/],
  ["ts > now()", "now", /column/],
  ["ts > CURRENT_TIMESTAMP", "CURRENT_TIMESTAMP", /column/],
  ["s::UUID", "UUID", /TEXT/],
  ["p AND s LIKE u", "LIKE", /strpos/],
  ["p AND i", "i", /<> 0/],
  ["'a' || x", "||", /round/],
  ["to_char(ts, 'HH:mm')", "to_char", /HH24:MI/],
  ["ts - tz > INTERVAL '1 month'", ">", /30 days/],
  ["ts AT TIME ZONE 'CET'", "AT", /Europe\/Berlin/],
  ["ts > '2024-01-01 00:00:00.0001'", ">", /milliseconds/],
  ["regexp_match(s, 'a|ab')", "regexp_match", /longer/],
  ["s ~ '(a)\\1'", "~", /back references/],
  ["js -> 'a' IS NULL", "IS", /->>/],
])("%s is refused at %s, with what works", (sql, culprit, remedy) => {
  const refusal = refusalOf(() => scalarOf(sql));
  expect(refusal?.remedy).toMatch(remedy);
  expect(`SELECT ${sql}`.slice(refusal.location).slice(0, culprit.length)).toBe(culprit);
});

test("in the engine, the only surprises are Postgres' errors", () => {
  // A path into JSON of another shape is a surprise on purpose.
  const cases = Object.values(agreeing)
    .flat()
    .filter((sql) => !/\bjs\b/.test(sql));
  const set = Object.fromEntries(cases.map((sql, index) => [`v${index}`, scalarOf(sql).code]));
  const { plan } = checkTopology(
    chain(fileSource({ key: "id", time: "id", timeUnit: "ms" }), node("map", "map", { set }), tableSink()),
  );
  const engine = createEngine(plan, { sinks: { out: () => {} } });
  const lane = engine.openLane({ source: "in" });
  lane.push(linesBatch(Buffer.from(rows.map((row) => `${stringifyJson(row)}\n`).join(""))));
  lane.end();
  while (engine.advance({ nowMs: Date.now() }).stop !== "ended");
  const warnings = engine.metrics().surprises.filter(({ level }) => level === "warning");
  expect(warnings.filter(({ kind }) => kind !== "invalid")).toEqual([]);
  expect(warnings).toContainEqual(
    expect.objectContaining({ message: "Division by zero in 1 record, so the result was null.", count: 1 }),
  );
});

test.each([
  "TIMESTAMP '9999-12-31' + INTERVAL '1 day'",
  "TIMESTAMP '1000-01-01' - INTERVAL '1 second'",
  "TIMESTAMP '2024-01-01' + INTERVAL '9000 years'",
  "TIMESTAMP '9999-12-31' + INTERVAL '2 days' - INTERVAL '1 day'",
  "DATE '2024-01-01' - id * 0 - 400000",
  "TIMESTAMP '2024-01-01' + (id * 0 + 4000000) * INTERVAL '1 day'",
  "TIMESTAMPTZ '9999-12-31 23:00Z' AT TIME ZONE 'Asia/Tokyo'",
  "extract(year FROM DATE '9999-12-31' + 1)",
  "(TIMESTAMP '9999-12-31' + INTERVAL '1 day')::date",
])("%s leaves the years 1000 to 9999, and is a counted null", (sql) => {
  expect(run(scalarOf(sql).code)[0]).toEqual({ value: null, isCounted: true });
});

test("a time at the end of the years is kept, and one past it still compares", () => {
  const first = (sql: string) => run(scalarOf(sql).code)[0];
  const last = "TIMESTAMP '9999-12-31 23:59:58.999' + INTERVAL '1 second'";
  expect(first(last)).toEqual({ value: Date.UTC(10_000, 0) - 1, isCounted: false });
  expect(first(`${last} + INTERVAL '1 day' > '2024-01-01'`)).toEqual({ value: true, isCounted: false });
  expect(first(`(${last} + INTERVAL '1 day')::date > '2024-01-01'`)).toEqual({
    value: null,
    isCounted: true,
  });
});

test("an INSERT rounds to its column's type, and neither reads nor cuts text", () => {
  const into = (sql: string, type) => run(coerce(scalarOf(sql), type, 0, "assignment").code);
  expect(into("x", { name: "integer" })[0].value).toBe(3);
  expect(into("s", { name: "text", length: 2 })[0]).toEqual({ value: null, isCounted: true });
  expect(into("s", { name: "text", length: 2 })[3].value).toBe("12");
  expect(refusalOf(() => into("s", { name: "integer" }))?.remedy).toContain("::bigint");
});

test.each([
  ['["007", null]', { name: "integer" }, [7, null]],
  ["[1.5]", { name: "integer" }, "invalid"],
  ["7", { name: "integer" }, "invalid"],
  ["[7]", { name: "text" }, ["7"]],
  ['["1.005"]', { name: "numeric", precision: 5, scale: 2 }, [1.01]],
  ['["1970-01-02T01:00:00+01:00", 1400]', { name: "timestamp", precision: 0 }, [86_400_000, 1000]],
  ["[86400001]", { name: "date" }, [86_400_000]],
  ['["soon"]', { name: "date" }, "invalid"],
  ["null", { name: "boolean" }, null],
])("the raw value %s is read as an array of %j", (raw, of, expected) => {
  const [{ value, isCounted }] = run(readColumn(raw, { name: "array", of }).code);
  expect(isCounted ? "invalid" : value).toEqual(expected);
});

test("a column that the source has converted needs no more code than its rounding", () => {
  const types = [
    { name: "integer" },
    { name: "timestamp" },
    { name: "numeric" },
    { name: "numeric", precision: 9, scale: 2 },
  ];
  expect(types.map((type) => readColumn("a", type).code)).toEqual(["a", "a", "a", "round(a, 2)"]);
});

test("a sink shows times as ISO text, also before 1970", () => {
  const shown = (sql: string, row: number) => run(showValue(scalarOf(sql)))[row].value;
  expect([shown("ts", 0), shown("d", 1), shown("ARRAY[d]", 0)]).toEqual([
    "2024-01-31T13:05:09.250Z",
    "1965-12-31",
    ["2024-02-29"],
  ]);
});

test("only a constant interval of fixed length is a duration", () => {
  const durationOf = (sql: string) => intervalDuration(treeOf(sql));
  expect(["INTERVAL '10' SECOND", "'90 minutes'", "2 * INTERVAL '1 day'"].map(durationOf)).toEqual([
    "10s",
    "1h30m",
    "2d",
  ]);
  for (const sql of ["10", "INTERVAL '1 month'", "ts - tz", "INTERVAL '-1 s'"])
    expect(
      refusalOf(() => durationOf(sql)),
      sql,
    ).toBeDefined();
});

test("the manual lists each function", async () => {
  const sections = [...new Set(sqlFunctions.map(({ group }) => group))].map((name) => {
    const lines = sqlFunctions
      .filter(({ group }) => group === name)
      .map(({ signature, help }) => `| \`${signature}\` | ${help} |`);
    return `### ${name}\n\n| function | gives |\n| --- | --- |\n${lines.join("\n")}\n`;
  });
  const page = new URL("../../../../docs/sql-functions.md", import.meta.url);
  const [prose] = readFileSync(page, "utf8").split(/(?<=<!-- generated: .* -->\n)/);
  await expect(`${prose}\n${sections.join("\n")}`).toMatchFileSnapshot(fileURLToPath(page));
});
