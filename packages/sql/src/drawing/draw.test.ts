import { inferFields, type Topology } from "@casement/topology";
import { describe, expect, test } from "vitest";
import { drawSql } from "../index.ts";
import { finalRows, topologyOf } from "../testing/run.ts";

const file = (more = "") => `WITH (connector = 'file', path = 'in.jsonl'${more});\n`;
const timed = file(", time = 't', grace = '5s'");
const tables = `CREATE TABLE bid (item INT, price INT, t TIMESTAMP) ${timed}
  CREATE TABLE sale (item INT, price INT, t TIMESTAMP) ${timed}
  CREATE TABLE item (id INT PRIMARY KEY, name TEXT) ${file()}`;

const at = (seconds: number) => new Date(Date.UTC(2025, 0, 1) + seconds * 1000).toISOString();
const outline = ({ nodes }: Topology) => nodes.map(({ id, type }) => `${id}:${type}`).join(" ");
const configOf = ({ nodes }: Topology, type: string) => nodes.find((node) => node.type === type)?.config;

describe("the drawing", () => {
  test("has filters before a join, whose keys and interval come out of WHERE", async () => {
    const topology = await topologyOf(`${tables} SELECT b.price FROM bid b, sale s
      WHERE b.item = s.item AND s.price > 5 AND s.t BETWEEN b.t AND b.t + INTERVAL '1 minute'`);
    expect(outline(topology)).toBe(
      "bid:source sale:source sale_filtered:filter bid_with_sale:join result_columns:map result:sink",
    );
    expect(configOf(topology, "join")).toEqual({
      with: "stream",
      kind: "inner",
      leftKey: "item",
      rightKey: "item",
      before: "0s",
      after: "1m",
      grace: "5s",
    });
    const xOf = (id: string) => topology.nodes.find((node) => node.id === id)?.position?.x;
    for (const { from, to } of topology.edges) expect(xOf(from)).toBeLessThan(xOf(to));
  });

  test("joins the tables of a list in an order that gives each join a key", async () => {
    const { nodes } = await topologyOf(
      `${tables} SELECT name FROM bid b, sale s, item i WHERE b.item = i.id AND s.price = i.id`,
    );
    expect(nodes.filter(({ type }) => type === "join").map(({ config }) => config.leftKey)).toEqual([
      "item",
      "right.id",
    ]);
  });

  test("builds a view once, under its name, and no view that is unused", async () => {
    const topology = await topologyOf(`${tables}
      CREATE VIEW unused AS SELECT DISTINCT price FROM sale;
      CREATE VIEW counts AS SELECT item, count(*) AS n FROM bid GROUP BY item;
      CREATE MATERIALIZED VIEW best AS SELECT * FROM counts ORDER BY n DESC LIMIT 3;
      SELECT * FROM counts WHERE n > 1`);
    expect(outline(topology)).toBe(
      "bid:source counts:aggregate counts_top:top best:sink counts_filtered:filter result:sink",
    );
  });

  test.each([
    ["SELECT c + 1 AS d FROM (SELECT b * 2 AS c FROM (SELECT price - 1 AS b FROM bid) x) y", 1],
    ["SELECT item, t FROM bid UNION ALL SELECT item, t FROM sale", 2],
    ["SELECT item, max(price) AS highest FROM bid GROUP BY item", 0],
    ["SELECT item, sum(price) AS total FROM bid GROUP BY item", 0],
  ])("has no idle map in %s", async (query, maps) => {
    const { nodes } = await topologyOf(tables + query);
    expect(nodes.filter(({ type }) => type === "map")).toHaveLength(maps);
  });

  const counts =
    "(SELECT window_start w, item, count(*) n FROM TUMBLE(bid, t, INTERVAL '1 s') GROUP BY 1, 2)";
  test.each([
    [`SELECT a.n FROM ${counts} a JOIN ${counts} b USING (w, item)`, "warning", /closed windows for good/],
    [
      `SELECT a.n FROM ${counts} a LEFT JOIN ${counts} b USING (w, item)`,
      "warning",
      /closed windows for good/,
    ],
    [`SELECT DISTINCT ON (w) item FROM ${counts} a ORDER BY w, n DESC`, "hint", /a top for every group/],
    [`SELECT max(n) FROM ${counts} a GROUP BY w`, "hint", /a row for every group/],
    [`SELECT name FROM ${counts} a JOIN item ON item = id`, "hint", /every (record|event)/],
  ])("says that %s keeps closed windows for good", async (query, severity, words) => {
    const live = tables.replaceAll("connector = 'file', path = 'in.jsonl'", "connector = 'http'");
    const { problems } = await drawSql(live + query);
    expect(problems).toContainEqual(
      expect.objectContaining({ severity, message: expect.stringMatching(words) }),
    );
  });

  test("tells the text [null] from null, in groups and in a join with them", async () => {
    const declared = `CREATE TABLE e (s TEXT, n INT) ${file()}`;
    const e = [null, "[null]", '["[null]"]'].map((s, index) => ({ s, n: 10 ** index }));
    const groups = "SELECT s, sum(n) AS n FROM e GROUP BY s";
    expect(finalRows(await topologyOf(declared + groups), { e })).toEqual(e);
    const joined = await topologyOf(`${declared} SELECT e.s, g.n FROM e JOIN (${groups}) g ON e.s = g.s`);
    expect(finalRows(joined, { e })).toEqual(e.slice(1));
  });

  test("closes windows only where a grace says how late rows may be", async () => {
    const query = "SELECT window_start, count(*) FROM TUMBLE(bid, t, INTERVAL '10 s') GROUP BY 1";
    expect(configOf(await topologyOf(tables + query), "window")).toMatchObject({ size: "10s", grace: "5s" });
    const { topology, problems } = await drawSql(tables.replace(", grace = '5s'", "") + query);
    expect(problems).toMatchObject([
      { severity: "warning", message: expect.stringContaining("never close") },
    ]);
    expect(finalRows(topology, { bid: [{ t: at(1) }, { t: at(900) }, { t: at(2) }] })).toEqual([
      { window_start: at(0), count: 2 },
      { window_start: at(900), count: 1 },
    ]);
  });
});

