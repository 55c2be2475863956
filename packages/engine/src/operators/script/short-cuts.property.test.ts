import { stringifyJson } from "@casement/topology";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Driver, sink, source, topology } from "../../testing/driver.ts";
import { runs } from "../../testing/streams.ts";
import { loadScriptHost } from "./host.ts";
import { isPlainJson } from "./wire.ts";

const hosts = [await loadScriptHost(), await loadScriptHost({ shortCuts: false })];

const list = (part) => fc.array(part, { maxLength: 3 });
const texts = ['"a"', '"b"', '"1"', '"10"', '"__proto__"', '"null"', '""', '"1e5 -0 {"', '"n"'];
const oddTexts = ['"é😀"', '"\\u0000"', '"\\ud800"', '"\\"a"', '"\\u0061"', `"${"long ".repeat(900)}"`];
const numbers = [
  "0",
  "1",
  "-2",
  "1.5",
  "1.50",
  "2.0",
  "-0.5",
  "0.0000001",
  "999999999999999",
  "0.12345678901234",
];
const oddNumbers = [
  "-0",
  "-0.0",
  "1e3",
  "1E400",
  "9007199254740993",
  "99999999999999.99",
  "1.00000000000000000001",
];
const mostly = (usual, odd) =>
  fc.oneof({ arbitrary: fc.constantFrom(...usual), weight: 8 }, fc.constantFrom(...odd));
const text = mostly(texts, oddTexts);
const space = mostly([""], [" ", "\t"]);
const scalar = fc.oneof(text, mostly(numbers, oddNumbers), fc.constantFrom("true", "false", "null"));
const fields = (value) =>
  list(fc.tuple(space, text, value).map(([gap, name, part]) => `${gap}${name}:${gap}${part},`)).map((all) =>
    all.join(""),
  );
const value = fc.oneof(
  scalar,
  list(scalar).map((items) => `[${items}]`),
  fields(scalar).map((all) => `{${all.slice(0, -1)}}`),
);
const line = fc
  .tuple(fields(value), fc.oneof(text, scalar), fc.nat(50), value)
  .map(([first, key, time, v]) => `{${first}"k":${key},"t":${time},"v":${v}}`);

const statements = [
  "ctx.forward(record);",
  "ctx.forward({ value: JSON.parse(JSON.stringify(record.value)) });",
  "ctx.forward({ value: [Object.keys(record.value), typeof record.value.v, String(1 / record.value.v)] });",
  "ctx.store.put(record.key, record.value.v);",
  "ctx.forward({ key: record.value.v, value: record.value.v });",
  "record.value.v = 1.5; ctx.forward(record);",
  "last = record;",
];
/** A `process` of only these never reads the value. */
const blindStatements = [
  "ctx.forward();",
  "ctx.forward({ key: record.key + '', timestamp: record.timestamp + 0.5, value: last?.value ?? 0 });",
  "ctx.forward({ key: null, value: { a: record.key } }, 'side');",
  "ctx.forward({ timestamp: record.timestamp + 1, value: [ctx.store.get(record.key), ctx.store.entries('1')] });",
  "ctx.store.put(record.key, [-0, 0.1 + 0.2, NaN, 1e21, -1e-7, 2 ** 60, Infinity][record.timestamp % 7]);",
  "ctx.store.put('sum', (ctx.store.get('sum') ?? 0) + record.timestamp / 3, { expireAfter: 9 });",
  "ctx.store.put('', record.key);",
  "if (record.timestamp % 4 === 0) ctx.store.delete(record.key);",
  "ctx.timers.set(record.key, (ctx.timers.get(record.key) ?? record.timestamp) + 5);",
  "if (record.timestamp % 5 === 0) throw new Error(record.key);",
  "if (record.timestamp > 40) process = (other, ctx) => ctx.forward({ value: [other] });",
];
const bodyOf = (some) => fc.array(fc.constantFrom(...some), { minLength: 1, maxLength: 5 });
const body = fc.oneof(bodyOf(blindStatements), bodyOf([...statements, ...blindStatements]));

function run(scriptHost, code: string, lines: string[]) {
  const rows = [];
  const sinks = ["out", "aside", "lost"].map((id) => [
    id,
    (record) =>
      rows.push([
        id,
        record.key,
        record.timestamp,
        record.rawFormat,
        Buffer.from(record.jsonBytes()).toString(),
      ]),
  ]);
  const script = { id: "node", type: "script", config: { code, timeLimit: "30s", ports: ["side"] } };
  const document = topology(
    [source("in", { timeUnit: "ms" }), script, ...sinks.map(([id]) => sink(id))],
    ["in>node", "node>out", "node.side>aside", "node.dropped>lost"],
  );
  const driver = new Driver(document, { scriptHost, sinks: Object.fromEntries(sinks) });
  const state = driver.send("in", ...lines).inspect("script");
  driver.finish();
  return { rows, state, stored: stringifyJson(state.store) };
}

test("the short cuts change no row, no byte, no error and nothing that is stored", () => {
  const seen = { rows: 0, plain: 0, other: 0 };
  const property = fc.property(body, fc.array(line, { minLength: 30, maxLength: 40 }), (body, lines) => {
    const code = `let last; function process(record, ctx) {\n${body.join("\n")}\n}
      function onTimer(timer, ctx) { ctx.forward({ value: [ctx.store.get(timer.key)] }); }`;
    const [quick, plain] = hosts.map((host) => run(host, code, lines));
    expect(quick).toEqual(plain);
    seen.rows += plain.rows.length;
    for (const bytes of lines.map((each) => Buffer.from(each)))
      seen[isPlainJson(bytes, 0, bytes.length) ? "plain" : "other"]++;
  });
  // Each odd value also comes in a line that is otherwise plain.
  const alone = [...numbers, ...oddNumbers, ...oddTexts].map((v, at) => `{"k":"a","t":${3 * at},"v":${v}}`);
  const examples = [statements, blindStatements.filter((each) => !each.includes("throw"))].map((all) => [
    all,
    alone,
  ]);
  fc.assert(property, { ...runs(40), examples });
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(200);
});
