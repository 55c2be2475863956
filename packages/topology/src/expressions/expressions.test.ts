import { parseExpressionAt } from "acorn";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  canonicalJson,
  expressionFunctions,
  fieldExpression,
  parseExpression,
  parseJson,
  stringifyJson,
  toKey,
} from "../index.ts";
import { evaluateExpression } from "./evaluation/evaluate.ts";

function run(text, value = {}, ignoreCase = false) {
  const parsed = parseExpression(text);
  if (!parsed.ok) throw new Error(`${text}: ${parsed.mistake.message}`);
  return evaluateExpression({ ...parsed.expression, ignoreCase }, { value, key: "k", timestamp: 5 });
}

const record = {
  amount: 100,
  user: { country: "DE" },
  items: [{ sku: "a" }],
  "unit price": 2,
  größe: 3,
  名前: "桜",
  big: 9007199254740993n,
  text: "5",
};

describe("the rules of the format", () => {
  test.each([
    ['amount * 1.2 > 100 && user.country == "DE"', true],
    ["[$key, $time, items[0].sku, items[1].sku, no.such.path]", ["k", 5, "a", null, null]],
    ['[`unit price`, $value["unit price"], größe, 名前]', [2, 2, 3, "桜"]],
    ["[1 + 2 * 3, (1 + 2) * 3, 10 - 3 - 2, -7 % 3, 2 * -amount]", [7, 9, 5, -1, -200]],
    ["[none + 1, text * 2, text + 1, 1 / 0, 1 % 0, 1e308 * 10, -text]", Array(7).fill(null)],
    ["'a' + \"b\"", "ab"],
    ["[text < 6, none < 1, none >= none, 'a' < 'b', 1 <= 1]", [false, false, false, true, true]],
    [
      "[text == 5, null == null, none == null, [1, [2]] == [1, [2]], 0 == false]",
      [false, true, true, true, false],
    ],
    ["[!1, !null, 1 && true, 'x' || false, amount ? 1 : 2]", [true, true, false, false, 2]],
    ["[none ?? 1, 0 ?? 1, false ?? 1]", [1, 0, false]],
    ["false ? 1 : true ? 2 : 3", 2],
    [
      "[amount in [1, 100], text in [5], none in [null], 1 not in [2], 1 in 1]",
      [true, false, true, true, false],
    ],
    ["amount = 100 AND NOT user.country = 'FR' or false", true],
    ["[not amount > 500, !amount > 500]", [true, false]],
    ["true || false && false", true],
    ["[big == 9007199254740993, big == 9007199254740992, big > 9007199254740992]", [true, false, true]],
    ["[big, big + 1, big % 10, text(big)]", [9007199254740993n, 9007199254740994n, 3, "9007199254740993"]],
    ["[big in [9007199254740992], big in [9007199254740993]]", [false, true]],
  ])("%s", (text, expected) => {
    expect(run(text, record)).toEqual(expected);
  });

  test("a key is text, JSON text, or none", () => {
    expect(["a", 1.5, true, null, 9007199254740993n].map(toKey)).toEqual([
      "a",
      "1.5",
      "true",
      null,
      "9007199254740993",
    ]);
  });

  test("behind a CSV an exact name wins, even when it is null", () => {
    expect(run("[amount, price]", { Amount: 1, PRICE: 2, price: null }, true)).toEqual([1, null]);
    expect(run("amount", { Amount: 1 })).toBeNull();
  });
});

describe("functions", () => {
  test.each(expressionFunctions)("$name gives its documented example", ({ example: [text, expected] }) => {
    expect(run(text)).toEqual(expected);
  });

  test.each([
    ["[round(-2.5), round(2.5), round(0.1 + 0.2, 2), round(1e21, 2)]", [-3, 3, 0.3, 1e21]],
    ['[number(""), number("0x10"), number(" 1e3 "), number("1,5")]', [null, null, 1000, null]],
    ['hour("2026-03-29T01:00:00Z", "Europe/Berlin")', 3],
    [
      '[fromBase64("w7_Dvw"), fromBase64("/w=="), fromBase64("a"), fromBase64("a b")]',
      ["ÿÿ", null, null, null],
    ],
    [
      '[urlHost("http://a@b:c@[::1]:80/x"), urlHost("/x"), urlHost("http://a.test\\\\@b.test")]',
      ["[::1]", null, "a.test"],
    ],
    [
      '[urlParam("?a&b=1=2", "a"), urlParam("?a&b=1=2", "b"), urlParam("#?a=1", "a"), urlDecode("%E9")]',
      ["", "1=2", null, null],
    ],
    [
      "[distanceKm(91, 0, 0, 0), round(distanceKm(0, 0, 0, 180)), distanceKm(1, 2, 1, 2), asin(2)]",
      [null, 20015, 0, null],
    ],
    ['replace("a.b", ".", "$&")', "a$&b"],
    ["[sqrt(-1), ln(0), lower(1), contains(null, 'a')]", [null, null, null, false]],
  ])("%s", (text, expected) => {
    expect(run(text)).toEqual(expected);
  });

  test("give JSON for any arguments, and never throw", () => {
    const written = { regex: '"(a+)|b"', pattern: '"yyyy-MM-dd"', zone: '"Asia/Kolkata"', unit: '"week"' };
    const argument = fc.oneof(
      fc.jsonValue({ maxDepth: 2 }),
      fc.integer({ min: -3, max: 20 }),
      fc.constant(2n ** 64n),
    );
    const property = fc.property(
      fc.constantFrom(...expressionFunctions),
      argument,
      argument,
      argument,
      (entry, ...values) => {
        const args = entry.params.map((param, index) =>
          param.includes("=>") ? "i => i" : (written[param.replace("?", "")] ?? `v[${index % 3}]`),
        );
        const result = run(`${entry.name}(${args})`, { v: values });
        expect(result === null || stringifyJson(result) !== "null").toBe(true);
      },
    );
    fc.assert(property, { seed: 1, numRuns: 3000 });
  });
});

