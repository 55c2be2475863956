import { chain, fileSource, node, tableSink, times } from "@casement/test-kit";
import { checkTopology } from "@casement/topology";
import type { Dice } from "./dice.ts";

const each = (body: string) => `function process(record, ctx) {\n${body}\n}`;
const counting = "ctx.store.put(record.key, (ctx.store.get(record.key) ?? 0) + 1);";

/** A script with a sink on each port. A time limit that is not to be reached is the longest, for a busy machine. */
function scriptCase(seed: string, config: object, values: (object | string)[], unsteady: string[] = []) {
  const script = node("script", "script", { timeLimit: "30s", ports: ["side", "ü "], ...config });
  const topology = chain(fileSource({ timeUnit: "ms" }), script, tableSink());
  topology.nodes.push(tableSink("aside"), node("steady", "map", { drop: unsteady }), tableSink("lost"));
  topology.edges.push(
    { from: "script", fromPort: "side", to: "aside" },
    { from: "script", fromPort: "dropped", to: "steady" },
    { from: "steady", to: "lost" },
  );
  const lines = values.map((value, t) =>
    typeof value === "string" ? `{"k":"a","t":${t},"v":${value}}` : JSON.stringify({ k: "a", t, ...value }),
  );
  return { seed, topology, plan: checkTopology(topology).plan, inputs: { in: lines } };
}

/** Each fault costs its record, and the count that the next one gives shows that its writes were undone. */
function faultsCase(seed: string, config: object, faults: string[], unsteady: string[] = []) {
  const choices = faults.map((fault, at) => `if (record.value.fault === ${at}) { ${fault} }`);
  const code = each([counting, 'ctx.forward({ value: ctx.store.get("a") });', ...choices].join("\n"));
  const values = faults.flatMap((_, fault) => [{ fault }, {}]);
  return { ...scriptCase(seed, { code, ...config }, values, unsteady), rows: values.length };
}

/** Forwards what each expression gives, or what it throws. */
function languageCase(expressions: string[]) {
  const list = expressions.map((text) => `() => ${text},\n`).join("");
  const body = `for (const run of [${list}]) {
    try { ctx.forward({ value: [run()] }); } catch (error) { ctx.forward({ value: String(error) }, "side"); }
  }`;
  return { ...scriptCase("the language", { code: each(body) }, [{}]), rows: expressions.length };
}

const twins = '{"a":99999999999999.99,"b":99999999999999.98,"c":99999999999999.985}';
const values = [
  ...[twins, "[1e400,1e-400,1e21,-0.0,1e-7]", "-99999999999999.99", "1.00000000000000000001", "null"],
  ...["9007199254740993", "100000000000000000000", '{"b":1,"10":2,"9":3,"4294967295":4,"01":5}'],
  ...[String.raw`"é\u0000\n\"😀\ud800\u2028"`, '["12345678901234567890",{"__proto__":1}]'],
];

const punctuating = `${each(counting)}
function punctuate(time, ctx) {
  ctx.store.put("last", time);
  if (time === 60000 || time === 70000) throw new Error('not "now"');
  for (const [key, value] of ctx.store.entries()) ctx.forward({ key, value });
  ctx.forward({}, "side");
}`;

const timed = `${each(`const { set, drop, life, bad } = record.value;
  if (set !== undefined) ctx.timers.set(record.key, set);
  if (drop) ctx.timers.delete(record.key);
  ctx.store.put(record.key, record.timestamp, { expireAfter: life });
  if (bad) throw new Error("no");
  ctx.forward({ value: [ctx.timers.get(record.key) ?? null, ctx.store.entries()] });`)}
function onTimer(timer, ctx) {
  ctx.forward({ value: [timer, ctx.store.entries()] }, "side");
  ctx.store.put("fired", timer.key, { expireAfter: 15 });
  if (timer.key === "again") ctx.timers.set(timer.key, timer.timestamp + 20);
  if (timer.key === "stuck") ctx.timers.set("other", timer.timestamp);
}
function punctuate(time, ctx) {
  ctx.forward({ value: ctx.store.entries() });
}`;

