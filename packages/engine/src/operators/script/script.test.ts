import { describe, expect, test, vi } from "vitest";
import { DiskStore } from "../../state/disk/disk-store.ts";
import { Driver, sink, source, topology } from "../../testing/driver.ts";
import { FakeDisk } from "../../testing/fake-disk.ts";
import { loadScriptHost } from "./host.ts";

const scriptHost = await loadScriptHost();

/** Tests that don't reach the time limit get the longest, so that a busy machine can't fail them. */
function scripted(code, config = {}, ...after) {
  const script = {
    id: "node",
    type: "script",
    config: { code, timeLimit: "30s", ports: ["side"], ...config },
  };
  const path = ["node", ...after.map(({ id }) => id), "out"];
  return topology(
    [source("in"), script, ...after, sink("out"), sink("aside"), sink("lost")],
    [
      "in>node",
      "node.side>aside",
      "node.dropped>lost",
      ...path.slice(1).map((id, at) => `${path[at]}>${id}`),
    ],
  );
}
const start = (...args) => new Driver(scripted(...args), { scriptHost });
const each = (body) => `function process(record, ctx) {\n${body}\n}`;
const at = (t, more = {}) => ({ k: "a", t, ...more });
const counting = "ctx.store.put(record.key, (ctx.store.get(record.key) ?? 0) + 1);";

describe("forward", () => {
  test("takes what is left out from the incoming record, and sends to named ports", () => {
    const body = `ctx.forward({ value: 1 }); ctx.forward({ key: 7, timestamp: 9 }, "side"); ctx.forward({ key: null, value: null });`;
    expect(start(each(body)).send("in", at(5)).output).toEqual([
      { sink: "out", key: "a", timestamp: 5, value: 1 },
      { sink: "aside", key: "7", timestamp: 9, value: at(5) },
      { sink: "out", key: null, timestamp: 5, value: null },
    ]);
  });

  test("sends the value as it was at that moment, and later nodes can read it", () => {
    const body =
      "ctx.forward(record); record.value.n++; ctx.forward(record); record.value.n = 0; ctx.forward(record);";
    const driver = start(each(body), {}, { id: "some", type: "filter", config: { where: "n > 0" } });
    expect(driver.send("in", at(1, { n: 1 })).values()).toEqual([at(1, { n: 1 }), at(1, { n: 2 })]);
  });

  test("leaves an unchanged value's bytes as they came", () => {
    const written = [];
    const out = (record) => written.push(new TextDecoder().decode(record.jsonBytes()));
    const line = '{ "k": "a",  "t": 1, "price": 1.50 }';
    new Driver(scripted(each("ctx.forward(record)")), { scriptHost, sinks: { out } }).send("in", line);
    expect(written).toEqual([line]);
  });

  test("keeps large integers and any text, through the store too", () => {
    const body = `ctx.store.put(record.value.text, record.value);
      ctx.forward({ key: record.value.text, value: [ctx.store.entries()[0], record.value.id + 1n] });`;
    const value = at(1, { id: 9007199254740993n, text: 'é\0\n"😀\ud800' });
    expect(start(each(body)).send("in", value).output).toEqual([
      { sink: "out", key: value.text, timestamp: 1, value: [[value.text, value], 9007199254740994n] },
    ]);
  });
});

describe("the store", () => {
  test("shows a call its own writes, sorted, and gives copies", () => {
    const body = `const { store } = ctx;
      for (const key of ["b:2", "b:1", "a", "__proto__"]) store.put(key, { key });
      store.delete("a");
      store.get("b:1").key = "changed";
      ctx.forward({ value: [store.get("a") === undefined, store.entries("b:"), store.entries().length] });`;
    const entries = ["b:1", "b:2"].map((key) => [key, { key }]);
    expect(start(each(body)).send("in", at(1)).values()).toEqual([[true, entries, 3]]);
  });

  test("outlives a restart and a change of code, and can be browsed", () => {
    const driver = start(each(counting)).send("in", at(1), at(2), at(3, { k: "b" }));
    driver.restart(scripted(each(`${counting} ctx.forward({ value: ctx.store.get(record.key) });`)));
    expect(driver.send("in", at(4)).values()).toEqual([3]);
    expect(driver.inspect("script", { search: "B" }).store).toEqual({
      size: 2,
      matched: 1,
      entries: [{ key: "b", value: 1 }],
    });
  });
});

