// Random graphs of tables, each node with the SQL that defines its rows. Every row has the same four fields, so that any
// node can follow any other: a decimal `a`, text `b`, a small whole number `c`, and `x`, which is only compared.
//
// A query gives its table after every step at once, as (step, key, a, b, c, x). The input is `events`, in which each
// step has all records up to its own, with their `t`, `gone` and `arrival`.

import type { Dice } from "@casement/topology";

export interface TableNode {
  id: string;
  kind: string;
  /** The last gives the table, on `port`. */
  nodes: { id: string; type: string; config: object }[];
  port?: string;
  edges: string[];
  sql: string;
}

const oneOf = <Item>(dice: Dice, items: readonly Item[]): Item => items[dice.below(items.length)];
export const outputOf = ({ id, port }: TableNode) => (port ? `${id}.${port}` : id);
const list = (...parts: string[]) => `'[' || ${parts.join(" || ',' || ")} || ']'`;
const json = (value: string) => `coalesce(to_json(${value})::varchar, 'null')`;

export function randomRecords(dice: Dice, count: number) {
  return Array.from({ length: count }, (_, index) => ({
    k: oneOf(dice, ["k1", "k2", "k3", "k4", "k5", "k10", 'k"']),
    t: 1000 + index * 2 - (dice.chance(0.25) ? dice.below(12) : 0),
    gone: dice.chance(0.2),
    a: oneOf(dice, [null, 0.1, 0.2, 0.3, -0.3, 0, 2, 10, 19.99, -7.5]),
    b: oneOf(dice, [null, "eu", "eu", "us", "u", "k1", "k2"]),
    c: oneOf(dice, [null, 0, 1, 1, 2, 3, -1]),
    x: null,
  }));
}

const conditions = [
  ["a > 0.1", "a > 0.1"],
  ['b == "eu"', "b = 'eu'"],
  ["c < 2", "c < 2"],
  ["b != null", "b is not null"],
];

function aggregates(dice: Dice, order: string | null) {
  const ties = order ?? "key";
  const pick = (of: string, by: string) =>
    `first(${of} order by ${by}, ${ties}) filter (${of} is not null and #)`;
  const values = (of: string) =>
    `coalesce(list(${of} order by ${ties}) filter (${of} is not null and #), [])`;
  const rank = "greatest(1, ceil(count(c) filter (#) * P / 100))::int";
  const p = oneOf(dice, [0, 25, 50, 90, 100]);
  const choices: Record<string, [object, string][]> = {
    a: [
      [{ fn: "sum", of: "a" }, "coalesce(sum(a) filter (#), 0)"],
      [{ fn: "sumOrNull", of: "a" }, "sum(a) filter (#)"],
      [{ fn: "min", of: "a" }, "min(a) filter (#)"],
      [{ fn: "max", of: "a" }, "max(a) filter (#)"],
      [{ fn: "maxBy", of: "a", by: "b" }, pick("a", "b desc").replace("#", "b is not null and #")],
    ],
    b: [
      [{ fn: "min", of: "b" }, "min(b) filter (#)"],
      [{ fn: "max", of: "b" }, "max(b) filter (#)"],
      [{ fn: "minBy", of: "b", by: "a" }, pick("b", "a").replace("#", "a is not null and #")],
    ],
    c: [
      [{ fn: "count" }, "count(*) filter (#)"],
      [{ fn: "count", of: "a" }, "count(a) filter (#)"],
      [{ fn: "countDistinct", of: "a" }, "count(distinct a) filter (#)"],
      [{ fn: "approxDistinct", of: "b" }, "count(distinct b) filter (#)"],
      [
        { fn: "percentile", of: "c", p },
        `(list(c order by c) filter (c is not null and #))[${rank.replace("P", p)}]`,
      ],
    ],
    x: [
      [{ fn: "avg", of: "a" }, "avg(a) filter (#)"],
      [{ fn: "stddev", of: "a" }, "stddev_samp(a) filter (#)"],
      [{ fn: "collect", of: "b", limit: 3 }, `${values("b")}[1:3]`],
      [
        { fn: "collect", of: "c", limit: 3, distinct: true },
        `list_filter(${values("c")}, lambda v, i: list_position(${values("c")}, v) = i)[1:3]`,
      ],
    ],
  };
  if (order !== null) {
    choices.b.push([{ fn: "first", of: "b" }, pick("b", "t")]);
    choices.a.push([{ fn: "last", of: "a" }, pick("a", "t desc, arrival desc")]);
  }
  return Object.entries(choices).map(([as, options]) => {
    const [config, text] = oneOf(dice, options);
    const [where, test] = dice.chance(0.25) ? oneOf(dice, conditions) : [undefined, "true"];
    const sql = text.replaceAll("#", test);
    return {
      config: { as, ...config, where },
      sql: `${as === "x" ? `to_json(${sql})::varchar` : sql} as ${as}`,
    };
  });
}

