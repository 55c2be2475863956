import { parseDuration } from "@casement/topology";
import { describe, expect, test } from "vitest";
import { Driver, through } from "../../testing/driver.ts";
import { loadScriptHost } from "./host.ts";

const scriptHost = await loadScriptHost();

/** Each record says what its call does. A timer forwards itself and the keys of the store. */
const code = (inTimer = "") => `function process({ key, value }, ctx) {
  if ("set" in value) ctx.timers.set(key, value.set);
  if (value.cancel) ctx.timers.delete(key);
  if ("life" in value) ctx.store.put(key, value.t, { expireAfter: value.life });
  if (value.bad) throw new Error("no");
  if (value.show) ctx.forward({ value: { timer: ctx.timers.get(key), keys: keysIn(ctx) } });
}
const keysIn = (ctx) => ctx.store.entries().map(([key]) => key).join("");
function onTimer(timer, ctx) {
  ctx.forward({ value: { keys: keysIn(ctx), ...(timer.atEnd && { atEnd: true }) } });
  ${inTimer}
}
function punctuate(time, ctx) { ctx.forward({ key: "punctuate", value: { keys: keysIn(ctx) } }); }`;

const scripted = (config = {}) => through("script", { code: code(), timeLimit: "30s", ...config });
const at = (t, k, more = {}) => ({ t, k, ...more });
const calls = (driver) => driver.output.map(({ key, timestamp }) => `${key}@${timestamp}`);
const keysSeen = (driver) => driver.values().map(({ keys }) => keys);

describe.each([
  ["in memory", {}],
  ["on disk, yielding at every chance", { yielding: true, spilling: true }],
])("%s", (_, options) => {
  const start = (config) => new Driver(scripted(config), { scriptHost, ...options });

  test("timers fire once when the clock reaches them, by time and key, before the record that moved it", () => {
    const driver = start().send(
      "in",
      at(1, "c", { set: 9 }),
      at(2, "b", { set: 10 }),
      at(3, "a", { set: 10 }),
    );
    expect(calls(driver.send("in", at(8, "x")))).toEqual([]);
    driver.restart();
    driver.send("in", at(10, "x", { show: true })).restart();
    expect(calls(driver.send("in", at(11, "x")))).toEqual(["c@9", "a@10", "b@10", "x@10"]);
    expect(driver.engine.metrics().nodes.node.stateBytes).toBeLessThan(
      start()
        .send("in", at(1, "a", { set: 9 }))
        .engine.metrics().nodes.node.stateBytes,
    );
  });

  test("a key has one timer, which can be moved either way, read and cancelled", () => {
    const driver = start().send(
      "in",
      ...[at(1, "a", { set: 10 }), at(2, "a", { set: 30 }), at(3, "a", { set: 20.9, show: true })],
      ...[at(4, "b", { set: 10 }), at(5, "b", { show: true }), at(6, "b", { cancel: true, show: true })],
    );
    expect(driver.values().map(({ timer }) => timer)).toEqual([20, 10, undefined]);
    expect(driver.inspect("script").timers).toEqual({
      size: 1,
      matched: 1,
      entries: [{ key: "a", time: 20 }],
    });
    expect(calls(driver.send("in", at(99, "x"))).slice(3)).toEqual(["a@20"]);
  });

  test("a timer for a time that has passed fires right after its call, and a late entry gets its whole life", () => {
    const driver = start().send("in", at(100, "x"), at(1, "a", { set: 5, life: 10, show: true }));
    expect(calls(driver)).toEqual(["a@1", "a@5"]);
    expect(driver.inspect("script").store.entries).toEqual([{ key: "a", value: 1, expiresAt: 110 }]);
  });

  test("an entry is gone when the clock reaches its expiry, which each put sets anew", () => {
    const driver = start().send("in", ...["a", "b", "c"].map((key) => at(0, key, { life: 10 })));
    driver.send("in", at(5, "b", { life: 10 }), at(5, "c", { life: null })).restart();
    driver.send("in", ...[9, 10, 14, 15, 1000].map((t) => at(t, "x", { show: true })));
    expect(keysSeen(driver)).toEqual(["abc", "bc", "bc", "c", "c"]);
    expect(driver.inspect("script").store.entries).toEqual([{ key: "c", value: 5 }]);
  });

  test("within one move of the clock, each call sees the store as it was at its time", () => {
    const driver = start({ every: 20 }).send(
      "in",
      ...[
        at(0, "a", { set: 10, life: 10 }),
        at(0, "b", { set: 20, life: 20 }),
        at(0, "c", { set: 21, life: 21 }),
      ],
      at(25, "x", { show: true }),
    );
    expect(calls(driver)).toEqual(["a@10", "punctuate@20", "b@20", "c@21", "x@25"]);
    expect(keysSeen(driver)).toEqual(["abc", "bc", "bc", "c", ""]);
  });

  test("a failed call changes no timer and no expiry", () => {
    const driver = start().send(
      "in",
      at(0, "a", { set: 10, life: 20 }),
      ...[at(1, "a", { set: 5, life: 1, bad: true }), at(2, "a", { cancel: true, bad: true })],
    );
    expect([calls(driver.send("in", at(10, "x"))), keysSeen(driver)]).toEqual([["a@10"], ["a"]]);
  });

  test("the end of the input fires each pending timer once, and one that repeats goes on with more input", () => {
    const driver = start({ code: code("ctx.timers.set(timer.key, timer.timestamp + 10);") });
    driver.send("in", at(0, "a", { set: 10, life: 40 }), at(25, "b", { set: 90, life: 99 })).finish();
    expect(calls(driver)).toEqual(["a@10", "a@20", "a@30", "b@90"]);
    expect(driver.values().slice(1)).toEqual([
      { keys: "a" },
      { keys: "ab", atEnd: true },
      { keys: "b", atEnd: true },
    ]);
    driver.restart();
    driver.send("in").finish().restart();
    expect(calls(driver.send("in", at(45, "x"))).slice(4)).toEqual(["a@40"]);
  });

  test("a silent stream fires timers, punctuates and expires entries only with closeAfterIdle", () => {
    const after = (config, quietMs) => {
      const driver = start({ every: 8000, ...config }).send("in", at(1000, "a", { set: 6000, life: "6s" }));
      driver.nowMs += quietMs;
      const { wakeAtMs } = driver.advance();
      return [calls(driver), driver.inspect("script").store.size, wakeAtMs && wakeAtMs - driver.nowMs];
    };
    const idle = { closeAfterIdle: "2s" };
    expect(after({}, 60_000)).toEqual([[], 1, null]);
    expect(after(idle, 4999)).toEqual([[], 1, 1]);
    expect(after(idle, 5000)).toEqual([["a@6000"], 1, 1000]);
    expect(after(idle, 7000)).toEqual([["a@6000", "punctuate@8000"], 0, 8000]);
  });
});

