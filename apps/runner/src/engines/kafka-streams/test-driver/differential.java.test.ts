import { chain, fileSource, node, tableSink, times } from "@casement/test-kit";
import { checkTopology, expressionFunctions, nodeDefinitions, nodeTypes } from "@casement/topology";
import { expect, test } from "vitest";
import { debeziumCases } from "../testing/debezium-cases.ts";
import { Dice } from "../testing/dice.ts";
import { compareEngines } from "../testing/differential.ts";
import { localClockCases } from "../testing/local-clock-cases.ts";
import { alertCase, randomCase, relationalCase, unmergedCase } from "../testing/random-cases.ts";
import { valueCases } from "../testing/value-cases.ts";

function mapCase(seed, set, name = "Test") {
  const topology = { ...chain(fileSource(), node("map", "map", { set }), tableSink()), name };
  return { seed, topology, plan: checkTopology(topology).plan, inputs: { in: ['{"k":"a","t":1,"n":2}'] } };
}

/** The generated join keeps records in blocks of 4 kB. These fill many, and some fit in none. */
function longJoinCase() {
  const line = (at, step) =>
    JSON.stringify({
      k: (at * at * step) % 23,
      t: 150 + at * 3 - ((at * 31) % 7) ** 2 * step,
      pad: padding(at),
    });
  const padding = (at) => "x".repeat(at % 29 === 0 ? 5000 : (at * 97) % 700);
  const inputs = { left: times(300, (at) => line(at, 1)), right: times(300, (at) => line(at, 4)) };
  return joinCase("a long join", { kind: "outer", before: 30, after: 60, grace: 20 }, inputs);
}

/** Numbers of every length through each operator, and into sums that merge. */
function decimalsCase() {
  const dice = new Dice(34);
  const digits = (most) => dice.some(1, most, () => dice.pick([..."0001234555678999"])).join("");
  const number = () => {
    const most = dice.pick([2, 2, 5, 9, 9, 25]);
    const exponent = dice.chance(0.2) ? `e${dice.pick([-6100, -400, -20, -9, 7, 20, 290, 400])}` : "";
    return `${dice.pick(["", "-"])}${BigInt(digits(most))}${dice.chance(0.8) ? `.${digits(most)}` : ""}${exponent}`;
  };
  const expressions = [
    ..."+ - * / % < ==".split(" ").flatMap((operator) => [`a ${operator} b`, `text(a ${operator} b)`]),
    ...[
      "round(a)",
      "round(a, 2)",
      "round(a / b, 15)",
      "floor(a)",
      "ceil(a)",
      "abs(a)",
      "sqrt(a)",
      "min(a, b)",
    ],
    ...["toJson([a])", "number(text(a))", "a * 3.14159265358979323846", "a + b - b == a"],
  ];
  const set = Object.fromEntries(expressions.map((text, index) => [`r${index}`, text]));
  const functions = ["sum", "avg", "min", "max", "first", "last", "countDistinct"];
  const aggregates = functions.map((fn) => ({ as: fn, fn, of: "a" }));
  const window = node("window", "window", { kind: "sliding", size: 4, aggregates });
  const topology = chain(fileSource(), node("map", "map", { set }), window, tableSink());
  topology.edges.push({ from: "map", to: topology.nodes.at(-1).id });
  const inputs = { in: times(1500, (t) => `{"k":"a","t":${t},"a":${number()},"b":${number()}}`) };
  return { seed: "decimals", topology, plan: checkTopology(topology).plan, inputs };
}

/** The first record has the right types, and each of the others a wrong one or a number past the limits. */
function edgeValuesCase() {
  const expressions = ["a.b.c", "list[i]", "list[0]", "a[i]", "i in list", "contains(list, i)", "list[0].b"];
  const lines = [
    '"a":{"b":{"c":1}},"list":[{"b":1},0],"i":0',
    '"a":"x","list":["0",null],"i":1',
    '"a":{"b":[1]},"list":[0],"i":"0"',
    '"list":"[1]","i":true',
    '"i":1e6145',
    '"unread":[{"n":-1.5E-7000}]',
    `"unread":${"9".repeat(1000)}`,
    `"unread":0.${"3".repeat(2000)}`,
    '"unread":[1e6144,0e99999,1.00001]',
  ];
  const inputs = { in: lines.map((fields) => `{"k":"a","t":1,${fields}}`) };
  return { ...mapCase("odd values", { ...expressions }), inputs };
}