type Make = (
  dice: Dice,
  id: string,
  from: TableNode | null,
  other: TableNode,
) => Omit<TableNode, "id" | "kind">;

function single(id: string, type: string, config: object, from: TableNode | null, sql: string) {
  return { nodes: [{ id, type, config }], edges: [`${from ? outputOf(from) : "in"}>${id}`], sql };
}

const aggregate: Make = (dice, id, from) => {
  const [groupBy, key, hasKey] = oneOf(dice, [
    [undefined, "key", "true"],
    ["b", "b", "b is not null"],
    ["c", "c::varchar", "c is not null"],
    [{}, "'all'", "true"],
    [{ g: "b" }, "coalesce(b, '[null]')", "true"],
    [{ g: "b", h: "c" }, list(json("b"), json("c")), "true"],
  ]);
  const columns = aggregates(dice, from ? null : "t, arrival");
  const results = columns.map(({ sql }) => sql);
  const input = from?.id ?? "events";
  const keepEmpty = key === "'all'" && dice.chance(0.6);
  const overNothing = `union all select * from (select distinct step from events except select step from ${input}),
    (select 'all', ${results} from ${input} where false)`;
  const sql = `select step, ${key}, ${results} from ${input} where ${hasKey} group by 1, 2 ${keepEmpty ? overNothing : ""}`;
  const config = { groupBy, keepEmpty, aggregates: columns.map(({ config }) => config) };
  return single(id, "aggregate", config, from, sql);
};

const top: Make = (dice, id, from) => {
  const [n, ties, isRanked] = [1 + dice.below(4), dice.chance(0.5), dice.chance(0.5)];
  const groupBy = oneOf(dice, [undefined, undefined, "b", "c"]);
  const orderBy = Array.from({ length: 1 + dice.below(2) }, () => ({
    by: oneOf(dice, ["a", "b", "c"]),
    descending: dice.chance(0.5),
    nullsFirst: dice.chance(0.3),
  }));
  const group = groupBy ?? "'all'";
  const order = `partition by step, ${group} order by ${orderBy.map(({ by, descending, nullsFirst }) => `${by} ${descending ? "desc" : "asc"} nulls ${nullsFirst ? "first" : "last"}`)}`;
  const ranked = `select *, row_number() over (${order}, ${from ? "key" : "arrival"}) as place,
    ${ties ? `rank() over (${order})` : "place"} as ranked from ${from?.id ?? "events"} where ${group} is not null`;
  const sql = `select step, ${list(json(group), "place")}, a, b, ${isRanked ? "ranked" : "c"}, x from (${ranked}) where ranked <= ${n}`;
  return single(id, "top", { n, ties, groupBy, orderBy, rankAs: isRanked ? "c" : undefined }, from, sql);
};

const latest: Make = (dice, id) => {
  const [by, expireAfter] = [oneOf(dice, ["arrival", "time"]), oneOf(dice, [undefined, undefined, 9, 20])];
  const [key, column] = dice.chance(0.7) ? [undefined, "key"] : ["b", "b"];
  const sql = `select step, ${column}, a, b, c, x from events where ${column} is not null
    qualify row_number() over (partition by step, ${column} order by ${by === "time" ? "t desc, " : ""}arrival desc) = 1
      and not gone and t + ${expireAfter ?? 1e9} > max(t) over (partition by step)`;
  return single(id, "latest", { key, by, expireAfter, deleteWhen: "gone" }, null, sql);
};

const all: Make = (dice, id) => {
  const [key, column] = dice.chance(0.5) ? [undefined, "key"] : ["b", "b"];
  const place = `row_number() over (partition by step, ${column} order by arrival)`;
  const sql = `select step, ${list(json(column), place)}, a, b, c, x from events`;
  return single(id, "latest", { key, keep: "all" }, null, sql);
};

const semiOrAnti: Make = (dice, id, from, other) => {
  const kind = oneOf(dice, ["semi", "anti"]);
  const [leftKey, rightKey] = oneOf(dice, [[], ["b"], ["b", "b"], ["c", "c"], [undefined, "b"]]);
  const where = dice.chance(0.5) ? "left.a > right.a" : undefined;
  return {
    nodes: [{ id, type: "join", config: { with: "table", kind, leftKey, rightKey, where } }],
    edges: [`${outputOf(from)}>${id}.left`, `${outputOf(other)}>${id}.right`],
    sql: `select * from ${from.id} l where ${kind === "anti" ? "not" : ""} exists (select 1 from ${other.id} r where l.step = r.step
      and l.${leftKey ?? "key"}::varchar = r.${rightKey ?? "key"}::varchar ${where ? "and l.a > r.a" : ""})`,
  };
};

const union: Make = (_, id, from, other) => {
  const side = (name: string, table: TableNode) =>
    `select step, ${list(json(`'${name}'`), json("key"))}, a, b, c, x from ${table.id}`;
  return {
    nodes: [{ id, type: "union", config: {} }],
    edges: [`${outputOf(from)}>${id}.left`, `${outputOf(other)}>${id}.right`],
    sql: `${side("left", from)} union all ${side("right", other)}`,
  };
};