/** Each says how many rows its sinks get, so that two engines that both give nothing don't pass. */
export const scriptCases = [
  {
    ...scriptCase(
      "values, keys and ports",
      {
        code: each(`const { v } = record.value;
          ctx.forward(record);
          ctx.forward({ key: 7, timestamp: 9.5 }, "side");
          ctx.forward({ key: null, value: v }, "ü ");
          ctx.forward({ key: /object|string/.test(typeof v) ? true : v, value: { moved: v, type: typeof v, text: JSON.stringify(Object.keys(v ?? {})) } });
          ctx.forward({ value: [ctx.store.get("last"), typeof ctx.store.get("last"), ctx.store.entries()] });
          ctx.store.put("last", v);`),
      },
      values,
    ),
    rows: 4 * values.length,
  },
  {
    ...scriptCase(
      "the store",
      {
        code: each(`const { store } = ctx;
          for (const key of record.value.put ?? []) store.put(key, { key, at: record.timestamp });
          for (const key of record.value.delete ?? []) store.delete(key);
          ctx.forward({ value: [store.get("a") === undefined, ...["", "b:", "\uffff", "é"].map(store.entries)] });`),
      },
      [
        { put: ["b:2", "b:1", "a", "b", "b;", "__proto__", "", 10, 9, null] },
        {
          put: ["b:10", "b:2", "\uffff", "\uffff\uffff", "😀", "\ud800", "é", "éa", "\0", "\x7f"],
          delete: ["a"],
        },
        { put: ["b:3"], delete: ["b:1", "b:3", "none"] },
        {},
      ],
    ),
    rows: 4,
  },
  {
    ...scriptCase(
      "punctuation",
      { code: punctuating, every: "10s" },
      [3000, 9999, 10_000, 10_001, 2000, 47_000, 60_000, 79_999].map((t) => ({ t })),
    ),
    rows: 9,
  },
  {
    ...scriptCase("timers and expiry", { code: timed, every: 50, closeAfterIdle: "1h" }, [
      { k: "é", t: 0, set: 50, life: "0.05s" },
      { k: "b", t: 1, set: 50, life: 9 },
      { k: "again", t: 9, set: 15.5 },
      { k: "stuck", t: 10, set: 12, life: "1h 30min" },
      { k: "b", t: 11, set: 13, life: 1, bad: true },
      { k: "gone", t: 12, set: 14, life: 2 },
      { k: "gone", t: 13, drop: true },
      { k: "c", t: 14, life: "soon" },
      { k: "c", t: 60, set: 5000, life: 4000 },
      { k: "late", t: 2, set: 3, life: 5 },
      { k: "d", t: 64, set: 200, life: 136 },
    ]),
    // 11 records, 2 punctuations, and the timers: 4 of "again", and those of é, b, late, c and d.
    rows: 22,
  },
  {
    ...scriptCase(
      "variables outside the functions",
      {
        code: `let seen = 0;\r\nconst text = \`""" \\\\u000a\t \n  é \`;  \n${each("ctx.forward({ value: [++seen, text] });")}`,
      },
      times(3, () => ({})),
    ),
    rows: 3,
  },
  { ...scriptCase("a failed start", { code: `\nnone();\n${each("")}` }, [{}, {}]), rows: 2 },
  languageCase([
    "[typeof Intl, typeof require, typeof Java, typeof Packages, typeof load, typeof std, typeof WebAssembly]",
    "Object.getOwnPropertyNames(globalThis)",
    "[0.1 + 0.2, 2 ** 0.5, Math.sin(1e22), Math.exp(1), (1e21).toFixed(2), (255.5).toString(16), 7 % -3, 1 << 31]",
    "String(3n ** 200n / 7n)",
    "[new Date(1e12).toISOString(), Date.parse('2024-02-29T12:00Z'), new Date(1e12).getHours(), Date.now() > 1e12]",
    "'Straße İ'.toUpperCase().normalize('NFD').replace(/(?<letter>\\p{Lu})\\p{M}/gu, '$<letter>')",
    "[...(function* () { try { yield 1; yield* [3, 2].sort((a, b) => a - b); } finally { yield 4; } })()]",
    "new (class extends Map { #n = 1; get n() { return this.#n + super.size; } })([[1, 2]]).n",
    "{ let depth = 0; try { (function again() { depth++; again(); })(); } catch {} return depth; }",
    "JSON.parse('{')",
    "null.field",
  ]),
  faultsCase("failures", {}, [
    "throw new Error('no')",
    "throw { n: 1n }",
    "record.value.no.such",
    "(function again() { again(); })()",
    "ctx.forward(record, 'sid')",
    "ctx.forward(record.value)",
    "ctx.forward({ timestamp: 'noon' })",
    "ctx.store.put('a', undefined)",
    "ctx.store.put('a', 10n ** 1000n)",
    "ctx.forward({ value: 10n ** 1000n })",
    "let v = []; for (let n = 0; n < 200; n++) v = [v]; ctx.forward({ value: v })",
    "let v = []; for (let n = 0; n < 200; n++) v = [v]; ctx.store.put('a', v)",
    "return (async () => {})()",
  ]),
  // Where a limit strikes decides whether the line is known.
  faultsCase(
    "the time limit",
    { timeLimit: "200ms" },
    [
      "for (;;) try { for (;;); } catch {}",
      "Array(2 ** 32 - 1).indexOf(1)",
      "for (;;) ctx.store.get('a')",
      "/(a+)+$/.test('a'.repeat(60) + 'b')",
      "throw { get stack() { for (;;); } }",
    ],
    ["scriptLine"],
  ),
  faultsCase(
    "the memory limit",
    { memoryLimitMb: 16 },
    [
      "globalThis.all = []; for (;;) all.push(new ArrayBuffer(1e5))",
      "try { new ArrayBuffer(1e9) } catch {}",
      "const key = 'x'.repeat(1e6); for (let n = 0; ; n++) ctx.store.delete(n + key)",
    ],
    ["scriptLine"],
  ),
];

