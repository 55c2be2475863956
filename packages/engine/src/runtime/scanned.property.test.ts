import { parseJson, stringifyJson } from "@casement/topology";
import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { linesBatch } from "../index.ts";
import { count, Driver, sink, source, topology } from "../testing/driver.ts";
import { runs } from "../testing/streams.ts";
import { Port } from "./graph/port.ts";

afterEach(() => vi.restoreAllMocks());

const odd = fc.constantFrom(
  null,
  undefined,
  true,
  "7",
  "[null]",
  "é\n",
  -1,
  0.5,
  2 ** 31,
  [1],
  parseJson("0.10000000000000000001"),
);
const mostly = (usual) => fc.oneof({ weight: 12, arbitrary: usual }, odd);
const record = fc.record({
  k: mostly(fc.constantFrom("a", "b", 7, "é")),
  c: mostly(fc.constantFrom("web", "app")),
  v: mostly(fc.integer({ min: -200, max: 600 }).map((cents) => cents / 100)),
  forward: fc.oneof({ weight: 30, arbitrary: fc.nat(3) }, fc.constant(200)),
  back: fc.oneof({ weight: 4, arbitrary: fc.constant(0) }, fc.nat(25)),
  fault: fc.oneof(
    { weight: 30, arbitrary: fc.constant(null) },
    fc.constantFrom("{", "null", '{"\\u0076":1}'),
  ),
});
const batch = fc.record({
  records: fc.array(record, { minLength: 1, maxLength: 12 }),
  partition: fc.nat(1),
  restarts: fc.nat(5).map((roll) => roll === 0),
});

const grouping = fc.constantFrom({}, { groupBy: "c" }, { groupBy: { key: "k" } });
const aggregates = fc
  .subarray(["sum", "max", "avg", "last", "countDistinct"], { maxLength: 2 })
  .map((names) => [count, ...names.map((fn) => ({ as: fn, fn, of: "v" }))]);
const shape = fc.constantFrom(
  { kind: "tumbling", size: 10 },
  { kind: "hopping", size: 20, advance: 5 },
  { kind: "sliding", size: 6 },
  { kind: "session", gap: 4 },
);
const window = fc
  .tuple(shape, fc.constantFrom(0, 8), fc.constantFrom("final", "updates"))
  .map(([own, grace, emit]) => ({ type: "window", config: { ...own, grace, emit } }));
const total = fc.constantFrom({}, { forgetAfter: 6 }).map((config) => ({ type: "aggregate", config }));
const comparison = fc.oneof(
  fc.constantFrom("==", "!=", "<", "<=", ">", ">=").map((operator) => `v ${operator} 1`),
  fc.constantFrom('c == "web"', 'c != "web"', "k == 7"),
);
const where = fc.oneof(
  comparison,
  fc
    .tuple(comparison, fc.constantFrom("&&", "||", "|| !"), comparison)
    .map(([a, by, b]) => `${a} ${by}(${b})`),
);
const columns = [
  { name: "k", type: "text" },
  { name: "v", type: "number" },
  { name: "t", type: "timestamp" },
];
const sourceConfig = fc.constantFrom(
  {},
  {},
  { columns },
  { path: "in.csv" },
  { connector: "kafka", topic: "in", path: undefined, key: undefined, time: undefined },
);
const pipeline = fc
  .tuple(sourceConfig, where, fc.oneof(window, window, total), grouping, aggregates)
  .map(([own, where, node, group, aggregates]) =>
    topology(
      [
        JSON.parse(JSON.stringify(source("in", { ...(!own.topic && { timeUnit: "ms" }), ...own }))),
        { id: "some", type: "filter", config: { where } },
        { id: "node", type: node.type, config: { ...node.config, ...group, aggregates } },
        sink("out"),
        sink("lost"),
      ],
      ["in>some", "some>node", "node>out", "in.dropped>lost", "node.dropped>lost"],
    ),
  );

const encode = (lines) => new TextEncoder().encode(lines.join("\n"));

function run(document, batches, yielding) {
  const driver = new Driver(document, { yielding });
  const seen = [];
  const next = [1, 1];
  let clock = 1000;
  for (const { records, partition, restarts } of batches) {
    const timestamps = records.map(({ forward, back }) => {
      clock += forward;
      return clock - back;
    });
    const lines = records.map(
      ({ k, c, v, fault }, at) => fault ?? stringifyJson({ k, c, v, t: timestamps[at] }),
    );
    const all = linesBatch(encode(records.map(({ k }) => String(k).trim())));
    const keys = { ...all, starts: records.map(({ k }, at) => (k === null ? -1 : all.starts[at])) };
    driver.lane(`in/${partition}`).push({ ...linesBatch(encode(lines), next[partition]), keys, timestamps });
    next[partition] += lines.length;
    for (const lane of ["in/0", "in/1"]) driver.lane(lane).caughtUp(0);
    seen.push(driver.advance({ limit: 5 }), driver.engine.metrics(), driver.advance());
    for (const node of ["in", "some"]) seen.push(driver.inspect("records", { node }));
    if (document.nodes[2].type === "window") seen.push(...windowsOf(driver));
    seen.push(driver.checkpoint());
    if (restarts) driver.restore();
  }
  return { seen, output: driver.finish().output, metrics: driver.engine.metrics() };
}

function windowsOf(driver) {
  const timeline = driver.inspect("timeline");
  const some = timeline.rows.flatMap(({ key, windows }) =>
    windows.slice(-1).map(({ start, end }) => ({ key, start, end })),
  );
  return [timeline, ...some.map((each) => driver.inspect("window", each))];
}

test("records that are taken as the scanner left them give, count, show and save what whole ones do", () => {
  let [offered, taken] = [0, 0];
  const batches = fc.array(batch, { minLength: 1, maxLength: 6 });
  const property = fc.property(pipeline, batches, fc.boolean(), (document, all, yielding) => {
    const send = vi.spyOn(Port.prototype, "sendScanned");
    const quick = run(document, all, yielding);
    offered += all.flatMap(({ records }) => records).length;
    taken += send.mock.results.filter(({ value }) => value).length;
    vi.spyOn(Port.prototype, "takesScanned", "get").mockReturnValue(false);
    const plain = run(document, all, yielding);
    vi.restoreAllMocks();
    expect(quick).toEqual(plain);
  });
  fc.assert(property, runs(100));
  expect(taken).toBeGreaterThan(offered / 4);
});
