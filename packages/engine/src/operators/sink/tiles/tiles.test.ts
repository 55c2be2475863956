import { boardOf, tileLimits } from "@casement/topology";
import { expect, test } from "vitest";
import { Driver, NOW, source, topology } from "../../../testing/driver.ts";

const aggregates = [
  { as: "total", fn: "sum", of: "v" },
  { as: "mean", fn: "avg", of: "v" },
  { as: "high", fn: "max", of: "v" },
];
const windows = (config = {}) => ["window", { kind: "tumbling", size: "10s", aggregates, ...config }];
const totals = ["aggregate", { aggregates, forgetAfter: "1d" }];

/** Each record is [key, second, v]. Gives the answer for a tile, or for the one that the board picks. */
function run(steps, records, sinkConfig = {}) {
  const between = steps.map(([type, config], at) => ({ id: `n${at}`, type, config }));
  const drawing = (tile?) => {
    const config = { connector: "table", ...sinkConfig, ...(tile && { tiles: [tile] }) };
    const nodes = [source("in", { timeUnit: "ms" }), ...between, { id: "out", type: "sink", config }];
    return topology(
      nodes,
      nodes.slice(1).map(({ id }, at) => `${nodes[at].id}>${id}`),
    );
  };
  const driver = new Driver(drawing());
  driver.send("in", ...records.map(([k, second, v]) => ({ k, v, t: second * 1000 })));
  return (tile?) =>
    driver.inspect("tile", { node: "out", spec: boardOf(drawing(tile), driver.plan)[0].spec });
}

const pairs = ({ content }) => content.entries.map(({ label, value }) => [label, value]);
const lines = ({ content }) =>
  content.lines.map(({ label, points }) => [label, points.map(({ time, value }) => [time / 1000, value])]);

const twoWindows = [
  ["a", 1, 1],
  ["b", 2, 2],
  ["c", 3, 4],
  ["a", 11, 0.1],
  ["b", 12, 0.2],
  ["z", 20, 0],
];

test("shows the newest window, combined as its aggregate allows and to the last digit", () => {
  const ask = run([windows()], twoWindows);
  expect(ask({ show: "figure" })).toMatchObject({
    content: {
      value: 0.3,
      trend: [
        { time: 10_000, value: 7 },
        { time: 20_000, value: 0.3 },
      ],
    },
    basis: { window: { start: 10_000, end: 20_000 }, isCut: false },
    field: "total",
    combined: "sum",
  });
  expect(ask({ show: "figure", value: "high" }).content.value).toBe(0.2);
  expect(pairs(ask({ show: "ranking" }))).toEqual([
    ["b", 0.2],
    ["a", 0.1],
  ]);
  expect(ask({ show: "ranking", order: "lowest", limit: 1 }).content).toMatchObject({
    entries: [{ label: "a" }],
    of: 2,
  });
  expect(lines(ask())).toEqual([
    [
      "a",
      [
        [10, 1],
        [20, 0.1],
      ],
    ],
    [
      "b",
      [
        [10, 2],
        [20, 0.2],
      ],
    ],
    ["c", [[10, 4]]],
  ]);
  expect(lines(ask({ show: "line", combine: "sum" }))).toEqual([
    [
      null,
      [
        [10, 7],
        [20, 0.3],
      ],
    ],
  ]);
});

test("doesn't add up averages, or a total that a map has replaced, unless it is told to", () => {
  const ask = run([windows(), ["map", { set: { total: "total / 2" } }]], twoWindows);
  for (const value of ["mean", "total"])
    expect(ask({ show: "figure", value }).content.message).toContain("Choose how to combine them");
  expect(ask({ show: "figure", value: "mean", combine: "avg" }).content.value).toBe(0.15);
});

test("counts a window once however often it was updated, and a retracted session not at all", () => {
  const updated = run(
    [windows({ emit: "updates" })],
    [
      ["a", 1, 1],
      ["a", 2, 2],
      ["b", 3, 4],
    ],
  );
  expect(updated({ show: "figure" }).content.value).toBe(7);
  expect(updated({ show: "table" }).content.of).toBe(2);
  const session = ["window", { kind: "session", gap: "5s", grace: "1m", emit: "updates", aggregates }];
  const merged = run(
    [session],
    [
      ["a", 1, 1],
      ["a", 9, 2],
      ["a", 5, 4],
      ["b", 2, 8],
    ],
  );
  expect(merged({ show: "figure", combine: "sum" }).content.value).toBe(15);
  expect(pairs(merged({ show: "ranking" }))).toEqual([
    ["b", 8],
    ["a", 7],
  ]);
});

test("leaves out a window that lost rows, and says so when that is the newest", () => {
  const older = run([windows()], twoWindows, { keep: 3 });
  expect(older({ show: "figure" })).toMatchObject({
    content: { trend: [{ value: 0.3 }] },
    basis: { isCut: false },
  });
  expect(lines(older({ show: "line", combine: "sum" }))).toEqual([[null, [[20, 0.3]]]]);
  const newest = run([windows()], twoWindows, { keep: 1 });
  for (const show of ["figure", "line", "bars", "ranking"])
    expect(newest({ show }).basis).toMatchObject({ isCut: true, read: 1, total: 5 });
});

