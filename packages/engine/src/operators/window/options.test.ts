import { checkTopology } from "@casement/topology";
import { describe, expect, test } from "vitest";
import { count, Driver, NOW, through } from "../../testing/driver.ts";

const tumbling = { kind: "tumbling", size: 10, aggregates: [count] };
const window = (config) => through("window", { ...tumbling, ...config });
const results = (driver) => driver.output.filter(({ sink }) => sink === "out");
const counts = (driver) => results(driver).map(({ key, value }) => `${key} ${value.windowStart}: ${value.n}`);
const problemsOf = (config, more = {}) =>
  checkTopology({ ...window(config), ...more }).problems.map(({ code, field }) => `${code} ${field}`);

describe("named groups", () => {
  const run = (groupBy, ...records) => {
    const driver = new Driver(window({ groupBy })).send(
      "in",
      ...records.map((record) => ({ t: 1, ...record })),
    );
    driver.restart();
    return results(driver.finish()).map(({ key, value: { windowStart, windowEnd, ...rest } }) => [key, rest]);
  };

  test("one name gives its value as the key, and keeps the value's type", () => {
    expect(run({ g: "a" }, { a: 7 }, { a: "8" }, { a: true }, { a: "x" }, {}, { a: [1] })).toEqual([
      ["7", { g: 7, n: 1 }],
      ["8", { g: "8", n: 1 }],
      ["[1]", { g: [1], n: 1 }],
      ["[null]", { g: null, n: 1 }],
      ["true", { g: true, n: 1 }],
      ["x", { g: "x", n: 1 }],
    ]);
  });

  test("null shares its key with no text or list, and nor do those that make way for it", () => {
    const groups = [null, "[null]", '["[null]"]', "[nul]", [null], [[null]]];
    const rows = run({ g: "a" }, ...groups.map((a) => ({ a })));
    expect(new Map(rows.map(([key, { g }]) => [key, g]))).toEqual(
      new Map([
        ["[null]", null],
        ['["[null]"]', "[null]"],
        [JSON.stringify(['["[null]"]']), '["[null]"]'],
        ["[nul]", "[nul]"],
        ["[[null]]", [null]],
        ["[[[null]]]", [[null]]],
      ]),
    );
  });

  test("several give a list, and none gives one group", () => {
    expect(run({ g: "a", h: "b" }, { a: "x", b: 1 }, { a: "x" }, { a: "x", b: 1 })).toEqual([
      ['["x",1]', { g: "x", h: 1, n: 2 }],
      ['["x",null]', { g: "x", h: null, n: 1 }],
    ]);
    expect(run({}, { k: "a" }, {})).toEqual([["all", { n: 2 }]]);
  });

  test("keep their windows when they are renamed, and their values in empty windows", () => {
    const driver = new Driver(window({ groupBy: { g: "k" }, fill: 10 })).send("in", { k: "7", t: 1 });
    expect(driver.restart(window({ groupBy: { h: "k" }, fill: 10 })).fresh).toEqual([]);
    expect(driver.send("in", { k: "b", t: 20 }).values()).toMatchObject([
      { h: "7", n: 1 },
      { h: "7", n: 0 },
    ]);
  });

  test("can't take the name of another field", () => {
    expect(problemsOf({ groupBy: { windowEnd: "a", n: "b" } })).toEqual([
      "name-taken groupBy.windowEnd",
      "name-taken aggregates[0].as",
    ]);
  });
});

describe("fill", () => {
  test("follows the calendar", () => {
    const driver = new Driver(window({ size: "1mo", timeZone: "Europe/Berlin", fill: "70d" }));
    driver.send("in", { k: "a", t: Date.UTC(2025, 0, 15) }, { k: "b", t: Date.UTC(2025, 7, 1) });
    expect(driver.values().map(({ windowEnd, n }) => [new Date(windowEnd).toISOString(), n])).toEqual([
      ["2025-01-31T23:00:00.000Z", 1],
      ["2025-02-28T23:00:00.000Z", 0],
      ["2025-03-31T22:00:00.000Z", 0],
    ]);
  });

  test("yields in a long gap", () => {
    const driver = new Driver(window({ size: 1, fill: 1_000_000 }));
    driver.push("in", { k: "a", t: 0 }, { k: "a", t: 2_000_000 }).lane("in").end();
    driver.engine.advance({ nowMs: NOW, shouldYield: () => driver.output.length > 0 });
    expect(driver.output.length).toBeGreaterThan(0);
    expect(driver.output.length).toBeLessThan(2000);
  });

  test("is refused past its limit, and with updates", () => {
    expect(problemsOf({ size: 1, fill: 1_000_001 })).toEqual(["limit fill"]);
    expect(problemsOf({ fill: 10, emit: "updates" })).toEqual(["unknown-option fill"]);
  });
});

test("a record that would make a session too long starts the next", () => {
  const driver = new Driver(through("window", { kind: "session", gap: 5, maxSize: 8, aggregates: [count] }));
  driver.send("in", ...[0, 4, 8, 9, 12].map((t) => ({ k: "a", t })));
  expect(counts(driver.finish())).toEqual(["a 0: 3", "a 9: 2"]);
});

describe("a clock for each key", () => {
  test("makes a record late only for its own key, and shows each clock", () => {
    const driver = new Driver(window({ clock: "key" }));
    driver.send("in", { k: "fast", t: 100 }, { k: "slow", t: 1 }, { k: "slow", t: 12 }, { k: "slow", t: 2 });
    expect(driver.values("lost")).toMatchObject([{ reason: "late", clock: 12, graceNeededMs: 3 }]);
    expect(driver.inspect("timeline", { sort: "key" })).toMatchObject({
      clock: 100,
      rows: [{ clock: 100 }, { clock: 12, windows: [{ state: "closed" }, { state: "open" }] }],
    });
    expect(driver.inspect("window", { key: "slow", start: 10 }).clock).toBe(12);
    expect(counts(driver.finish())).toEqual(["slow 0: 1", "slow 10: 1", "fast 100: 1"]);
  });

  test("takes no record for an outlier because it is ahead of other keys", () => {
    const others = Array.from({ length: 150 }, (_, t) => ({ k: "slow", t }));
    const driver = new Driver(window({ clock: "key" })).push("in", { k: "fast", t: 1e6 }, ...others);
    expect(driver.finish().engine.metrics().dropped).toEqual({});
  });

  test("closes a quiet key's window while another is busy, and never opens it again", () => {
    const driver = new Driver(window({ clock: "key", size: "10s", closeAfterIdle: "5s" }));
    driver.send("in", { k: "quiet", t: 2000 });
    for (const passedMs of [4000, 7999]) {
      driver.nowMs = NOW + passedMs;
      driver.send("in", { k: "busy", t: 9999 });
    }
    expect([counts(driver), driver.advance().wakeAtMs]).toEqual([[], NOW + 8000]);
    driver.nowMs++;
    driver.advance();
    expect(counts(driver)).toEqual(["quiet 0: 1"]);

    driver.restart();
    expect(driver.send("in", { k: "quiet", t: 3000 }).engine.metrics().dropped).toEqual({ late: 1 });
    driver.nowMs += 5000;
    driver.advance();
    expect(counts(driver)).toEqual(["quiet 0: 1", "busy 0: 2"]);
  });
});