const join: Make = (dice, id, from, other) => {
  const kind = oneOf(dice, ["inner", "left", "outer"]);
  const [leftKey, rightKey] = [0, 1].map(() => oneOf(dice, [undefined, undefined, "b", "c"]));
  const where = dice.chance(0.3) ? "left.a >= right.a" : undefined;
  const isShared = kind === "outer" && !leftKey && !rightKey && !where;
  const key = isShared
    ? "coalesce(l.key, r.key)"
    : kind !== "outer" && !rightKey
      ? "l.key"
      : list(json("l.key"), json("r.key"));
  return {
    nodes: [
      { id: `${id}Join`, type: "join", config: { with: "table", kind, leftKey, rightKey, where } },
      { id, type: "map", config: { value: "{ a: left.a, b: right.b, c: right.c ?? left.c, x: right.x }" } },
    ],
    edges: [`${outputOf(from)}>${id}Join.left`, `${outputOf(other)}>${id}Join.right`, `${id}Join>${id}`],
    sql: `select coalesce(l.step, r.step), ${key}, l.a, r.b, coalesce(r.c, l.c), r.x
      from ${from.id} l ${kind === "outer" ? "full" : kind} join ${other.id} r on l.step = r.step
      and l.${leftKey ?? "key"}::varchar = r.${rightKey ?? "key"}::varchar ${where ? "and l.a >= r.a" : ""}`,
  };
};

const ofEvents: Record<string, Make> = { latest, all, aggregate, top };
const ofTables: Record<string, Make> = {
  aggregate,
  top,
  join,
  semiOrAnti,
  union,
  filter(dice, id, from) {
    const [where, test] = oneOf(dice, conditions);
    return single(id, "filter", { where }, from, `select * from ${from.id} where ${test}`);
  },
  map(dice, id, from) {
    const [config, columns, test] = oneOf(dice, [
      [{ set: { a: "a + c" } }, "a + c, b, c, x", "true"],
      [{ drop: ["a"] }, "null, b, c, x", "true"],
      [{ value: "c > 0 ? { a: a * 2, b: b } : null" }, "a * 2, b, null, null", "c > 0"],
    ]);
    return single(id, "map", config, from, `select step, key, ${columns} from ${from.id} where ${test}`);
  },
  route(dice, id, from) {
    const [[first, isFirst], [second, isSecond]] = [oneOf(dice, conditions), oneOf(dice, conditions)];
    const match = oneOf(dice, ["first", "all"]);
    const [port, test] = oneOf(dice, [
      ["one", isFirst],
      ["two", match === "all" ? isSecond : `${isSecond} and (${isFirst}) is not true`],
      ["otherwise", `(${isFirst}) is not true and (${isSecond}) is not true`],
    ]);
    const branches = [
      { port: "one", where: first },
      { port: "two", where: second },
    ];
    return {
      ...single(id, "route", { branches, match }, from, `select * from ${from.id} where ${test}`),
      port,
    };
  },
  flatten(dice, id, from) {
    const keepEmpty = dice.chance(0.5);
    const config = { of: "c > 1 ? [a, 1, c] : c > 0 ? [a] : []", as: "a", keepEmpty };
    const sql = `select step, ${list(json("key"), json("i"))}, case i when 0 then a when 1 then 1 when 2 then c end, b, c, x
      from ${from.id} ${keepEmpty ? "left" : "inner"} join range(3) items(i) on i < case when c > 1 then 3 when c > 0 then 1 end`;
    return single(id, "flatten", config, from, sql);
  },
  /** To events and back, within the step. */
  changes: (_, id, from) => ({
    nodes: [
      { id: `${id}Changes`, type: "changes", config: {} },
      { id: `${id}After`, type: "map", config: { value: "after" } },
      { id, type: "latest", config: {} },
    ],
    edges: [`${outputOf(from)}>${id}Changes`, `${id}Changes>${id}After`, `${id}After>${id}`],
    sql: `select * from ${from.id}`,
  }),
};

export function randomRoot(dice: Dice, id: string): TableNode {
  const kind = oneOf(dice, ["latest", "latest", "latest", "all", "aggregate", "top"]);
  return { id, kind, ...ofEvents[kind](dice, id, null, null) };
}

/** It takes one or two of the `earlier` tables, most often recent ones. */
export function randomFollower(dice: Dice, id: string, earlier: TableNode[], wanted?: string): TableNode {
  const kind =
    wanted ??
    oneOf(dice, [...Object.keys(ofTables), "aggregate", "aggregate", "top", "top", "join", "semiOrAnti"]);
  const from = earlier[earlier.length - 1 - dice.skewedBelow(earlier.length)];
  return { id, kind, ...ofTables[kind](dice, id, from, oneOf(dice, earlier)) };
}
