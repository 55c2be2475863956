import { expect, test } from "vitest";
import { sampleHistory, trace } from "../../index.ts";
import { Driver, joining, sink, source, topology } from "../../testing/driver.ts";

const lookups = { "a lookup": {}, "an asOf join": { asOf: true } };
const lefts = [
  { k: "a", t: 10, n: 1 },
  { k: "a", t: 11, n: 9 },
  { k: "b", t: 12, n: 1 },
  { k: null, t: 13, n: 1 },
];
const where = "left.n < right.n";

function withRows(config: object, isLeftTable = false) {
  const nodes = [
    source("left"),
    source("right"),
    { id: "rows", type: "latest", config: { keep: "all" } },
    ...(isLeftTable ? [{ id: "own", type: "latest", config: {} }] : []),
    { id: "node", type: "join", config: { with: "table", rightKey: "k", ...config } },
    sink("out"),
  ];
  const left = isLeftTable ? ["left>own", "own>node.left"] : ["left>node.left"];
  return topology(nodes, [...left, "right>rows", "rows>node.right", "node>out"]);
}

test.each([
  ...Object.entries(lookups).map(([name, more]) => [
    name,
    (kind) => joining({ with: "table", kind, where, ...more }),
  ]),
  ["a join with many rows", (kind) => withRows({ kind, where })],
])("in %s, each left event passes either the semi or the anti join, once and as it is", (_, documentOf) => {
  const [semi, anti] = ["semi", "anti"].map((kind) => {
    const driver = new Driver(documentOf(kind));
    driver
      .send("right", { k: "a", t: 1, n: 5 }, { k: "a", t: 2, n: 6 })
      .send("left", ...lefts)
      .finish();
    expect(driver.engine.metrics().dropped).toEqual({});
    return driver.values();
  });
  expect([semi, anti]).toEqual([lefts.slice(0, 1), lefts.slice(1)]);
});

test("an anti join of tables says which partner keeps a row out", () => {
  const driver = new Driver(withRows({ kind: "anti" }, true));
  driver.send("left", lefts[0], lefts[2]).send("right", { k: "a", t: 20 });
  expect(driver.inspect("missingFromJoin", { key: "a" }).message).toMatch(
    /as a partner. So the join leaves it out.$/,
  );
  expect(driver.inspect("missingFromJoin", { key: "b" }).message).toMatch(/So it is in the result.$/);
});

test("an event that passed a semi join is traced to itself and to its first partner", async () => {
  const { plan } = new Driver(withRows({ kind: "semi", where }));
  const rights = [0, 5, 6].map((n, t) => ({ k: "a", t, n }));
  const sampled = (values) => values.map((value) => ({ key: null, timestamp: value.t, value }));
  const history = sampleHistory(plan, { left: sampled(lefts), right: sampled(rights) }, { nowMs: 100 });
  const { records } = await trace(history, { type: "sinkRow", node: "out", number: 1 });
  expect(
    records
      .filter(({ origin }) => origin)
      .map(({ value }) => value.n)
      .sort(),
  ).toEqual([1, 5]);
});
