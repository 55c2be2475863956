import fc from "fast-check";
import { expect, test } from "vitest";
import { aggregateDefinitions } from "../../aggregates/index.ts";
import { through } from "../../testing/driver.ts";
import { runs } from "../../testing/streams.ts";
import {
  driverOptions,
  inTimeOrder,
  runWithRestarts,
  shuffledStream,
} from "../../testing/time-order-model.ts";

// Values are tenths, so the model can work in whole numbers.
const tenths = (values) => values.filter((v) => typeof v === "number").map((v) => Math.round(v * 10));
const add = (numbers) => numbers.reduce((sum, n) => sum + n, 0);
const distinct = (values) => [...new Map(values.map((v) => [JSON.stringify(v), v])).values()];

function best(frame, sign) {
  const ofType = (type) => frame.filter(({ v }) => typeof v === type);
  const field = ofType("number").length > 0 ? ofType("number") : ofType("string");
  return field.find(({ v }) => field.every((other) => (sign > 0 ? other.v <= v : other.v >= v)));
}

const percentile = (p) => (values) => {
  const sorted = tenths(values).sort((a, b) => a - b);
  return sorted.length === 0 ? null : sorted[Math.max(1, Math.ceil((p * sorted.length) / 100)) - 1] / 10;
};

/** Each aggregate, with its result from the frame's non-null values and its records. */
const models = [
  [{ fn: "count", of: undefined }, (_, frame) => frame.length],
  [
    { fn: "count", where: "id % 2 == 0" },
    (_, frame) => frame.filter(({ id, v }) => id % 2 === 0 && v !== null).length,
  ],
  [{ fn: "sum" }, (values) => add(tenths(values)) / 10],
  [{ fn: "sumOrNull" }, (values) => (tenths(values).length === 0 ? null : add(tenths(values)) / 10)],
  [
    { fn: "avg" },
    (values) =>
      tenths(values).length === 0
        ? null
        : expect.closeTo(add(tenths(values)) / tenths(values).length / 10, 12),
  ],
  [
    { fn: "stddev" },
    (values) => {
      const numbers = tenths(values);
      const mean = add(numbers) / numbers.length;
      return numbers.length < 2
        ? null
        : expect.closeTo(Math.sqrt(add(numbers.map((n) => (n - mean) ** 2)) / (numbers.length - 1)) / 10, 12);
    },
  ],
  // Beside a sum of the same value, only numbers count.
  [{ fn: "min" }, (values) => (tenths(values).length === 0 ? null : Math.min(...tenths(values)) / 10)],
  [{ fn: "max", of: "(v)" }, (_, frame) => best(frame, 1)?.v ?? null],
  [{ fn: "minBy", of: "id", by: "v" }, (_, frame) => best(frame, -1)?.id ?? null],
  [{ fn: "maxBy", of: "id", by: "v" }, (_, frame) => best(frame, 1)?.id ?? null],
  [{ fn: "first" }, (values) => values[0] ?? null],
  [{ fn: "last" }, (values) => values.at(-1) ?? null],
  [{ fn: "countDistinct" }, (values) => distinct(values).length],
  [{ fn: "approxDistinct" }, (values) => distinct(values).length],
  [{ fn: "collect", limit: 3 }, (values) => values.slice(0, 3)],
  [{ fn: "collect", limit: 4, distinct: true }, (values) => distinct(values).slice(0, 4)],
  ...[0, 50, 90].map((p) => [{ fn: "percentile", p }, percentile(p)]),
];
const aggregates = JSON.parse(
  JSON.stringify(models.map(([options], index) => ({ as: `a${index}`, of: "v", ...options }))),
);

const value = fc.oneof(
  { weight: 4, arbitrary: fc.integer({ min: -6, max: 12 }).map((n) => n / 10) },
  fc.constantFrom(null, "1", "b", true, 1, [1], { a: 1 }),
);
const config = fc.oneof(
  {
    weight: 3,
    arbitrary: fc.record(
      { rows: fc.integer({ min: 1, max: 9 }), size: fc.nat(14), grace: fc.nat(7), current: fc.boolean() },
      { requiredKeys: ["grace", "current"], noNullPrototype: true },
    ),
  },
  fc.record(
    { size: fc.nat(14), grace: fc.nat(7), peers: fc.constant(true) },
    { requiredKeys: ["grace", "peers"], noNullPrototype: true },
  ),
);

test("the model has every function", () => {
  expect(new Set(aggregates.map(({ fn }) => fn))).toEqual(new Set(Object.keys(aggregateDefinitions)));
});

test("gives what a scan of each frame gives, across restarts, and frees a frame that has run out", () => {
  const property = fc.property(config, shuffledStream(value), driverOptions, (config, stream, options) => {
    const { rows = Infinity, size = Infinity, grace, current, peers } = config;
    const ordered = inTimeOrder(stream, grace);
    const expected = ordered.map((record, index) => {
      const frame = ordered
        .slice(0, peers ? undefined : current ? index + 1 : index)
        .filter(({ k, t }) => k === record.k && t >= record.t - size && t <= record.t)
        .slice(-rows);
      const values = frame.map(({ v }) => v).filter((v) => v !== null);
      return {
        ...record,
        ...Object.fromEntries(models.map(([, model], at) => [`a${at}`, model(values, frame)])),
      };
    });

    const driver = runWithRestarts(
      through("running", { ...config, aggregates }, { timeUnit: "ms" }),
      stream,
      options,
    );
    driver.send("in", { k: "last", t: 10_000 });
    expect(driver.values().filter(({ k }) => k !== "last")).toEqual(expected);
    const { dropped, stateRows } = driver.engine.metrics().nodes.node;
    expect(dropped.late ?? 0).toBe(stream.length - ordered.length);
    // What is left is the last record: waiting, or as a group with one entry and a timer.
    if (size < Infinity) expect(stateRows).toBe(grace > 0 || peers ? 1 : 3);
  });
  fc.assert(property, runs(80));
});