const start = (config) => new Driver(scripted(config), { scriptHost });

test.each([
  ["throws", code("throw new Error('no');"), 'on line 11 with "Error: no"'],
  ["sets a timer that is no later", code("ctx.timers.set('b', timer.timestamp);"), "a time after its own"],
  ["has been edited away", "function process() {}", "defines no function onTimer"],
])("an onTimer that %s is undone and counted, and not tried again", (_, edited, words) => {
  const driver = start().send("in", at(0, "a", { set: 10 }));
  driver.restart(scripted({ code: edited }));
  expect(driver.send("in", at(10, "x"), at(20, "x")).output).toEqual([]);
  expect(driver.engine.metrics().surprises.filter(({ kind }) => kind === "script-error")).toMatchObject([
    { count: 1, message: expect.stringMatching(`^onTimer failed once .*${words}`) },
  ]);
});

test.each([
  ["ctx.timers.set('a', '10m')", "A timer's time must be"],
  ["ctx.timers.set('a', NaN)", "A timer's time must be"],
  ["ctx.timers.set({}, 1)", "A key must be"],
  ["onTimer = null; ctx.timers.set('a', 1)", "defines no function onTimer"],
  ["const key = 'x'.repeat(1e6); for (let n = 0; ; n++) ctx.timers.set(n + key, 1)", "at most 16 MB"],
  ["ctx.store.put('a', 1, '10m')", "{ expireAfter: "],
  ["ctx.store.put('a', 1, { ttl: 5 })", 'no option "ttl"'],
  ...["0", "'ten'", "'-1s'", "NaN", "Infinity", "[5]"].map((life) => [
    `ctx.store.put('a', 1, { expireAfter: ${life} })`,
    "expireAfter must be",
  ]),
])("%s is refused", (body, words) => {
  const driver = start({
    code: `function onTimer() {} function process(_, ctx) { ${body} }`,
    memoryLimitMb: 16,
  });
  const { logs, store, timers } = driver.send("in", at(1, "a")).inspect("script");
  expect([logs[0].message, store.size, timers.size]).toEqual([expect.stringContaining(words), 0, 0]);
});

test("expireAfter reads a duration as a node's options do", () => {
  const lives = ["1.1s", "1h30m", "2d 5 min", "250ms", "250", " 7 s "];
  const driver = start().send("in", ...lives.map((life, key) => at(0, key, { life })));
  expect(driver.inspect("script").store.entries.map(({ expiresAt }) => expiresAt)).toEqual(
    lives.map(parseDuration),
  );
});
