import { createTopic, uniqueName, writeRecords } from "@casement/kafka-client/testing";
import { node } from "@casement/test-kit";
import { expect, inject, test } from "vitest";
import { quickStartFlags } from "../../../platform/java/java.ts";
import { spawnRunner } from "../../../server/testing/runner.ts";

const broker = inject("broker");
const patience = { interval: 250, timeout: 240_000 };
const env = {
  JDK_JAVA_OPTIONS: quickStartFlags.join(" "),
  // On a busy machine, transactions that time out are done again, and make it busier still.
  STREAMS_TRANSACTION_TIMEOUT_MS: "60000",
  // Every change goes out, so that the counts behind a table are those of the built-in engine.
  STREAMS_STATESTORE_CACHE_MAX_BYTES: "0",
};

const regions = ["EU", "EU west", "US", 1, 10, 1.5];
const orders = Array.from({ length: 90 }, (_, n) => ({
  key: `o${n % 60}`,
  timestamp: 1000 * (n + 1),
  value:
    n % 17 === 16
      ? null
      : {
          customer: n % 13 === 0 ? null : `c${n % 9}`,
          region: regions[n % 6],
          amount: (n * 37) % 101,
          items: ["pen", "ink", "Ünit"].slice(0, n % 4),
          note: n % 5 === 0 ? "7" : 7,
        },
}));
const customers = ["c0", "c1", "c2", "c3", "c4", "c5", "o1", "o2", "zz"].map((key, n) => ({
  key,
  timestamp: 90_000,
  value: { name: `Name ${n}`, limit: 20 * n, favourite: `o${n % 3}` },
}));

function drawing(topics, deploy) {
  const sum = [
    { as: "revenue", fn: "sum", of: "amount" },
    { as: "most", fn: "max", of: "amount" },
  ];
  const byAmount = [{ by: "amount", descending: true }];
  const steps = [
    ["orders", [], "source", { connector: "kafka", topic: topics.orders }],
    ["customers", [], "source", { connector: "kafka", topic: topics.customers }],
    ["open", ["orders"], "latest", {}],
    ["people", ["customers"], "latest", {}],
    ["big", ["open"], "filter", { where: "amount > 30 and note == 7" }],
    ["gross", ["big"], "map", { set: { gross: "amount * 2" } }],
    ["split", ["open"], "route", { branches: [{ port: "eu", where: "region == 'EU'" }] }],
    ["lines", ["gross"], "flatten", { of: "items", as: "item" }],
    ["revenue", ["open"], "aggregate", { groupBy: "region", aggregates: sum }],
    ["best", ["open"], "top", { groupBy: "region", n: 11, orderBy: byAmount, rankAs: "rank" }],
    ["podium", ["open"], "top", { n: 2, orderBy: byAmount }],
    [
      "named",
      ["open", "people"],
      "join",
      { with: "table", kind: "left", leftKey: "customer", where: "left.amount < right.limit" },
    ],
    ["same", ["open", "people"], "join", { with: "table", kind: "outer" }],
    ["fans", ["open", "people"], "join", { with: "table", kind: "inner", rightKey: "favourite" }],
    ["liked", ["open", "people"], "join", { with: "table", kind: "semi", rightKey: "favourite" }],
    ["strangers", ["open", "people"], "join", { with: "table", kind: "anti", leftKey: "customer" }],
    ["log", ["customers"], "latest", { keep: "all" }],
    ["both", ["liked", "log"], "union", {}],
    ["nothing", ["open"], "filter", { where: "amount < 0" }],
    ["none", ["nothing"], "aggregate", { groupBy: {}, keepEmpty: true, aggregates: sum }],
    [
      "twice",
      ["orders"],
      "pattern",
      {
        within: "1h",
        grace: "5s",
        steps: [
          { as: "low", where: "amount < 50" },
          { as: "high", where: "amount >= 50" },
        ],
      },
    ],
    ["tens", ["orders"], "window", { kind: "tumbling", size: "10s", aggregates: sum }],
    ["out", ["revenue"], "sink", { connector: "kafka", topic: uniqueName("out"), createTopic: true }],
  ];
  const edges = steps.flatMap(([to, inputs]) =>
    inputs.map((from, side) => ({ from, to, ...(inputs.length > 1 && { toPort: ["left", "right"][side] }) })),
  );
  const nodes = steps.map(([id, , type, config]) => node(id, type, config));
  return { format: 1, name: uniqueName("Shop"), deploy, nodes, edges };
}