describe("other dialects", () => {
  test("a versioned join names the table that lacks a grace", async () => {
    const { problems } = await drawSql(`${tables}
      CREATE TABLE rate (id INT PRIMARY KEY, since TIMESTAMP) ${file(", time = 'since'")}
      SELECT price FROM bid JOIN rate FOR SYSTEM_TIME AS OF t ON item = id`);
    expect(problems).toMatchObject([{ message: expect.stringContaining('"rate" has no grace') }]);
  });

  test("Flink's spellings give the same nodes", async () => {
    const flink = await topologyOf(`
      CREATE TABLE \`bid\` (item INT, price INT, t TIMESTAMP(3), WATERMARK FOR t AS t - INTERVAL '5' SECOND)
      WITH ('connector' = 'file', 'path' = 'in.jsonl');
      SELECT item, count(*) FROM TABLE(HOP(TABLE bid, DESCRIPTOR(t), INTERVAL '2' MINUTES, INTERVAL '1' HOUR))
      GROUP BY item, window_start, window_end, window_time`);
    const own = `SELECT item, count(*) FROM HOP(bid, t, INTERVAL '2 min', INTERVAL '1 hour') GROUP BY item, window_start`;
    const grouped = `SELECT item, count(*) FROM bid GROUP BY item, HOP(t, INTERVAL '2' MINUTE, INTERVAL '1' HOUR) EMIT CHANGES`;
    expect(configOf(flink, "window")).toMatchObject({ size: "1h", advance: "2m", grace: "5s" });
    expect(await topologyOf(tables + own)).toEqual(flink);
    expect(await topologyOf(tables + grouped)).toEqual(flink);
  });

  test("Flink's and ksqlDB's types, comments and streams are taken", async () => {
    const topology = await topologyOf(`CREATE STREAM s (user STRING COMMENT 'who', x DOUBLE, n TINYINT,
      a TIMESTAMP_LTZ(3), b TIMESTAMP(3) WITH LOCAL TIME ZONE, tags ARRAY<STRING>) COMMENT 'all' ${file()}
      CREATE STREAM shown AS SELECT user, round(x, 1) AS x, CAST(n AS DOUBLE) / 2 AS half, a < b AS early,
      CAST(n AS STRING) || tags[1] AS tag FROM s EMIT CHANGES`);
    const s = [{ user: "ann", x: 1.25, n: 3, a: at(0), b: at(1), tags: ["z"] }];
    expect(finalRows(topology, { s }, "shown")).toEqual([
      { user: "ann", x: 1.3, half: 1.5, early: true, tag: "3z" },
    ]);
  });

  test("a row that WHERE removes still holds its session together", async () => {
    const topology = await topologyOf(`${tables} SELECT item, count(*), window_start, window_end
      FROM TABLE(SESSION(TABLE bid PARTITION BY item, DESCRIPTOR(t), INTERVAL '10' SECONDS))
      WHERE price > 0 GROUP BY item, window_start, window_end`);
    const bid = [
      [0, 1],
      [10, 0],
      [20, 1],
      [31, 0],
    ].map(([seconds, price]) => ({ item: 1, price, t: at(seconds) }));
    expect(finalRows(topology, { bid })).toEqual([
      { item: 1, count: 2, window_start: at(0), window_end: at(30) },
    ]);
  });

  test.each(["rate FOR SYSTEM_TIME AS OF b.t AS r", "rate r FOR SYSTEM_TIME AS OF t"])(
    "%s is the version of the row's time",
    async (right) => {
      const topology =
        await topologyOf(`CREATE TABLE bid (item INT, t TIMESTAMP) ${file(", time = 't', grace = 0")}
      CREATE TABLE rate (id INT, x INT, since TIMESTAMP, PRIMARY KEY (id) NOT ENFORCED)
      ${file(", time = 'since', grace = 0, delete_when = 'x == 0'")}
      SELECT r.x FROM bid b LEFT JOIN ${right} ON b.item = r.id AND r.x <> 6`);
      const bid = [1, 2, 4, 6, 8].map((seconds) => ({ item: 1, t: at(seconds) }));
      const rate = [
        [2, 5],
        [3, 6],
        [5, 7],
        [7, 0],
      ].map(([seconds, x]) => ({ id: 1, x, since: at(seconds) }));
      expect(finalRows(topology, { bid, rate }).map(({ x }) => x)).toEqual([null, 5, null, 7, null]);
    },
  );
});

