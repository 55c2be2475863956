import fc from "fast-check";
import { expect, test } from "vitest";
import { FieldScanner } from "../decoding/scanner.ts";
import { decodeText } from "../decoding/text.ts";
import { codeOfText, NO_CODE } from "../decoding/text-codes.ts";
import { KeyTable } from "../state/key-table.ts";
import { runs } from "../testing/streams.ts";
import { readKeys } from "./batch-keys.ts";
import { keyCode, smallestKey } from "./keys.ts";
import { linesBatch } from "./lines.ts";

const encode = (text: string) => new TextEncoder().encode(text);
const text = fc.oneof(
  fc.string({ maxLength: 70, size: "max" }),
  fc.string({ unit: "binary-ascii" }),
  fc.string({ unit: "grapheme", maxLength: 4 }),
  fc.constantFrom("", "7", "007", "1234567890", "a", "a\0", "a\0\0\0\0"),
);

function scanAll(texts: string[]) {
  const scanner = new FieldScanner([{ path: ["k"], slot: 0, codeSlot: 1 }]);
  const batch = linesBatch(encode(texts.map((k) => JSON.stringify({ k })).join("\n")));
  const all = [];
  while (all.length < batch.count) all.push(...scanner.scan(batch, all.length));
  return all;
}

test("the scanner gives a text the code that its string has", () => {
  const property = fc.property(fc.array(text), (texts) => {
    const expected = texts.map((each) => {
      const isCoded = codeOfText(each) !== NO_CODE && !JSON.stringify(each).includes("\\");
      return [each, isCoded ? codeOfText(each) : undefined];
    });
    expect(scanAll([...texts, ...texts])).toEqual([...expected, ...expected]);
  });
  fc.assert(property, runs(200));
});

test("more texts than the dictionary holds all come out as they went in", () => {
  const texts = Array.from({ length: 280_000 }, (_, at) => `k${at % 31 === 0 ? at % 1000 : at}`);
  const wrong = scanAll(texts).findIndex((fields, at) => fields?.[0] !== texts[at]);
  expect(wrong).toBe(-1);
});

test("a batch's own keys are their bytes as text, whatever those are", () => {
  const key = fc.option(fc.oneof(text.map(encode), fc.uint8Array({ maxLength: 5 })));
  const property = fc.property(fc.array(key, { maxLength: 300, size: "max" }), (keys) => {
    const bytes = Uint8Array.from(keys.flatMap((each) => [...(each ?? []), 0xff]));
    let at = 0;
    const ends = keys.map((each) => {
      at += (each?.length ?? 0) + 1;
      return at - 1;
    });
    const starts = keys.map((each, index) => (each ? (ends[index] as number) - each.length : -1));
    const expected = keys.map((each) => each && smallestKey(decodeText(each, 0, each.length)));
    expect(readKeys({ bytes, starts, ends }, keys.length)).toEqual({
      keys: expected,
      codes: Int32Array.from(expected, (each) => (each === null ? NO_CODE : keyCode(each))),
    });
  });
  fc.assert(property, runs(40));
});

test("a table of keys agrees with a Map, also on texts that share a code", () => {
  const byCode = new Map<number, string>();
  let twins: string[] = [];
  for (let at = 0; twins.length === 0; at++) {
    const name = `key-${at}-${at * 7919}`;
    const other = byCode.get(codeOfText(name));
    if (other !== undefined) twins = [other, name];
    byCode.set(codeOfText(name), name);
  }
  const name = fc.oneof(fc.constantFrom(...twins, "é", "7", 7), text);
  const property = fc.property(
    fc.array(fc.tuple(name, fc.boolean()), { maxLength: 60, size: "max" }),
    (steps) => {
      const [table, plain] = [new KeyTable(), new Map<string, number>()];
      for (const [each, releases] of steps) {
        const known = plain.get(String(each));
        expect(table.find(each)).toBe(known);
        if (known === undefined) plain.set(String(each), table.intern(each));
        else if (releases && plain.delete(String(each))) table.release(known);
      }
      expect(new Map(Array.from(table.all(), (key) => [table.nameOf(key), key]))).toEqual(plain);
    },
  );
  fc.assert(property, runs(200));
});