const tables = [
  ...["open", "big", "gross", "lines", "revenue", "best", "named", "same", "fans", "out"].map((node) => ({
    node,
  })),
  ...["strangers", "both", "none"].map((node) => ({ node })),
  { node: "split", port: "eu" },
  { node: "split", port: "otherwise" },
];

/** Of a table whose rows have these keys. */
function tableQueries(table, keys) {
  const middle = keys[keys.length >> 1];
  return [
    {},
    { limit: 3, offset: 2 },
    { limit: 3, after: middle },
    { limit: 3, after: middle, sort: { path: [], descending: true } },
    { key: middle },
    { key: "absent" },
    { prefix: middle.slice(0, -1), limit: 4 },
    { search: "üNIT" },
    { limit: 4, offset: 1, sort: { path: ["amount"], descending: true } },
    { limit: 5, sort: { path: ["region"] } },
  ].map((conditions) => ({ type: "table", ...table, ...conditions }));
}

const listQueries = [
  { type: "ranking", node: "podium" },
  { type: "ranking", node: "best", search: "eu" },
  { type: "ranking", node: "best", offset: 1, limit: 2 },
  { type: "join", node: "named" },
  { type: "join", node: "fans", search: "o1" },
  { type: "join", node: "liked" },
  { type: "attempts", node: "twice" },
  { type: "waiting", node: "twice" },
  { type: "clock", node: "twice" },
];
const keyQueries = ["o1", "o2", "o3", "o5", "o13", "o16", "o30", "o52"].flatMap((key) => [
  { type: "missingFromTop", node: "podium", key },
  { type: "missingFromJoin", node: "named", key },
]);

/** What both engines must agree on. */
const compared = {
  table: ({ rows, next, total, partial }, { key, after, prefix, search }) => ({
    rows: rows.map(({ key, value }) => [key, value]),
    next,
    partial,
    // With conditions, the built-in engine leaves an outer join uncounted.
    total: (key ?? after ?? prefix ?? search) === undefined ? total : null,
  }),
  // This engine doesn't keep the rows that have no join key, or a time with any.
  join: ({ pairs, left, right, unmatched }) => ({
    pairs,
    left,
    right,
    unmatched: unmatched
      .filter(({ why }) => why !== "no-key")
      .map(({ key, why, value }) => [key, why, value]),
  }),
  missingFromJoin: ({ why, message, value, partner }) => ({
    why,
    value,
    partner,
    message: message.replace(/ Its nearest key is "\w+"\./, ""),
  }),
  clock: ({ clock, nextCloseAt }) => ({ clock, nextCloseAt }),
};

