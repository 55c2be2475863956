import type { AggregateFunction, JsonObject, NodeType } from "@casement/topology";

/** Spans, counts and limits grow with the input, or a cost that goes by them would not show. */
export interface Scale {
  records: number;
  /** From the first record's time to the last's. */
  spanMs: number;
  /** Enough for no record to be late. */
  graceMs: number;
  isOneKey: boolean;
}

export type Step = [type: NodeType, config: JsonObject, onlyAtPort?: string];
/** Nodes in a row. In front of a join they stand on both sides unless they name one, and each side reads the same records. */
export type Job = (scale: Scale) => Step[];

/** A record is `{ k, t, id, v }`. `id` counts up with `t`, and `v` is a scattered decimal. */
const aggregates: Record<AggregateFunction, JsonObject> = {
  count: {},
  sum: { of: "v" },
  sumOrNull: { of: "v" },
  avg: { of: "v" },
  min: { of: "id" },
  max: { of: "id" },
  countDistinct: { of: "id" },
  first: { of: "v" },
  last: { of: "v" },
  percentile: { of: "v", p: 95 },
  minBy: { of: "v", by: "id" },
  maxBy: { of: "v", by: "id" },
  collect: { of: "id % 10", distinct: true, limit: 20 },
  stddev: { of: "v" },
  approxDistinct: { of: "id" },
};

const highest = { n: 3, orderBy: [{ by: "v", descending: true }] };
const counted = { aggregates: [{ as: "n", fn: "count" }] };

function withEachAggregate(
  name: string,
  job: (scale: Scale, config: JsonObject) => Step[],
  except: string[] = [],
): Record<string, Job> {
  const entries = Object.entries(aggregates).filter(([fn]) => !except.includes(fn));
  return Object.fromEntries(
    entries.map(([fn, options]) => [
      `${name}, ${fn}`,
      (scale: Scale) => job(scale, { aggregates: [{ as: "a", fn, ...options }] }),
    ]),
  );
}

const window = ({ graceMs }: Scale, config: JsonObject): Step[] => [
  ["window", { grace: graceMs, ...counted, ...config }],
];
const half = ({ spanMs }: Scale) => spanMs / 2;
/** Where all keys differ, each of a record's windows is a result, so there it has only five. */
const hopping = (scale: Scale) => ({
  kind: "hopping",
  size: half(scale),
  advance: scale.isOneKey ? 200 : half(scale) / 5,
});

/** Each row is replaced once, which takes its earlier version back out. */
const table = ({ records }: Scale): Step => ["latest", { key: `id % ${records / 2}` }];
const joinTables = (scale: Scale, config: JsonObject): Step[] => [
  table(scale),
  ["join", { with: "table", ...config }],
];

const script = `function process(record, ctx) {
  ctx.store.put(record.key + "/" + record.value.id, 1);
  ctx.store.put(record.key, (ctx.store.get(record.key) ?? 0) + 1);
}`;

