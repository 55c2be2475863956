import { parseJson } from "@casement/topology";
import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { storedState } from "../../index.ts";
import { Driver, sink, source, topology } from "../../testing/driver.ts";
import { runs } from "../../testing/streams.ts";
import { ListedGroups } from "./listed-groups.ts";

afterEach(() => vi.restoreAllMocks());

const value = fc.oneof(
  { weight: 4, arbitrary: fc.integer({ min: -3, max: 3 }) },
  fc.constantFrom(0.5, -0.25, 1e300, 2n ** 60n, parseJson("0.50000000000000000001"), "a", "b", null, true),
);
const event = fc.record({ g: fc.constantFrom(7, "7", "x", "x", 1.5, [7]), v: value, w: fc.nat(1) });
/** A record's items reach the top in one step. */
const step = fc.record({
  k: fc.constantFrom("a", "b", "c"),
  items: fc.array(event, { minLength: 1, maxLength: 4 }),
  next: fc.constantFrom(...Array(8).fill("go on"), "restart", "shorten"),
});
const order = (by) =>
  fc.record({ by: fc.constantFrom(...by), descending: fc.boolean(), nullsFirst: fc.boolean() });
const config = fc.record(
  {
    n: fc.integer({ min: 1, max: 4 }),
    orderBy: fc.oneof(fc.tuple(order(["it.v", "$time % 3"])), fc.tuple(order(["it.v"]), order(["it.w"]))),
    groupBy: fc.constant("it.g"),
    rankAs: fc.constantFrom("place", "it.v"),
    forgetAfter: fc.constant("5ms"),
  },
  { requiredKeys: ["n", "orderBy"] },
);

function documentOf(top) {
  const nodes = [
    source("in", { timeUnit: "ms" }),
    { id: "each", type: "flatten", config: { of: "items", as: "it" } },
    { id: "same", type: "map", config: { drop: ["t", "k", "items"] } },
    { id: "node", type: "top", config: top },
    sink("out"),
  ];
  return topology(nodes, ["in>each", "each>same", "same>node", "node>out"]);
}

/** Groups that come before the step `listsFrom` are ordered candidates, as in an older checkpoint. */
function run(top, steps, listsFrom, spilling) {
  const has = vi.spyOn(ListedGroups.prototype, "has").mockReturnValue(false);
  const driver = new Driver(documentOf(top), { spilling });
  const seen = [];
  let { n } = top;
  for (const [t, { k, items, next }] of steps.entries()) {
    if (t === listsFrom) has.mockRestore();
    driver.send("in", { t, k, items });
    seen.push(
      driver.inspect("ranking"),
      driver.inspect("table"),
      driver.inspect("missingFromTop", { key: k }),
    );
    seen.push(driver.inspect("rows", { node: "out" }));
    if (next === "shorten") n = Math.max(1, n - 1);
    if (next === "go on") continue;
    driver.restart(documentOf({ ...top, n }));
    seen.push(storedState(driver.snapshot).map(({ holds }) => holds));
  }
  return { output: driver.output, seen };
}

test("places that are kept as lists give and show what ordered candidates do", () => {
  const steps = fc.array(step, { minLength: 1, maxLength: 20, size: "max" });
  const property = fc.property(
    config,
    steps,
    fc.constantFrom(0, 0, 3),
    fc.boolean(),
    (top, all, from, spilling) => {
      expect(run(top, all, from, spilling)).toEqual(run(top, all, Infinity, false));
    },
  );
  fc.assert(property, runs(40));
});