describe("objects and functions of items", () => {
  const order = {
    i: 5,
    filter: 1,
    map: 2,
    sum: 3,
    items: [
      { sku: "b", qty: 2, price: 0.1 },
      { sku: "a", qty: 0, price: 9 },
      { sku: "c", qty: 1, price: 0.1 },
    ],
  };

  test.each([
    [
      '{ id: items[0].sku, "unit price": 1, `a b`: {}, in: i > 1 ? 1 : 2, }',
      { id: "b", "unit price": 1, "a b": {}, in: 1 },
    ],
    ["[{ a: 1 }.a, { a: 1, b: 2 } == { b: 2, a: 1 }]", [1, true]],
    ["toJson({ __proto__: { x: 1 } })", '{"__proto__":{"x":1}}'],
    ["filter + map + sum", 6],
    ["sum(map(items, i => i.qty * i.price))", 0.3],
    ["[sum([]), sum([1e30, 1e-30, -1e30, '1']), sum(1)]", [0, 1e-30, null]],
    ["map([1], i => [i, `i`, $value.i, sum])", [[1, 5, 5, 3]]],
    ["map([1, 2], a => map([10], b => [a + b, map([7], a => a), a]))", [[[11, [7], 1]], [[12, [7], 2]]]],
    ["map([1, 2], a => sum(map([10, 20], b => b)) + a)", [31, 32]],
    [
      "[filter(i, x => true), any(i, x => true), all(i, x => true), all([], x => false)]",
      [null, false, false, true],
    ],
    ["[filter([1, true], x => x), find(items, x => x.qty > 5)]", [[true], null]],
    ["sortBy([null, 'b', 10, true, 'a', 9], x => x)", [9, 10, "a", "b", null, true]],
    ["map(sortBy(items, x => x.price), x => x.sku)", ["b", "c", "a"]],
  ])("%s", (text, expected) => {
    expect(run(text, order)).toEqual(expected);
  });

  test("give null for too much work, or too large a result", () => {
    const l = Array.from({ length: 1000 }, (_, index) => index);
    expect(run("length(filter(l, a => any(l, b => b > a)))", { l })).toBe(999);
    expect(run("any(l, a => any(l, b => any(l, c => false)))", { l })).toBeNull();
    expect(run("any(l, a => contains(s, 'y'))", { l, s: "x".repeat(1_000_000) })).toBeNull();
    expect(run("length(map(l, a => s))", { l, s: "x".repeat(9000) })).toBe(1000);
    expect(run("map(l, a => s)", { l, s: "x".repeat(11_000) })).toBeNull();
  });
});

describe("a mistake", () => {
  test.each([
    ["amount >", ">", "ends too soon"],
    ["name == 'bob", "'bob", "never closed"],
    ["unit price > 1", "price", "backticks"],
    ["Umsatz € > 1", "€", "backticks"],
    ["order# > 1", "#", "backticks"],
    ["x is null", "is", "x == null"],
    ["lowr(name)", "lowr", 'Did you mean "lower"?'],
    ["1 + lower(a, b)", "lower(a, b)", "Write lower(text)."],
    ["{ id, name }", ",", "{ id: id }"],
    ["{ a: 1, 'a': 2 }", "'a'", 'two fields named "a"'],
    ["filter(items, qty > 0)", "qty > 0", "needs a function of an item"],
    ["filter(items, (i) => i)", "=>", "one name and no brackets"],
    ["lower(i => i)", "i => i", "takes no function of an item"],
    ["$keys", "$keys", 'Did you mean "$key"?'],
    ['matches(a, "(")', '"("', "missing closing )"],
    ["matches(a, b)", "b", "must be written out"],
    ['hour(t, "Mars/Base")', '"Mars/Base"', "no such time zone"],
  ])("in %s is underlined and explained", (text, underlined, words) => {
    const { from, to, message, remedy } = parseExpression(text).mistake;
    expect(text.slice(from, to)).toBe(underlined);
    expect(`${message} ${remedy}`).toContain(words);
  });
});