/** Null for a type that keeps no state. */
export const jobs: Record<NodeType, Record<string, Job> | null> = {
  source: null,
  filter: null,
  map: null,
  route: null,
  flatten: null,
  union: null,
  sink: null,
  window: {
    tumbling: (scale) => window(scale, { kind: "tumbling", size: 50 }),
    "tumbling, time zone": (scale) => window(scale, { kind: "tumbling", size: 50, timeZone: "Asia/Kolkata" }),
    "tumbling, fill": (scale) => window(scale, { kind: "tumbling", size: 4, fill: 8 }),
    "tumbling, key clocks": (scale) => window(scale, { kind: "tumbling", size: 50, clock: "key" }),
    "tumbling, named groups": (scale) =>
      window(scale, { kind: "tumbling", size: 50, groupBy: { k: "k", odd: "id % 2" } }),
    "sessions of one record": (scale) => window(scale, { kind: "session", gap: 1 }),
    "sessions, maxSize": (scale) => window(scale, { kind: "session", gap: half(scale), maxSize: 50 }),
    ...withEachAggregate("session, updates", (scale, config) =>
      window(scale, { kind: "session", gap: 50, emit: "updates", ...config }),
    ),
    ...withEachAggregate("hopping", (scale, config) => window(scale, { ...hopping(scale), ...config })),
    ...withEachAggregate("sliding", (scale, config) =>
      window(scale, { kind: "sliding", size: half(scale), ...config }),
    ),
  },
  dedup: {
    dedup: (scale) => [["dedup", { within: half(scale) }]],
    "dedup, by id": (scale) => [["dedup", { by: "id", within: half(scale) }]],
  },
  alert: {
    alert: (scale) => [["alert", { when: "id % 3 == 0", groupBy: "id", resolveAfter: half(scale) }]],
    "alert, on silence": (scale) => [["alert", { on: "silence", silentFor: half(scale) }]],
  },
  latest: {
    latest: () => [["latest", {}]],
    "latest, keeping all": () => [["latest", { keep: "all" }]],
    "latest, by time, expiring": (scale) => [["latest", { by: "time", expireAfter: half(scale) }]],
  },
  changes: { changes: (scale) => [table(scale), ["changes", {}]] },
  aggregate: {
    ...withEachAggregate("aggregate of events", (_, config) => [["aggregate", config]]),
    ...withEachAggregate(
      "aggregate of a table",
      (scale, config) => [table(scale), ["aggregate", { groupBy: "k", ...config }]],
      ["first", "last"],
    ),
    "aggregate, forgetting": (scale) => [["aggregate", { ...counted, forgetAfter: half(scale) }]],
  },
  top: {
    "top of events": () => [["top", { ...highest, groupBy: "k" }]],
    "top of a table": (scale) => [table(scale), ["top", { ...highest, groupBy: "k" }]],
  },
  running: {
    ...withEachAggregate("running", (scale, config) => [
      ["running", { size: half(scale), grace: scale.graceMs, ...config }],
    ]),
    "running, peers": (scale) => [
      ["running", { size: half(scale), grace: scale.graceMs, peers: true, ...counted }],
    ],
    "running, rows": ({ records, graceMs }) => [
      ["running", { rows: records / 2, grace: graceMs, ...counted }],
    ],
  },
  pattern: {
    pattern: (scale) => [
      [
        "pattern",
        {
          within: half(scale),
          grace: scale.graceMs,
          steps: [
            { as: "low", where: "v < 500", times: 3 },
            { as: "high", where: "v > 900", times: 1 },
          ],
        },
      ],
    ],
  },
  join: {
    "join, stream": ({ graceMs }) => [["join", { kind: "outer", within: 10, grace: graceMs }]],
    "join, stream, where": (scale) => [
      ["join", { within: 10, grace: scale.spanMs, where: "left.id == right.id" }],
    ],
    "join, forever": () => [["join", { within: "forever", leftKey: "id", rightKey: "id" }]],
    "join, lookup": () => [["join", { with: "table", kind: "left" }]],
    "join, asOf": ({ spanMs, graceMs }) => [
      ["join", { with: "table", asOf: true, history: spanMs * 2, grace: graceMs }],
    ],
    "join, tables": (scale) => joinTables(scale, { kind: "outer" }),
    "join, foreign key": (scale) => joinTables(scale, { kind: "left", leftKey: "k" }),
    "join, many partners": (scale) => joinTables(scale, { kind: "outer", leftKey: "k", rightKey: "id" }),
    "join, anti": (scale) => joinTables(scale, { kind: "anti", leftKey: "k", rightKey: "k" }),
    "join, events and rows": () => [
      ["latest", { key: "id" }, "right"],
      ["join", { with: "table", kind: "left", leftKey: "id - id % 4", rightKey: "id - id % 4 + 4" }],
    ],
  },
  script: { script: () => [["script", { code: script }]] },
};
