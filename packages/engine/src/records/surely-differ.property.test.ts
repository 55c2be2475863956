import { jsonEqual } from "@casement/topology";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseBytes } from "../decoding/text.ts";
import { runs } from "../testing/streams.ts";
import { surelyDiffer } from "./surely-differ.ts";

/** Each letter is one byte, so that some texts aren't UTF-8. The bytes around the value must not matter. */
function rangeOf(text: string, before = 0) {
  const bytes = Uint8Array.from(`${":".repeat(before)}${text}7,`, (letter) => letter.charCodeAt(0));
  return { bytes, start: before, end: before + text.length };
}

const texts = ['"a"', '"b"', '"ab"', '""', '"\\u0061"', '"\xff"', '"\xfe"', '"a\xc3"', '":"', '"\\""', '"{"'];
const plainTexts = ['"a"', '"b"', '"c"', '"ab"'];
const numbers = "0 -0 0.0 1 1.0 10 1e1 1E1 1.5 1.50 15e-1 -1 12 0.1 0.10000000000000000 9007199254740993";
const scalars = [...texts, ...numbers.split(" "), "true", "null"];

/** The choices of two values. Most are the same in both, so that the two differ late, and in few places. */
const choices = fc.array(fc.tuple(fc.nat(999), fc.nat(999), fc.nat(7)), { minLength: 40, maxLength: 40 });

function build(picks: number[]): string {
  let next = 0;
  const pick = <T>(among: T[]) => among[(picks[next++] ?? 0) % among.length] as T;
  const some = (item: () => string) => Array.from({ length: pick([1, 2, 2, 3]) }, item).join(",");
  const name = () => pick(pick([plainTexts, plainTexts, plainTexts, texts]));
  const object = (depth: number) => `{${some(() => name() + pick([":", ":", ": "]) + value(depth + 1))}}`;
  const value = (depth: number): string => {
    const kind = depth > 2 ? "scalar" : pick(["scalar", "scalar", "scalar", "object", "list"]);
    if (kind === "scalar") return pick(pick([plainTexts, ["1", "12", "1.5"], scalars]));
    return kind === "object" ? object(depth) : `[${some(() => value(depth + 1))}]`;
  };
  return object(0);
}

test("values that surely differ are unequal when parsed", () => {
  let told = 0;
  const property = fc.property(choices, (all) => {
    const a = rangeOf(build(all.map(([first]) => first)));
    const b = rangeOf(build(all.map(([first, second, odds]) => (odds === 5 ? second : first))), 3);
    if (!surelyDiffer(a, b)) return;
    told++;
    expect(jsonEqual(parseBytes(a.bytes, a.start, a.end), parseBytes(b.bytes, b.start, b.end))).toBe(false);
  });
  fc.assert(property, runs(5000));
  expect(told).toBeGreaterThan(20);
});

test("no two spellings of a member's value are taken to differ", () => {
  for (const first of scalars) {
    for (const second of scalars) {
      const [a, b] = [rangeOf(`{"a":${first}}`), rangeOf(`{"a":${second}}`, 2)];
      const isEqual = jsonEqual(parseBytes(a.bytes, a.start, a.end), parseBytes(b.bytes, b.start, b.end));
      if (isEqual) expect(surelyDiffer(a, b), `${first} ${second}`).toBe(false);
    }
  }
});

test.each([
  ['{"id":"x","price":12.5}', '{"id":"x","price":12.55}', true],
  ['{"l": {"n": "é"}, "r": [{"n": "x"}]}', '{"l": {"n": "é"}, "r": [{"n": "xy"}]}', true],
  ['{"a":1,"a":3}', '{"a":2,"a":3}', false],
  ['{"a":{"b":1},"\\u0061":3}', '{"a":{"b":2},"\\u0061":3}', false],
  ['{"\xff":1,"\xfe":3}', '{"\xff":2,"\xfe":3}', false],
  ['{"a":1,"b":2}', '{"b":2,"a":1}', false],
])("%s and %s: %s", (a, b, expected) => {
  expect(surelyDiffer(rangeOf(a), rangeOf(b, 1))).toBe(expected);
});
