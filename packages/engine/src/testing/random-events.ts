// Random pipelines of events. Every value has `k`, `v` and `ids`, so that any node can follow any other. Each node puts
// into `ids` those of the values that it made a result of, so a result says by itself which source records it is from.

import type { Dice } from "@casement/topology";

const oneOf = <Item>(dice: Dice, items: readonly Item[]): Item => items[dice.below(items.length)];
const aggregates = [
  { as: "ids", fn: "collect", of: "ids" },
  { as: "v", fn: "sum", of: "v" },
];
const idle = { closeAfterIdle: 700 };

interface Stage {
  nodes: { id: string; type: string; config: object }[];
  edges: string[];
  output: string;
}

/** The node, and a map behind it that restores the fields. */
function stage(id: string, from: string, type: string, config: object, value?: string, port = ""): Stage {
  const nodes = [{ id, type, config }];
  const edges = type === "join" ? [`${from}>${id}.left`, `b>${id}.right`] : [`${from}>${id}`];
  if (value === undefined) return { nodes, edges, output: id + port };
  const map = { id: `${id}Fields`, type: "map", config: { value } };
  return { nodes: [...nodes, map], edges: [...edges, `${id}${port}>${map.id}`], output: map.id };
}

const SUM = `function process(record, ctx) {
  const before = ctx.store.get(record.key) ?? { v: 0, ids: [] };
  const sum = { k: record.key, v: before.v + record.value.v, ids: [...before.ids, record.value.ids] };
  if (record.value.v === 0) ctx.store.delete(record.key);
  else ctx.store.put(record.key, sum);
  ctx.forward({ value: sum });
}`;

const BATCH = `function process(record, ctx) {
  ctx.store.put("all", [...(ctx.store.get("all") ?? []), record.value.ids]);
}
function punctuate(time, ctx) {
  const ids = ctx.store.get("all");
  ctx.store.delete("all");
  if (ids) ctx.forward({ key: "x", value: { k: "x", v: ids.length, ids } });
}`;

const QUIET = `function process(record, ctx) {
  ctx.store.put(record.key, [...(ctx.store.get(record.key) ?? []), record.value.ids], { expireAfter: 700 });
  ctx.timers.set(record.key, record.timestamp + 400);
}
function onTimer({ key }, ctx) {
  const ids = ctx.store.get(key);
  ctx.forward({ value: { k: key, v: ids.length, ids } });
}`;

const JOINED = "{ k: $key, v: left.v ?? right.v, ids: [left.ids, right.ids] }";

const stateless = {
  filter: (id, from) => stage(id, from, "filter", { where: "v != 2" }),
  map: (id, from) => stage(id, from, "map", { key: 'k == "z" ? "x" : k', set: { k: 'k == "z" ? "x" : k' } }),
  route: (id, from) =>
    stage(id, from, "route", { branches: [{ port: "high", where: "v == 3" }] }, undefined, ".otherwise"),
  flatten: (id, from) => stage(id, from, "flatten", { of: "v == 1 ? [1, 2] : [1]", as: "item" }),
};

const windowOf = (shape) => (id, from, dice) =>
  stage(
    id,
    from,
    "window",
    { ...shape, ...idle, grace: oneOf(dice, [0, 500]), aggregates },
    "{ k: $key, v: v, ids: ids }",
  );

/** What these give for some of their inputs doesn't depend on when a clock closed what. */
const anywhere = {
  tumbling: windowOf({ kind: "tumbling", size: 2000 }),
  join: (id, from, dice) =>
    stage(
      id,
      from,
      "join",
      { with: "stream", within: 600, grace: 60_000, kind: oneOf(dice, ["inner", "left", "outer"]) },
      JOINED,
    ),
  forever: (id, from) => stage(id, from, "join", { with: "stream", within: "forever" }, JOINED),
  pattern: (id, from) =>
    stage(
      id,
      from,
      "pattern",
      {
        within: 3000,
        grace: 300,
        ...idle,
        steps: [
          { as: "p", where: "v < 2" },
          { as: "q", where: "v > 0" },
        ],
      },
      "{ k: $key, v: q.v, ids: [p.ids, q.ids] }",
    ),
};

/** These go by the order of arrival, which a node that holds records back would change. */
const first = {
  lookup: (id, from, dice) =>
    stage(id, from, "join", { with: "table", kind: oneOf(dice, ["inner", "left"]) }, JOINED),
  dedup: (id, from) => stage(id, from, "dedup", { within: 400 }),
  script: (id, from) => stage(id, from, "script", { code: SUM }),
};

const last = {
  hopping: windowOf({ kind: "hopping", size: 2000, advance: 1000 }),
  sliding: windowOf({ kind: "sliding", size: 1000 }),
  session: windowOf({ kind: "session", gap: 600 }),
  running: (id, from, dice) =>
    stage(id, from, "running", {
      ...oneOf(dice, [{ rows: 3 }, { size: 1500 }, {}, { size: 1500, peers: true }]),
      grace: 300,
      ...idle,
      aggregates,
    }),
  asOf: (id, from) => stage(id, from, "join", { with: "table", asOf: true, grace: 300 }, JOINED),
  timer: (id, from) => stage(id, from, "script", { code: BATCH, every: 1000 }),
  keyTimer: (id, from) => stage(id, from, "script", { code: QUIET, ...idle }),
  rows(id, from) {
    const join = stage(id, from, "join", { with: "table", rightKey: "k" }, JOINED);
    const table = { id: "table", type: "latest", config: { key: "v" } };
    const edges = join.edges.map((edge) => edge.replace(/^b>/, "table>"));
    return { ...join, nodes: [table, ...join.nodes], edges: ["b>table", ...edges] };
  },
  timedOut: (id, from) =>
    stage(
      id,
      from,
      "pattern",
      { within: 500, steps: [{ as: "p", times: 3 }] },
      "{ ids: map(p, item => item.ids) }",
      ".timedOut",
    ),
  changes(id, from) {
    const sums = stage(`${id}Sums`, from, "aggregate", { aggregates });
    const events = stage(id, sums.output, "changes", {}, "after");
    return { ...events, nodes: [...sums.nodes, ...events.nodes], edges: [...sums.edges, ...events.edges] };
  },
  alert: (id, from) => stage(id, from, "alert", { when: "v > 1", ...idle }, "record"),
  repeats: (id, from) => stage(id, from, "dedup", { within: 60_000 }, undefined, ".repeats"),
};

export const KINDS = Object.keys({ ...stateless, ...anywhere, ...first, ...last }).sort();

/** From the sources "a" and "b", through one or two nodes with state. Every other run takes the next kind. */
export function randomStages(dice: Dice, run: number): Stage & { kinds: string[] } {
  const all = { nodes: [], edges: [], output: "a", kinds: [] };
  const add = (choices, kind = oneOf(dice, Object.keys(choices))) => {
    const next = choices[kind](`${kind}${all.kinds.length}`, all.output, dice);
    all.nodes.push(...next.nodes);
    all.edges.push(...next.edges);
    all.kinds.push(kind);
    all.output = next.output;
  };
  if (dice.chance(0.6)) add(stateless);
  const hasTwo = run % 2 === 1;
  if (hasTwo) add({ ...anywhere, ...first });
  if (dice.chance(0.3)) add({ map: stateless.map, flatten: stateless.flatten });
  const alone = { ...anywhere, ...first, ...last };
  const names = Object.keys(alone);
  if (hasTwo) add({ tumbling: anywhere.tumbling, hopping: last.hopping, session: last.session });
  else add(alone, names[(run / 2) % names.length]);
  return all;
}