describe("punctuate", () => {
  const code = `${each(counting)} function punctuate(time, ctx) { ctx.forward({ value: [time, ctx.store.get("a")] }); }`;

  test("is called once when the clock crosses a multiple, before the record that moved it", () => {
    const driver = start(code, { every: "10s" }).send(
      "in",
      ...[3000, 9999, 10_000, 10_001, 2000, 47_000].map((t) => at(t)),
    );
    expect(driver.finish().output).toEqual([
      { sink: "out", key: null, timestamp: 10_000, value: [10_000, 2] },
      { sink: "out", key: null, timestamp: 40_000, value: [40_000, 5] },
      { sink: "out", key: null, timestamp: 50_000, value: [50_000, 6] },
    ]);
  });

  test("ends the last stretch of a file, once, and again only if more records follow", () => {
    const seconds = Array.from({ length: 700 }, (_, second) => at(second * 1000));
    const driver = start(code, { every: "10s" })
      .send("in", ...seconds)
      .finish();
    expect([driver.values().length, driver.values().at(-1)]).toEqual([70, [700_000, 700]]);
    driver.restart();
    expect(driver.send("in").finish().values()).toHaveLength(70);
    driver.restart();
    expect(driver.send("in", at(699_500)).finish().values().slice(70)).toEqual([[710_000, 701]]);
    expect(start(code, { every: "10s" }).send("in").finish().values()).toEqual([]);
  });

  test("at the end of a file still reaches a window after it", () => {
    const window = {
      id: "w",
      type: "window",
      config: { kind: "tumbling", size: "1h", groupBy: "'all'", aggregates: [{ as: "n", fn: "count" }] },
    };
    expect(
      start(code, { every: "10s" }, window).send("in", at(1), at(10_000)).finish().values(),
    ).toMatchObject([{ n: 2 }]);
  });

  test("is neither repeated nor missed after a restart", () => {
    const driver = start(code, { every: "10s" }).send("in", at(1), at(10_000));
    driver.restart();
    driver.send("in", at(10_001)).restart();
    expect(
      driver
        .send("in", at(20_000))
        .values()
        .map(([time]) => time),
    ).toEqual([10_000, 20_000]);
    expect(driver.engine.metrics().nodes.node.clock).toBe(20_000);
  });

  test("that fails is an error with its line, drops no record, and is forgotten with its code", () => {
    const failing = `${each("ctx.forward(record)")}\nfunction punctuate() { throw new Error("no"); }`;
    const driver = start(failing, { every: 10 });
    expect(driver.send("in", at(1), at(11), at(21)).values()).toHaveLength(3);
    expect(driver.values("lost")).toEqual([]);
    driver.restart();
    const { dropped, surprises } = driver.engine.metrics();
    expect(dropped).toEqual({});
    expect(surprises.filter(({ node }) => node === "node")).toMatchObject([
      {
        kind: "script-error",
        count: 2,
        message: expect.stringContaining('2 times, last on line 4 with "Error: no"'),
      },
    ]);
    driver.restart(scripted(failing.replace("throw", "return"), { every: 10 }));
    expect(driver.engine.metrics().surprises.filter(({ node }) => node === "node")).toEqual([]);
  });
});

describe("a call costs one record, and leaves the store as it was, when it", () => {
  const quick = { timeLimit: "300ms" };
  const small = { memoryLimitMb: 16 };

  test.each([
    ["throws", "throw new Error('no')", {}, "Error: no"],
    ["loops without end", "for (;;) try { for (;;); } catch {}", quick, "time limit of 300 ms"],
    ["loops inside one built-in", "Array(2 ** 32 - 1).indexOf(1)", quick, "time limit"],
    ["loops around a slow built-in", "for (;;) 'x'.repeat(1e7)", quick, "time limit"],
    ["loops around the store", "for (;;) ctx.store.get('a')", quick, "time limit"],
    ["backtracks", "/(a+)+$/.test('a'.repeat(60) + 'b')", quick, "time limit"],
    ["throws something that loops", "throw { get stack() { for (;;); } }", quick, "time limit"],
    [
      "fills its memory",
      "globalThis.all = []; for (;;) all.push(new Array(1e4).fill(0))",
      small,
      "memory limit of 16 MB",
    ],
    ["asks for too much at once", "try { new ArrayBuffer(1e9) } catch {}", small, "memory limit"],
    [
      "writes without end",
      "const s = 'x'.repeat(1e6); for (let n = 0; ; n++) ctx.store.put(n, s)",
      small,
      "at most 16 MB",
    ],
    ["recurses without end", "(function again() { again(); })()", {}, "stack overflow"],
    ["names an unknown port", "ctx.forward(record, 'sid')", {}, 'no port "sid"'],
    ["forwards a bare value", "ctx.forward(record.value)", {}, "ctx.forward({ value"],
    ["forwards a bad time", "ctx.forward({ timestamp: 'noon' })", {}, "timestamp must be"],
    ["stores what isn't JSON", "ctx.store.put('a', undefined)", {}, "must be JSON"],
    [
      "forwards a very deep value",
      "let v = []; for (let n = 0; n < 300; n++) v = [v]; ctx.forward({ value: v })",
      {},
      "nested",
    ],
    ["is async", "return (async () => {})()", {}, "can't be async"],
  ])("%s", (_, fault, config, words) => {
    const body = `${counting} ctx.forward({ value: ctx.store.get("a") }); if (record.value.bad) { ${fault} }`;
    const driver = start(each(body), config).send("in", at(1), at(2, { bad: true }), at(3));
    expect(driver.values()).toEqual([1, 2]);
    expect(driver.values("lost")).toMatchObject([
      { reason: "failed", value: at(2, { bad: true }), message: expect.stringContaining(words) },
    ]);
    expect(driver.inspect("script").store.entries).toEqual([{ key: "a", value: 2 }]);
    expect(driver.engine.metrics().dropped).toEqual({ failed: 1 });
  });
});

