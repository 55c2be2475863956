import {
  compileExpression,
  type Json,
  parseExpression,
  parseJson,
  plainAccess,
  stringifyJson,
} from "@casement/topology";
import { PGlite } from "@electric-sql/pglite";
import { loadModule, parseSync } from "libpg-query";
import { type Scope, translate, translateCondition, typeOf } from "../index.ts";

await loadModule();

const definition = `CREATE TABLE t (
  id int NOT NULL, i int, j int, big bigint, n numeric(12, 2), x numeric, f float8, s text, u text, p bool, q bool,
  ts timestamp, tz timestamptz, d date, js jsonb, arr int[], tags text[])`;

const at = (text: string) => Date.parse(`${text}Z`);

export const rows = [
  {
    i: 7,
    j: 2,
    big: 9007199254740993n,
    n: 19.99,
    x: 2.5,
    f: 2.5,
    s: "a,b,,c",
    u: "a",
    p: true,
    q: false,
    ts: at("2024-01-31T13:05:09.250"),
    tz: at("2024-10-27T00:30"),
    d: at("2024-02-29T00:00"),
    js: { a: 1, b: { c: "x" }, l: [1, "two", { k: true }] },
    arr: [1, 2, 3],
    tags: ["a", "b"],
  },
  {
    i: -7,
    j: 2,
    big: -5,
    n: -0.5,
    x: -1.005,
    f: -3.5,
    s: " 😀ab%_ ",
    u: "",
    p: false,
    q: false,
    ts: at("2021-01-03T00:00"),
    tz: at("2024-03-31T01:30"),
    d: at("1965-12-31T00:00"),
    js: [1, "a", [2]],
    arr: [7, null],
    tags: [],
  },
  {
    i: 0,
    j: 0,
    big: 0,
    n: 0,
    x: 0,
    f: 0,
    s: "",
    u: ",",
    p: true,
    q: true,
    ts: at("2024-10-27T02:30"),
    tz: at("1999-12-31T23:59:59.500"),
    d: at("2024-12-30T00:00"),
    js: { a: "1.5" },
    arr: [],
    tags: [null, "c"],
  },
  {
    i: 2,
    j: -1,
    big: 70000,
    n: 100,
    x: 12345.678,
    f: 0.25,
    s: "12",
    u: "12",
    p: false,
    ts: at("2024-03-31T02:30"),
    js: { a: 2.5, l: [] },
    arr: [2],
  },
  { j: 3, s: "https://x.io/A/b?q=1&channel_id=42&z=Éa\nb", q: true, d: at("2023-03-31T00:00") },
  { i: 1, u: "2024-05-06 07:08:09.5+02", s: " Yes", n: 1.5 },
  {},
].map((row, id) => ({ id, ...row }));

const columns = new Map(
  parseSync(definition).stmts[0].stmt.CreateStmt.tableElts.map(
    ({ ColumnDef: { colname, typeName, constraints } }) => [
      colname,
      { code: colname, type: typeOf(typeName), isNullable: !constraints },
    ],
  ),
);

export const scope: Scope = { column: ({ fields }) => columns.get(fields[0].String.sval) };

export const treeOf = (sql: string) =>
  parseSync(`SELECT ${sql}`).stmts[0].stmt.SelectStmt.targetList[0].ResTarget.val;

export async function openPostgres() {
  const db = new PGlite();
  await db.exec(`SET TIME ZONE 'UTC'; ${definition.replace(/\b([su] text)\b/g, "$1 COLLATE pg_c_utf8")}`);
  const iso = (row) => ({
    ...row,
    ...Object.fromEntries(["ts", "tz", "d"].map((name) => [name, new Date(row[name]).toJSON()])),
  });
  await db.query("INSERT INTO t SELECT * FROM jsonb_populate_recordset(null::t, $1::text::jsonb)", [
    stringifyJson(rows.map(iso)),
  ]);
  // Errors are caught inside, as one round trip for each row is slow.
  await db.exec(`CREATE FUNCTION each_row(expression text) RETURNS SETOF text LANGUAGE plpgsql AS $$
    DECLARE result text;
    BEGIN
      FOR wanted IN 0..${rows.length - 1} LOOP
        BEGIN
          EXECUTE format('SELECT to_jsonb(%s)::text FROM t WHERE id = %s', expression, wanted) INTO result;
        EXCEPTION WHEN data_exception THEN result := '"error"';
        END;
        RETURN NEXT result;
      END LOOP;
    END $$`);
  return db;
}

/** Quotients and doubles agree only in their first digits. */
const rounded = (value: Json) => {
  const number = typeof value === "number" ? value : Number(value?.digits);
  return Number.isNaN(number) || Number.isInteger(value) ? value : Number(number.toPrecision(12));
};

/** For each row, what Postgres gives in the form that a record has, or "error". */
export async function postgresGives(db: PGlite, sql: string, { name }) {
  const isTime = ["timestamp", "date", "interval"].includes(name);
  const expression = isTime
    ? `extract(epoch FROM (${sql})) * 1000`
    : name === "unknown"
      ? `(${sql})::text`
      : sql;
  const found = await db.query("SELECT each_row($1) AS value", [expression]);
  return found.rows.map(({ value }) => rounded(parseJson(value ?? "null")));
}

/** For each row, what the code gives, and whether it counted the record as invalid. */
export function run(code: string) {
  const parsed = parseExpression(code);
  if (!parsed.ok) throw new Error(`${code}: ${JSON.stringify(parsed)}`);
  let isCounted = false;
  const counted = new Set();
  const find = (part) => {
    if (part?.name === "invalid") counted.add(part.args[1]);
    if (typeof part === "object" && part) Object.values(part).forEach(find);
  };
  find(parsed.expression.ast);
  const watch = (part, read) => (record) => {
    const value = read(record);
    isCounted ||= counted.has(part) && value !== null;
    return value;
  };
  const read = compileExpression(parsed.expression, { ...plainAccess, watch });
  return rows.map((value) => {
    isCounted = false;
    const result = rounded(read({ value }));
    return { value: result === 0 ? 0 : result, isCounted };
  });
}

/** The translation with its results. A condition is also run in its forms for WHERE and WHERE NOT. */
export function casementGives(sql: string) {
  const scalar = translate(treeOf(sql), scope);
  const passes = (condition: string) =>
    run(translateCondition(treeOf(condition), scope)).map(({ value }) => value === true);
  const results = run(scalar.code);
  if (scalar.type.name === "boolean") {
    const [kept, keptByNot] = [passes(sql), passes(`NOT (${sql})`)];
    const agrees = results.every(
      ({ value }, row) => kept[row] === (value === true) && keptByNot[row] === (value === false),
    );
    if (!agrees) throw new Error(`${sql} is another condition than it is a value: ${scalar.code}`);
  }
  if (!scalar.isNullable && results.some(({ value }) => value === null))
    throw new Error(`${sql} was null, but isn't nullable`);
  return { scalar, results };
}
