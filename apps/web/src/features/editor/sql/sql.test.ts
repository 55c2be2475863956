import { runSample } from "@casement/engine";
import { drawSql } from "@casement/sql";
import { checkTopology, emptyTopology, type Topology } from "@casement/topology";
import { CompletionContext } from "@codemirror/autocomplete";
import { EditorState } from "@codemirror/state";
import { expect, test } from "vitest";
import { canvasRelations } from "./canvas-relations.ts";
import { examples } from "./examples.ts";
import { needsOf } from "./needs.ts";
import { completeSql } from "./sql-language.ts";

const minute = 60_000;
const start = Date.UTC(2026, 0, 1);
const sales = [0, 1, minute, 3 * minute].map((after, index) => ({ at: start + after, amount: 10 ** index }));

function canvas(time?: string): Topology {
  return {
    ...emptyTopology("Sales"),
    nodes: [
      {
        id: "sales",
        type: "source",
        config: { connector: "file", path: "in/sales.jsonl", ...(time && { time }) },
      },
      { id: "size", type: "route", config: { branches: [{ port: "large", where: "amount > 1" }] } },
    ],
    edges: [{ from: "sales", to: "size" }],
  };
}

test.each(examples)("the example '$title' has no error or warning", async ({ sql }) => {
  const { topology, problems } = await drawSql(sql);
  expect(problems.filter(({ severity }) => severity !== "hint")).toEqual([]);
  expect(topology?.nodes.at(-1)?.type).toBe("sink");
});

test.each([null, 0])(
  "windows go by the timestamps of a port's events, with a grace of %s",
  async (graceMs) => {
    const topology = canvas("at");
    const drawing = await drawSql(
      `SELECT window_start, sum(amount) AS total, max(event_time) AS last
     FROM TUMBLE(size_large, event_time, INTERVAL '1 minute') GROUP BY window_start`,
      { onto: { topology, relations: canvasRelations(topology, { sales }, graceMs) } },
    );
    const { plan } = checkTopology(drawing.topology ?? topology);
    if (!plan) throw new Error(JSON.stringify(drawing.problems));
    const results = runSample(
      plan,
      { sales: sales.map((value) => ({ value })) },
      { nowMs: start + 9 * minute },
    );
    expect(results.map(({ value }) => value)).toEqual([
      { window_start: "2026-01-01T00:00:00.000Z", total: 10, last: "2026-01-01T00:00:00.001Z" },
      { window_start: "2026-01-01T00:01:00.000Z", total: 100, last: "2026-01-01T00:01:00.000Z" },
      { window_start: "2026-01-01T00:03:00.000Z", total: 1000, last: "2026-01-01T00:03:00.000Z" },
    ]);
  },
);

test("events from a source without a time have no event_time", () => {
  const timed = (time?: string) => canvasRelations(canvas(time), { sales }, null).filter((each) => each.time);
  expect(timed()).toEqual([]);
  expect(timed("at").map(({ name }) => name)).toEqual(expect.arrayContaining(["sales", "size_large"]));
});

test("a script's own table hides a node of its name, and gets another id", async () => {
  const topology = canvas("at");
  const { origins } = await drawSql(
    "CREATE TABLE sales (n INT) WITH (connector = 'file', path = 'n.csv'); SELECT n FROM sales",
    { onto: { topology, relations: canvasRelations(topology, { sales }, null) } },
  );
  expect([...origins.keys()]).toContain("sales_2");
});

test("only a file that no path fits is missing", () => {
  const missing = (path: string) =>
    needsOf([{ id: "a", type: "source", config: { connector: "file", path } }], {
      files: [{ path: "in/a.csv" }],
    });
  expect(["in/a.csv", "in/", "in/*.csv", "a.csv"].map((path) => missing(path).length)).toEqual([0, 0, 0, 1]);
});

test("completes the columns of the statement's tables, and leaves whole words and new names alone", async () => {
  const relation = (name: string, column: string) => ({
    name,
    kind: "table" as const,
    columns: [{ name: column, type: "text" }],
  });
  const vocabulary = {
    relations: [relation("bid", "bid price"), relation("person", "city")],
    functions: [{ name: "lower", signature: "lower(text)", help: "" }],
  };
  async function offered(marked: string): Promise<unknown[] | undefined> {
    const state = EditorState.create({ doc: marked.replace("|", "") });
    const result = await completeSql(new CompletionContext(state, marked.indexOf("|"), false), vocabulary);
    return result?.options.map(({ label, apply }) => (typeof apply === "string" ? apply : label));
  }
  expect(await offered("SELECT b| FROM bid")).toEqual(
    expect.arrayContaining(['"bid price"', "person", "lower"]),
  );
  expect(await offered("SELECT 1 FROM person; SELECT c| FROM bid")).not.toContain("city");
  expect(await offered("SELECT * FROM p|")).toEqual(["bid", "person", "lower"]);
  expect(await offered("SELECT * FROM bid|")).toBeUndefined();
  expect(await offered("SELECT city AS c|")).toBeUndefined();
});