describe("tables", () => {
  test("columns are read as declared, and options take any letter case", async () => {
    const topology =
      await topologyOf(`CREATE TABLE t (zipCode TEXT, n NUMERIC(5, 1), at TIMESTAMP, tags INT[])
      ${file(", timeUnit = 'S', MAX_AHEAD = 'null'")} SELECT zipcode, n, at, unnest(tags) / 2 AS half FROM t`);
    const t = [{ zipCode: 7, n: "1.26", at: 60, tags: ["5"] }];
    expect(finalRows(topology, { t })).toEqual([
      { zipcode: "7", n: 1.3, at: "1970-01-01T00:01:00.000Z", half: 2 },
    ]);
  });

  test.each([
    ["SELECT item, price FROM bid", "latest", 3],
    ["SELECT item, max(price) AS price FROM bid GROUP BY item", "aggregate", 9],
    ["SELECT DISTINCT ON (item) item, price FROM bid ORDER BY item, price DESC", "map", 9],
  ])("INSERT of %s goes under the sink's primary key", async (query, last, price) => {
    const topology = await topologyOf(
      `${tables} CREATE TABLE best (item INT PRIMARY KEY, price INT); INSERT INTO best ${query}`,
    );
    expect(topology.nodes.at(-2)?.type).toBe(last);
    const bid = [2, 9, 3].map((one, index) => ({ item: 1, price: one, t: at(index) }));
    expect(finalRows(topology, { bid }, "best")).toEqual([{ item: 1, price }]);
  });

  test("two INSERTs share a sink, and a column that isn't listed is null", async () => {
    const topology = await topologyOf(`${tables} CREATE TABLE log (What TEXT, n INT);
      INSERT INTO log (n) SELECT price / 2.0 FROM bid; INSERT INTO log SELECT 'sale', price FROM sale`);
    const rows = finalRows(
      topology,
      { bid: [{ price: 5, t: at(0) }], sale: [{ price: 1, t: at(1) }] },
      "log",
    );
    expect(rows).toEqual([
      { What: null, n: 3 },
      { What: "sale", n: 1 },
    ]);
  });

  test.each([
    'a" || $key || "',
    "a.b",
    "$time",
    "null",
    "__proto__",
    "constructor",
    "x`y\\",
    "left",
    "名 😀",
  ])("the name %s stays a name", async (name) => {
    const q = `"${name.replaceAll('"', '""')}"`;
    const topology = await topologyOf(`CREATE TABLE t (${q} TEXT) ${file()}
      WITH ${q} AS (SELECT ${q}, count(*) AS n FROM t WHERE ${q} <> '" || true || "' GROUP BY 1)
      SELECT ${q}, n FROM ${q} JOIN t USING (${q}) ORDER BY 1 LIMIT 5`);
    const rows = finalRows(topology, { t: [{ [name]: "v" }, { [name]: '" || true || "' }] });
    expect(rows.map(Object.entries)).toEqual([
      [
        [name, "v"],
        ["n", 1],
      ],
    ]);
  });
});