describe("the sandbox", () => {
  test("has nothing of the host", () => {
    const body = `const outer = ctx.store.get.constructor("return globalThis")();
      ctx.forward({ value: [outer === globalThis, typeof process.env, typeof require, typeof fetch, typeof WebAssembly] });`;
    expect(start(each(body)).send("in", at(1)).values()).toEqual([[true, ...Array(4).fill("undefined")]]);
  });

  test("hands a failure of the store to the engine, past the script's catch", () => {
    const stateBackend = new FakeDisk().backend();
    const code = each(`try { ${counting} } catch {}`);
    const driver = new Driver(scripted(code), { scriptHost, stateBackend }).send("in", at(1));
    vi.spyOn(DiskStore.prototype, "get").mockImplementationOnce(() => {
      throw new Error("EIO");
    });
    expect(() => driver.send("in", at(2))).toThrow("EIO");
  });

  test("is each node's own", () => {
    const code = `let seen = 0; ${each("ctx.forward({ value: ++seen })")}`;
    expect(
      start(code, {}, { id: "next", type: "script", config: { code } }).send("in", at(1), at(2)).values(),
    ).toEqual([1, 2]);
  });

  test("doesn't run out of memory over many records", () => {
    const driver = start(
      each(
        `${counting} ctx.store.put("last", record.value); if (record.timestamp % 2) throw record; ctx.forward({ value: record.value.pad + "!" });`,
      ),
      { memoryLimitMb: 16 },
    );
    driver.send("in", ...Array.from({ length: 600 }, (_, t) => at(t, { pad: "x".repeat(40_000) })));
    expect(driver.values()).toHaveLength(300);
  });

  test("fails every record when the script can't start", () => {
    const driver = start(`while (true);\n${each("")}`, { timeLimit: "50ms" }).send("in", at(1), at(2));
    expect(driver.values("lost").map(({ message }) => message)).toEqual(
      Array(2).fill("The script could not start. The call passed its time limit of 50 ms."),
    );
  });

  test("shows logs and errors by line, newest first, and keeps only the latest", () => {
    const driver = start(each("console.warn('got', { n: 1 });\nrecord.value.no.such;")).send("in", at(5));
    expect(driver.inspect("script").logs).toEqual([
      {
        level: "error",
        message: "TypeError: cannot read property 'such' of undefined",
        timestamp: 5,
        line: 3,
      },
      { level: "warn", message: 'got {"n":1}', timestamp: 5, line: 2 },
    ]);
    const { logs, trimmed } = start(each("for (let n = 0; n < 600; n++) console.log(n)"))
      .send("in", at(1))
      .inspect("script");
    expect([logs.length, logs[0].message, trimmed]).toEqual([500, "599", true]);
  });

  test("keeps an error with its line however much is logged, as errors too", () => {
    const body = `if (record.timestamp === 1) throw new Error("once");
      for (let n = 0; n < 600; n++) { console.log(n); console.error(n); }`;
    const { logs } = start(each(body)).send("in", at(1), at(2)).inspect("script");
    expect([logs.length, logs[0].message, logs[1].message]).toEqual([500, "599", "599"]);
    expect(logs.at(-1)).toEqual({ level: "error", message: "Error: once", timestamp: 1, line: 2 });
  });
});
