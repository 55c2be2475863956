import { graph, node } from "@casement/test-kit";
import { expect, test } from "vitest";
import { checkFields, checkTopology, traceFields } from "../index.ts";

const source = (id: string, config = {}) =>
  node(id, "source", { connector: "file", path: "in.jsonl", key: "k", time: "t", ...config });
const sink = node("out", "sink", { connector: "table" });
const through = (type: string, config: object) =>
  graph([source("in"), node("it", type, config), sink], "in>it", "it>out");
const joining = (config: object) =>
  graph([source("a"), source("b"), node("it", "join", config), sink], "a>it.left", "b>it.right", "it>out");
const twice = [0, 1].map(() => ({ name: "n", type: "text" }));

test.each([
  ["a semi join with a stream", joining({ kind: "semi", within: "1s" }), "kind"],
  ["an empty row for each key", through("aggregate", { keepEmpty: true }), "keepEmpty"],
  [
    "an empty row that is forgotten",
    through("aggregate", { groupBy: {}, keepEmpty: true, forgetAfter: 5 }),
    "keepEmpty",
  ],
  ["peers in a frame of rows", through("running", { peers: true, rows: 2 }), "peers"],
  ["peers without the record itself", through("running", { peers: true, current: false }), "peers"],
  ["a delete where all is kept", through("latest", { keep: "all", deleteWhen: "gone" }), "deleteWhen"],
  [
    "a column that is declared twice",
    graph([source("in", { columns: twice }), sink], "in>out"),
    "columns[1].name",
  ],
])("refuses %s", (_, topology, field) => {
  const errors = checkTopology(topology).problems.filter(({ severity }) => severity === "error");
  expect(errors.map((error) => error.field)).toEqual([field]);
});

test("a semi join gives its left fields, and its condition sees both sides", () => {
  const topology = joining({ with: "table", kind: "semi", where: "left.n < right.most" });
  const fieldsAt = traceFields(topology, { a: [{ k: "a", t: 1, n: 1 }], b: [{ k: "a", t: 1, most: 2 }] });
  expect(fieldsAt("out").map(({ name }) => name)).toEqual(["k", "t", "n"]);
  expect(checkFields(topology, fieldsAt)).toEqual([]);
});

test("the nodes behind a source see its columns with their declared names and types", () => {
  const columns = [
    { name: "t", type: "timestamp" },
    { name: "zip", type: "text" },
  ];
  const topology = graph([source("in", { columns }), sink], "in>out");
  const fields = traceFields(topology, { in: [{ t: "2025-01-06", ZIP: 10115 }] })("out");
  expect(fields.map(({ name, type }) => `${name} ${type}`)).toEqual(["t number", "ZIP number", "zip text"]);
});
