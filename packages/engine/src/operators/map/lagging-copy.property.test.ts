import fc from "fast-check";
import { expect, test } from "vitest";
import { count, Driver, sink, source, topology } from "../../testing/driver.ts";
import { runs } from "../../testing/streams.ts";

const table = fc.constantFrom(
  { type: "aggregate", config: { aggregates: [count, { as: "v", fn: "last", of: "v" }] } },
  { type: "top", config: { n: 2, groupBy: "[k]", orderBy: [{ by: "v" }], rankAs: "n" } },
);
const value = fc.constantFrom("{ n: n, v: v }", "{ high: v > 4 }", "v % 2 == 0 ? null : { v: v }");
const step = fc.record({
  record: fc.record({ k: fc.constantFrom("a", "b", "c"), v: fc.nat(9) }),
  next: fc.constantFrom("go on", "go on", "go on", "checkpoint", "restart"),
});

function run({ type, config }, value, steps, more: object) {
  const nodes = [
    source("in", { timeUnit: "ms" }),
    { id: "table", type, config: { ...config, ...more } },
    { id: "map", type: "map", config: { value } },
    sink("out"),
  ];
  const driver = new Driver(topology(nodes, ["in>table", "table>map", "map>out"]));
  const shown = steps.map(({ record, next }, t) => {
    const rows = driver.send("in", { ...record, t }).inspect("rows", { node: "out" });
    if (next === "checkpoint") driver.checkpoint();
    if (next === "restart") driver.restart();
    return rows;
  });
  return { shown, output: driver.output };
}

test("a sink whose copy lags behind a map shows and gives what one that is kept up does", () => {
  const property = fc.property(table, value, fc.array(step, { minLength: 10 }), (table, value, steps) => {
    // No copy lags behind a table that may forget.
    expect(run(table, value, steps, {})).toEqual(run(table, value, steps, { forgetAfter: "1d" }));
  });
  fc.assert(property, runs(30));
});