test("reads as far back as the newest window reaches, and no further than it must", () => {
  const records = Array.from({ length: 3000 }, (_, at) => [`k${at % 600}`, 10 * Math.floor(at / 600), 1]);
  const ask = run([windows()], [...records, ["end", 50, 0]]);
  expect(ask({ show: "ranking" })).toMatchObject({
    content: { of: 600 },
    basis: { isCut: false, read: 1024 },
  });
  expect(ask({ show: "figure" }).content.trend.map(({ value }) => value)).toEqual([600, 600, 600, 600, 600]);
});

test("shows the latest of plain events, counts all of them, and marks a sum of only the kept ones", () => {
  const ask = run(
    [],
    [
      ["a", 1, 100],
      ["b", 2, "x"],
      ["a", 4, 2],
      ["a", 3, 1],
    ],
    { keep: 3 },
  );
  expect(ask({ show: "figure" })).toMatchObject({ content: { value: 4 }, basis: { isCut: false } });
  expect(ask({ show: "figure", value: "v" })).toMatchObject({
    content: { value: 2 },
    basis: { isCut: false },
  });
  expect(ask({ show: "figure", value: "v", combine: "sum" })).toMatchObject({
    content: { value: 3 },
    basis: { isCut: true },
    skipped: 1,
  });
  expect(ask().content).toMatchObject({
    of: 4,
    rows: [{ timestamp: 3000 }, { timestamp: 4000 }, { key: "b" }],
  });
  expect(ask({ show: "bars", value: "w" }).content.message).toBe(
    "No row has a field w. The rows have k, v, t.",
  );
});

test("follows a table's present rows, and a top's own order", () => {
  const records = [
    ["a", 1, 9007199254740993n],
    ["b", 2, 2],
    ["c", 3, 1],
    ["c", 4, 2],
  ];
  const ask = run([totals], records);
  expect(ask({ show: "figure" }).content.value).toBe(9007199254740998n);
  expect(pairs(ask())).toEqual([
    ["a", 9007199254740993n],
    ["c", 3],
    ["b", 2],
  ]);
  expect(ask({ show: "line" }).content.message).toContain("No row has a time");
  const named = ["aggregate", { ...totals[1], groupBy: { name: "k" } }];
  const lowest = run([named, ["top", { n: 2, orderBy: [{ by: "total" }] }]], records);
  expect(pairs(lowest())).toEqual([
    ["b", 2],
    ["c", 3],
  ]);
  expect(lowest({ show: "table" }).content.rows.map(({ value }) => value.name)).toEqual(["b", "c"]);
});

test("gives no total of a table that is too large to read whole", () => {
  const ask = run(
    [totals],
    Array.from({ length: tileLimits.rowsRead + 1 }, (_, at) => [`k${at}`, 1, 1]),
  );
  expect(ask({ show: "figure" }).content.message).toContain("The table has 50,001 rows");
  expect(ask({ show: "figure", combine: "count" }).content.value).toBe(50_001);
  expect(ask().content).toMatchObject({ show: "table", of: 50_001 });
});

test("takes no time for a value, and counts rows that have no other number", () => {
  const now = NOW / 1000 - 10;
  const records = [
    ["a", now, 5],
    ["b", now + 1, 7],
  ];
  const times = "at: t, seconds: t / 1000, sent: t + 5, userId: 3";
  expect(run([["map", { value: `{ ${times}, v: v }` }]], records)({ show: "bars" }).field).toBe("v");
  expect(run([["map", { drop: ["v"] }]], twoWindows)({ show: "bars" })).toMatchObject({
    field: null,
    combined: "count",
  });
  const unkeyed = [["map", { key: "null", value: "{ at: formatTime(t), name: k, v: v }" }]];
  expect(pairs(run(unkeyed, records)({ show: "ranking" }))[0]).toEqual(["b", 7]);
});

test("follows a window through the map that SQL draws", () => {
  const value = "{ shop: name, window_start: formatTime(windowStart), sold: high == 0 ? null : total }";
  const ask = run([windows({ groupBy: { name: "k" } }), ["map", { value }]], twoWindows);
  expect(ask().field).toBe("sold");
  expect(lines(ask())).toEqual(lines(run([windows()], twoWindows)()));
  expect(ask({ show: "figure" })).toMatchObject({
    content: { value: 0.3 },
    basis: { window: { start: 10_000, end: 20_000 } },
  });
});

test("counts and sums events by stretches of time, and leaves out one that lost rows", () => {
  const seconds = Array.from({ length: 800 }, (_, at) => at / 4).filter((at) => at < 10 || at >= 15);
  const records = seconds.map((second) => ["a", second, 2]);
  const ask = run([], records);
  const start = (answer) => lines(answer)[0][1].slice(0, 4).join(" ");
  const counted = ask({ show: "line", combine: "count" });
  expect(counted.content.stretchMs).toBe(5000);
  expect(start(counted)).toBe("0,20 5,20 10,0 15,20");
  expect(start(ask({ show: "line", combine: "sum" }))).toBe("0,40 5,40 15,40 20,40");
  expect(ask({ show: "line" }).content.stretchMs).toBeNull();
  expect(start(run([], records, { keep: 777 })({ show: "line", combine: "count" }))).toBe(
    "5,20 10,0 15,20 20,20",
  );
});