const statements = [
  "ctx.forward(record);",
  'ctx.forward({ value: { ...record.value, n: Number(record.value?.n ?? 0) * 0.1 } }, "side");',
  "ctx.forward({ key: record.value?.flag ?? null, timestamp: record.timestamp + 2 });",
  `${counting} ctx.forward({ value: { n: ctx.store.get(record.key) } });`,
  "ctx.forward({ value: ctx.store.get('last') ?? {} }, 'side'); ctx.store.put('last', record.value);",
  "if (record.timestamp % 3 === 0) ctx.store.delete(record.key);",
  "ctx.store.put(record.key, record.timestamp, { expireAfter: 1 + (record.timestamp % 4000) });",
  "ctx.timers.set(record.key, record.timestamp + (record.timestamp % 3000));",
  "if (record.timestamp % 2 === 0) ctx.timers.delete(record.key);",
  "if (record.timestamp % 5 === 0) throw new Error(record.key);",
];

/** The config of a script, whose ports are `out`, `side` and `dropped`. `span` draws a duration. */
export function randomScript(dice: Dice, span: (low: number, high: number) => number) {
  const body = dice.some(1, 5, () => dice.pick(statements)).join("\n");
  const onTimer = `function onTimer({ key, timestamp }, ctx) {
    ctx.forward({ value: { n: ctx.store.entries().length } });
    if (timestamp % 2 === 0) ctx.timers.set(key, timestamp + 1001);
  }`;
  const code = `${each(body)}\n${body.includes("timers") ? onTimer : ""}`;
  const punctuate = `function punctuate(time, ctx) {
    if (time % 7 === 0) throw new Error("no");
    for (const [key, n] of ctx.store.entries()) ctx.forward({ key, value: { n } });
  }`;
  return {
    code,
    ports: ["side"],
    timeLimit: "30s",
    ...dice.maybe(0.4, () => ({ code: `${code}\n${punctuate}`, every: span(1, 12) })),
  };
}