describe("no expression", () => {
  test("reaches a prototype or runs code", () => {
    const reads =
      '[constructor, __proto__, a.constructor, a["__proto__"], s.length, list["map"], $value[name]]';
    expect(run(reads, { a: {}, s: "x", list: [], name: "toString" })).toEqual(Array(7).fill(null));
    expect(run("__proto__.x", parseJson('{"__proto__": {"x": 1}}'))).toBe(1);
    for (const text of ["constructor(1)", "a.b()", "eval('1')", "a => 1"])
      expect(parseExpression(text).ok).toBe(false);
  });

  test.each([
    ["(", ")"],
    ["[", "]"],
    ["abs(", ")"],
    ["{a:", "}"],
    ["!", ""],
    ["not ", ""],
    ["a ? 1 : ", ""],
    ["", ".a"],
  ])("nests %s%s more than 200 deep", (open, close) => {
    const nested = (depth) => parseExpression(`${open.repeat(depth)}x${close.repeat(depth)}`);
    expect(nested(200).ok).toBe(true);
    for (const depth of [201, 3000, 12_000])
      expect(nested(depth).mistake.message).toContain("nested more than 200 deep");
  });

  test("is too deep for being a long list of alternatives", () => {
    expect(run(Array.from({ length: 3000 }, (_, index) => `x == ${index}`).join(" or "), { x: 2999 })).toBe(
      true,
    );
  });

  test("is too deep for holding a long list", () => {
    expect(run(`x in [${Array.from({ length: 12_000 }, (_, index) => index)}]`, { x: 11_999 })).toBe(true);
  });

  test("backtracks without end", () => {
    expect(run('matches(s, "^(a+)+$")', { s: `${"a".repeat(5000)}b` })).toBe(false);
  });

  test("builds a value without end", () => {
    expect(run('padStart("", 1e15, "x")')).toBeNull();
    expect(run(`toJson([${Array(100).fill("s")}])`, { s: "x".repeat(9_000_000) })).toBe("null");
    let a = "x".repeat(1000);
    let doublings = 0;
    for (; a !== null && doublings < 64; doublings++) a = run("[a, a]", { a });
    expect(doublings).toBe(14);
  });
});

describe("fuzzing", () => {
  test("any text is parsed and worked out, or is refused with a range inside it", () => {
    const tokens = `{ } => map( ( ) [ ] , . ? : ?? + - * / % ! = == < >= && || not in and a b $value $ 1 .5 1e999 ' " \` \\ "x" null min é 😀`;
    const soup = fc
      .array(fc.constantFrom(...tokens.split(" "), " "), { maxLength: 9 })
      .map((parts) => parts.join(""));
    const property = fc.property(fc.oneof(soup, fc.string({ unit: "binary" })), (text) => {
      const { ok, mistake } = parseExpression(text);
      if (ok) expect(run(text, { a: [1], b: "x" })).not.toBeUndefined();
      else expect(mistake.from >= 0 && mistake.from <= mistake.to && mistake.to <= text.length).toBe(true);
    });
    fc.assert(property, { seed: 1, numRuns: 5000 });
  });

  test("precedence and grouping are JavaScript's", () => {
    const between = (operand, ...operators) =>
      fc
        .tuple(operand, fc.array(fc.tuple(fc.constantFrom(...operators), operand), { maxLength: 3 }))
        .map(([first, rest]) => [first, ...rest.flat()].join(" "));
    const sum = between(fc.integer({ min: 1, max: 9 }), "+", "-", "*", "/", "%");
    const comparison = fc
      .tuple(sum, fc.constantFrom("<", "<=", ">", "==", "!="), sum)
      .map((parts) => parts.join(" "));
    const choice = fc
      .tuple(between(comparison, "&&", "||"), sum, sum)
      .map(([when, a, b]) => `${when} ? ${a} : ${b}`);
    // JavaScript's own arithmetic is binary, so only its parser is asked.
    const bracketed = (node) => {
      if (node.type === "Literal") return node.raw;
      if (node.operator) return `(${bracketed(node.left)} ${node.operator} ${bracketed(node.right)})`;
      return `(${bracketed(node.test)} ? ${bracketed(node.consequent)} : ${bracketed(node.alternate)})`;
    };
    const property = fc.property(choice, (text) => {
      expect(run(text)).toEqual(run(bracketed(parseExpressionAt(text, 0, { ecmaVersion: 2020 }))));
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  test("a field of any name can be reached", () => {
    const names = fc.oneof(
      fc.string({ unit: "binary" }),
      fc.string(),
      fc.constantFrom("in", "NOT", "True", "$key", "a\\n"),
    );
    const property = fc.property(names, names, (outer, inner) => {
      expect(run(fieldExpression(outer, inner), { [outer]: { [inner]: 7 } })).toBe(7);
    });
    fc.assert(property, { seed: 1, numRuns: 1500 });
  });

  test("exact JSON reads what JSON.parse does, and keeps large integers", () => {
    const property = fc.property(fc.json(), fc.bigInt({ min: 2n ** 53n, max: 2n ** 90n }), (json, big) => {
      const [value, number] = parseJson(` [${json}, ${big}]`);
      expect(number).toBe(big);
      expect(JSON.parse(canonicalJson([value, big]))[0]).toEqual(JSON.parse(json));
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});