test("two instances answer as the built-in engine does: running, paused and stopped", async () => {
  const [partitions, instances] = [3, 2];
  let runner = await spawnRunner({ env });
  const topics = {
    orders: await createTopic(broker, "orders", partitions),
    customers: await createTopic(broker, "customers", partitions),
  };
  const place = (record) => ({
    ...record,
    partition: record.key.charCodeAt(record.key.length - 1) % partitions,
  });
  await writeRecords(broker, topics.orders, orders.map(place));
  await writeRecords(broker, topics.customers, customers.map(place));
  await runner.api.connections.save.mutate({ kind: "kafka", name: "default", brokers: [broker] });
  const builtin = await runner.create(drawing(topics, {}));
  const id = await runner.create(drawing(topics, { engine: "kafka-streams", instances }));
  for (const each of [id, builtin]) await runner.api.deployments.deploy.mutate({ id: each, confirmed: true });

  const inspect = (of, query) => runner.api.deployments.inspect.query({ id: of, query });
  async function answers(of, queries) {
    const all = {};
    for (let at = 0; at < queries.length; at += 20) {
      const asked = queries.slice(at, at + 20).map(async (query) => {
        const answer = await inspect(of, query);
        all[JSON.stringify(query)] = compared[query.type]?.(answer, query) ?? answer;
      });
      await Promise.all(asked);
    }
    return all;
  }
  const figures = async (of) => {
    const { nodes, surprises } = (await runner.status(of)).metrics;
    const cards = ["open", "revenue", "best", "named", "fans", "out"].map((node) => nodes[node].rows);
    const counted = surprises.filter(({ node }) => node === "big").map(({ message }) => message);
    return {
      cards,
      counted,
      open: nodes.twice.openAttempts,
      waiting: nodes.twice.waiting,
      clock: nodes.twice.clock,
    };
  };
  for (const each of [builtin, id])
    await expect
      .poll(() => runner.status(each), patience)
      .toMatchObject({ state: "running", metrics: { read: 99 } });

  const queries = [...listQueries];
  for (const table of tables) {
    const { rows } = await inspect(builtin, { type: "table", ...table });
    queries.push(
      ...tableQueries(
        table,
        rows.map(({ key }) => key),
      ),
    );
  }
  const expected = await answers(builtin, queries);
  const expectedFigures = await figures(builtin);
  expect(expectedFigures.counted).not.toEqual([]);
  await expect.poll(() => answers(id, queries), { ...patience, timeout: 60_000 }).toEqual(expected);
  expect(await answers(id, keyQueries)).toEqual(await answers(builtin, keyQueries));
  // Looking has counted nothing.
  await expect.poll(() => figures(id), { ...patience, timeout: 30_000 }).toEqual(expectedFigures);
  await expect(inspect(id, { type: "table", node: "orders" })).rejects.toThrow("Its records are events");

  for (const path of ["rows/revenue/records?key=EU", "windows/tens/records?key=o25&start=80000"]) {
    const traced = async (of) => (await runner.http("GET", `/api/v1/deployments/${of}/${path}`)).json();
    const { records } = await traced(builtin);
    expect(records).not.toEqual([]);
    await expect
      .poll(() => traced(id), patience)
      .toMatchObject({ complete: true, checked: "result", records });
  }

  const file = await runner.http("GET", `/api/v1/deployments/${id}/tables/out?format=jsonl`);
  expect(file.text.trim().split("\n")).toHaveLength(regions.length);

  await runner.api.deployments.pause.mutate({ id });
  await expect
    .poll(async () => (await runner.status(id)).streams.instances.map(({ state }) => state), patience)
    .toEqual(Array(instances).fill("paused"));
  expect(await answers(id, queries)).toEqual(expected);
  const history = { type: "rowHistory", node: "people", key: "c1" };
  expect((await inspect(id, history)).changes).toMatchObject([{ op: "insert", after: { name: "Name 1" } }]);

  await runner.api.deployments.stop.mutate({ id });
  await runner.api.deployments.stop.mutate({ id: builtin });
  await runner.process.kill();
  runner = await spawnRunner({ data: runner.data });
  expect(await answers(id, queries)).toEqual(expected);
  expect(await figures(id)).toEqual(expectedFigures);
  expect((await inspect(id, history)).changes).toHaveLength(1);
  const reply = await runner.http("GET", `/api/v1/deployments/${id}/rows/people?key=c1`);
  expect(reply.json()).toMatchObject({ rows: [{ key: "c1", value: { name: "Name 1" } }], total: 9 });
  await expect(inspect(id, keyQueries[0])).rejects.toThrow("The deployment is stopped");
}, 600_000);