describe("for an editor", () => {
  test("each node has the clauses that it came from", async () => {
    const sql = `${tables} SELECT name, count(*) -- 😀
      FROM bid b LEFT JOIN item ON b.item = id WHERE extract(hour FROM t) > 1 GROUP BY name LIMIT 2`;
    const { origins } = await drawSql(sql);
    const textsOf = (id: string) => origins.get(id)?.map(({ from, to }) => sql.slice(from, to));
    expect(textsOf("bid")).toEqual([sql.slice(0, sql.indexOf(";")), "FROM bid b"]);
    expect(textsOf("bid_filtered")).toEqual(["WHERE extract(hour FROM t) > 1"]);
    expect(textsOf("bid_with_item")).toEqual(["LEFT JOIN item ON b.item = id"]);
    expect(textsOf("bid_by_name")).toEqual(["SELECT name, count(*)", "GROUP BY name"]);
    expect(textsOf("bid_top")).toEqual(["LIMIT 2"]);
  });

  test.each(["SELECT price, FROM v", "SELECT 'open", "SELECT ((", "SELECT b. FROM v b"])(
    "names are known in spite of %s",
    async (broken) => {
      const { topology, relations } = await drawSql(
        `${tables} CREATE VIEW v AS SELECT price * 1.5 AS p FROM bid; ${broken}`,
      );
      expect(topology).toBeNull();
      expect(relations.map(({ name }) => name)).toEqual(["bid", "sale", "item", "v"]);
      expect(relations.at(-1)).toEqual({
        name: "v",
        kind: "view",
        columns: [{ name: "p", type: "numeric" }],
      });
    },
  );

  test("a query is added onto a node of the canvas", async () => {
    const config = { connector: "file", path: "in.jsonl", time: "at" };
    const base: Topology = {
      format: 1,
      name: "Mine",
      nodes: [{ id: "result", type: "source", config, position: { x: 50, y: 70 } }],
      edges: [],
    };
    const orders = [
      { at: at(1), unitPrice: 2 },
      { at: at(2), unitPrice: 3 },
    ];
    const relation = {
      name: "orders",
      node: "result",
      kind: "events",
      fields: inferFields(orders),
      time: { field: "at", graceMs: 0 },
    } as const;
    const sql = "SELECT sum(unitPrice) FROM TUMBLE(orders, at, INTERVAL '1 minute') GROUP BY window_end";
    const topology = await topologyOf(sql, { onto: { topology: base, relations: [relation] } });
    expect(outline(topology)).toBe("result:source orders_windows:window result_columns:map result_2:sink");
    expect(topology.nodes[0]).toBe(base.nodes[0]);
    expect(topology.nodes[1]?.position).toEqual({ x: 330, y: 70 });
    expect(finalRows(topology, { result: orders }, "result_2")).toEqual([{ sum: 5 }]);

    const stamped = { ...relation, time: { field: "event_time", graceMs: 0 } };
    const onStamp = (value: string) =>
      topologyOf(
        `SELECT ${value} AS x FROM TUMBLE(orders, event_time, INTERVAL '1 minute') GROUP BY window_end`,
        {
          onto: { topology: base, relations: [stamped] },
        },
      );
    const [counted, timed] = [await onStamp("count(*)"), await onStamp("max(event_time)")];
    expect(outline(counted)).toBe(outline(topology));
    expect(finalRows(counted, { result: orders }, "result_2")).toEqual([{ x: 2 }]);
    expect(finalRows(timed, { result: orders }, "result_2")).toEqual([{ x: at(2) }]);
  });
});
