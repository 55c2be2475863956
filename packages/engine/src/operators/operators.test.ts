import { describe, expect, test } from "vitest";
import { count, Driver, joining, sink, source, through, topology } from "../testing/driver.ts";

const encode = (text) => new TextEncoder().encode(text);
const decode = (bytes) => bytes && new TextDecoder().decode(bytes);

describe("dropped records", () => {
  test("say why, what and where, and the stream goes on", () => {
    const driver = new Driver(through("window", { kind: "tumbling", size: 10, aggregates: [count] }));
    driver.send("in", { k: "a", t: 7 }, '{"k":', { k: "a" }, { t: 8 }, { k: "a", t: 9 }).finish();
    expect(driver.output.filter((row) => row.sink === "lost")).toMatchObject([
      { key: null, timestamp: 7, value: { reason: "unreadable", value: '{"k":', line: 2 } },
      { key: "a", timestamp: 7, value: { reason: "bad-time", value: { k: "a" }, line: 3 } },
      { key: null, timestamp: 8, value: { reason: "no-key", value: { t: 8 } } },
    ]);
    expect(driver.values()).toMatchObject([{ n: 2 }]);
    expect(driver.engine.metrics()).toMatchObject({
      read: 5,
      written: 4,
      dropped: { unreadable: 1, "bad-time": 1, "no-key": 1 },
    });
  });

  test("include those that the connector could not decode, with partition and offset", () => {
    const driver = new Driver(through("filter", { where: "true" }));
    const unreadable = new Map([[0, { text: "??", message: "No such schema." }]]);
    driver.lane("in/2").push({ count: 1, values: [null], positions: 41, unreadable });
    driver.advance();
    expect(driver.values("lost")).toEqual([
      {
        reason: "unreadable",
        value: "??",
        message: "No such schema.",
        partition: 2,
        offset: 41,
        node: "in",
        key: null,
        timestamp: 0,
      },
    ]);
  });

  test("include those that a sink gives up on", () => {
    const tasks = { id: "node", type: "sink", config: { connector: "http", url: "https://tasks.example/" } };
    const driver = new Driver(
      topology([source("in"), tasks, sink("lost")], ["in>node", "node.dropped>lost"]),
    );
    driver
      .send("in", { t: 1 }, { t: 2 })
      .engine.reject("node", { key: "a", timestamp: 1, value: 5 }, { status: 400 });
    expect(driver.values("lost")).toEqual([
      { reason: "failed", value: 5, status: 400, node: "node", key: "a", timestamp: 1 },
    ]);
    expect(driver.engine.metrics().nodes.node).toMatchObject({ in: 2, out: 1, dropped: { failed: 1 } });
  });

  test("include a join's keyless records on a side that isn't kept", () => {
    const driver = new Driver(joining({ kind: "left", within: 1 }))
      .send("left", { t: 1 })
      .send("right", { t: 1 });
    expect(driver.engine.metrics().nodes.node).toMatchObject({ out: 1, dropped: { "no-key": 1 } });
  });
});

describe("a Kafka record", () => {
  const headers = [{ name: "trace", value: encode("x1") }];
  function sendThrough(type, config, text = '{ "n": 1.0, "big": 12345678901234567890 }') {
    const nodes = [
      { id: "in", type: "source", config: { connector: "kafka", topic: "in" } },
      { id: "node", type, config },
      { id: "out", type: "sink", config: { connector: "kafka", topicFrom: '"to-" + $headers.trace' } },
    ];
    const written = [];
    const out = (record, topic) => {
      const { key, rawKey, raw, headers, value } = record;
      let pointedAt = null;
      record.pointAtRawKey({ setRange: (bytes, start, end) => (pointedAt = bytes.subarray(start, end)) });
      expect(pointedAt).toEqual(rawKey);
      written.push({ key, rawKey: decode(rawKey), raw: decode(raw), headers, value, topic });
    };
    const driver = new Driver(topology(nodes, ["in>node", "node>out"]), { sinks: { out } });
    const bytes = encode(`42${text ?? ""}`);
    const value = { starts: [text === null ? -1 : 2], ends: [bytes.length] };
    const keys = { bytes, starts: [0], ends: [2] };
    driver
      .lane("in/1")
      .push({ count: 1, bytes, ...value, keys, positions: 9, timestamps: [5], headers: () => headers });
    driver.advance();
    return written[0];
  }

  test("goes out byte for byte if nothing changed it", () => {
    const raw = '{ "n": 1.0, "big": 12345678901234567890 }';
    const where =
      '$key == "42" && $partition == 1 && $offset == 9 && $time == 5 && big > 12345678901234567889';
    expect(sendThrough("filter", { where })).toMatchObject({
      key: "42",
      rawKey: "42",
      raw,
      headers,
      topic: "to-x1",
    });
    expect(sendThrough("map", { key: "n" })).toMatchObject({ key: "1", rawKey: null, raw });
  });

  test("keeps its key's bytes, its headers and every digit when its value is changed", () => {
    const value = { big: 12345678901234567890n, m: 2 };
    expect(sendThrough("map", { set: { m: "n + 1" }, drop: ["n"] })).toMatchObject({
      rawKey: "42",
      raw: null,
      headers,
      value,
    });
  });

  test("stays a tombstone", () => {
    expect(sendThrough("filter", { where: "true" }, null)).toMatchObject({ raw: null, value: null });
  });
});

describe("map", () => {
  test("sets a field named __proto__ like any other, and leaves the copy on another edge alone", () => {
    const map = { id: "node", type: "map", config: { set: JSON.parse('{"__proto__":"t"}'), drop: ["t"] } };
    const driver = new Driver(
      topology([source("in"), map, sink("out"), sink("copy")], ["in>node", "in>copy", "node>out"]),
    );
    driver.send("in", { t: 1 });
    expect(JSON.stringify(driver.output.map(({ value }) => value))).toBe('[{"__proto__":1},{"t":1}]');
  });

  test("matches a CSV header in any letter case", () => {
    const driver = new Driver(
      through("map", { set: { price: "price * 2" }, drop: ["t"] }, { path: "in.csv" }),
    );
    driver.lane("in").push({ count: 1, values: [{ T: 1, Price: 2 }], positions: 2 });
    expect(driver.finish().values()).toEqual([{ Price: 4 }]);
  });
});

test("a number and its digits are one key, and other spellings of it are not", () => {
  const driver = new Driver(through("window", { kind: "tumbling", size: 10, aggregates: [count] }));
  const keys = [7, "7", "07", 7.5, -7, 10, 0, "0", "", 999_999_999, "999999999", 1e9, "1000000000"];
  driver.send("in", ...keys.map((k) => ({ k, t: 1 }))).restart();
  driver.send("in", { k: "10", t: 1 }).finish();
  expect(driver.output.map(({ key, value }) => `${key}:${value.n}`).join(" ")).toBe(
    ":1 -7:1 0:2 07:1 10:2 1000000000:2 7:2 7.5:1 999999999:2",
  );
});

test("windows that close together come out by end, and then by timestamp", () => {
  const driver = new Driver(
    through("window", { kind: "tumbling", size: 10, grace: 100, aggregates: [count] }),
  );
  driver.send("in", { k: "a", t: 15 }, { k: "a", t: 9 }, { k: "b", t: 12 }, { k: "c", t: 2 }).finish();
  expect(driver.output.map(({ timestamp }) => timestamp)).toEqual([2, 9, 12, 15]);
});