/** Awkward texts through each function that splits or encodes them, and lists through lambdas up to their limits. */
function textsAndListsCase() {
  const ofText =
    "md5 sha256 toBase64 fromBase64 urlScheme urlHost urlPort urlPath urlQuery urlFragment urlEncode urlDecode";
  const expressions = [
    ...ofText.split(" ").map((name) => `${name}(s)`),
    ...['urlParam(s, "a b")', "sum(l)", "sortBy(l, i => i)", "map(l, i => i.qtty)", "filter(l, i => i.qty)"],
    "map(l, a => find(l, b => b.qty > a.qty))",
    "any(many, a => any(many, b => any(many, c => a + b + c < 0)))",
    'map(many, a => padStart("", 100000, "x"))',
  ];
  const texts = [
    ...[
      "HTTP://u:p@[::1]:80/a%20b?a+b=%C3%A9&a+b=2#x?y",
      "//h:x/\n",
      "/?a%20b",
      "?a+b=%E9",
      "mailto:a@b",
      "%",
      "%4",
    ],
    ...[
      "a\\b~!*'() 😀",
      "x\ud800",
      "",
      "aGk=",
      "aGl",
      "aGk===",
      "a",
      "w7_Dvw",
      "/w==",
      "77u/YQ==",
      "aGk=\n",
      "file:///a",
    ],
  ];
  const lists = [
    [0.1, "7", 0.2, null],
    [{ qty: 2 }, { qty: 1 }, 5],
    ["b", true, 3, "a", [1], -1],
    [],
    "no list",
  ];
  const values = [
    ...texts.map((s) => ({ s })),
    ...lists.map((l) => ({ l })),
    ...[20, 200].map((n) => ({ many: times(n, (i) => i) })),
  ];
  const inputs = { in: values.map((value) => JSON.stringify({ k: "a", t: 1, ...value })) };
  return { ...mapCase("texts and lists", { ...expressions }), inputs };
}

const priced = (...prices) => prices.map((price) => `{"k":${price},"t":1,"price":${price}}`);
const longPrices = {
  left: priced("99999999999999.98", "99999999999999.990", "12345678901234567890123"),
  right: priced("99999999999999.99", "1.2345678901234567890123e22"),
};

function joinCase(seed, config, inputs) {
  const { nodes, edges, ...rest } = chain(node("join", "join", config), tableSink());
  const sides = Object.keys(inputs);
  const topology = {
    ...rest,
    nodes: [...sides.map((id) => ({ ...fileSource(), id })), ...nodes],
    edges: [...sides.map((id) => ({ from: id, to: "join", toPort: id })), ...edges],
  };
  return { seed, topology, plan: checkTopology(topology).plan, inputs };
}

const keyed = (...keys) => keys.map((k) => JSON.stringify({ k, t: 1 }));

const awkward = ['"', "\\", "\\u0022", "\\\\u000a", "*/", "\r\n\u2028", "\ud800", "\0", "x".repeat(70_000)];

const chosenCases = [
  longJoinCase(),
  ...localClockCases,
  ...debeziumCases,
  joinCase("keys that differ by case", { within: "1s" }, { left: keyed("x", "Ann "), right: keyed("ann") }),
  joinCase(
    "misses of a table",
    { with: "table", loadFirst: true },
    { left: keyed("a", "b"), right: keyed("a") },
  ),
  mapCase("surprises", {
    ...[
      "k * 2",
      "k > n",
      "k + n",
      "k != n",
      "number(k)",
      "lower(n)",
      "k.id",
      "kk",
      "n ?? k * 2",
      "!k",
      "contains(k, t)",
    ],
  }),
  decimalsCase(),
  edgeValuesCase(),
  textsAndListsCase(),
  joinCase("long decimals in a join", { kind: "outer", within: "1s" }, longPrices),
  joinCase("long decimals in a table", { with: "table", loadFirst: true }, longPrices),
  mapCase(
    "each function's example",
    Object.fromEntries(expressionFunctions.map(({ name, example }) => [name, example[0]])),
  ),
  mapCase(
    "text stays text",
    Object.fromEntries(awkward.map((text, index) => [index + text.slice(0, 9), JSON.stringify(text)])),
    awkward.join("").slice(0, 60),
  ),
  mapCase("the deepest expressions", {
    sum: times(480, () => "n").join(" + "),
    nested: `${"abs(".repeat(190)}n${")".repeat(190)}`,
  }),
];

/** They once differed: in how a large double was compared, and in `$offset` behind a join. */
const earlierFinds = [1030, 1960].map(randomCase);

test("both engines give the same rows, counts, drops and surprises", async () => {
  const { rows, differences } = await compareEngines([
    ...chosenCases,
    ...valueCases,
    ...earlierFinds,
    ...times(100, randomCase),
    ...times(8, alertCase),
    ...times(12, relationalCase),
  ]);
  expect(differences).toEqual([]);
  expect(rows).toBeGreaterThan(5000);
}, 600_000);

test("through repartitions, events are the same and tables end the same", async () => {
  // Seeds 5 and 49 once never ended, and failed at the first tick.
  const cases = [
    ...times(25, (index) => randomCase(2 * index + 1)),
    ...times(3, alertCase),
    ...times(5, relationalCase),
  ].map(unmergedCase);
  const { rows, differences } = await compareEngines(cases, { repartitions: true });
  expect(differences).toEqual([]);
  expect(rows).toBeGreaterThan(2000);
});

test("the random cases draw from every type of node, and every option that a file's run can show", () => {
  const drawn = new Set(
    [...times(100, randomCase), ...times(8, alertCase), ...times(12, relationalCase)].flatMap(
      ({ topology }) =>
        topology.nodes.flatMap(({ type, config }) => [
          type,
          ...Object.keys(config).map((name) => `${type}.${name}`),
        ]),
    ),
  );
  const options = nodeTypes.flatMap((type) => [
    type,
    ...(type === "source" || type === "sink"
      ? []
      : nodeDefinitions[type].options.map(({ name }) => `${type}.${name}`)),
  ]);
  const undrawn = options.filter(
    (option) => !drawn.has(option) && !/closeAfterIdle|retention|memoryLimit/.test(option),
  );
  expect(undrawn).toEqual([]);
});
