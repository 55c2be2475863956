import { limits, parseJson, stringifyJson } from "@casement/topology";
import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { ExpressionCompiler } from "../../expressions/compiler.ts";
import { JsonWriter } from "../../records/json-writer.ts";
import { Driver, through } from "../../testing/driver.ts";
import { runs } from "../../testing/streams.ts";

afterEach(() => vi.restoreAllMocks());

const long = [parseJson("0.10000000000000000001"), parseJson("12345678901234567890")];
const value = fc.constantFrom(null, undefined, true, "7", 'é"\n', -1, 0.5, 1e21, [1], { b: {} }, ...long);
const record = fc.record({ k: fc.constantFrom("x", null), t: fc.nat(1e6), a: value, b: value });
const entry = fc.tuple(
  fc.constantFrom("a", "b", "c", "d", "é", "e f", 'g"', "__proto__", "1"),
  fc.constantFrom("a", "b", "a.b", "a * 2", "a + b", "[a]", "formatTime(t)", "lower(b)", "missing", "$key"),
);
const expression = fc
  .uniqueArray(entry, { maxLength: 5, selector: ([name]) => name })
  .map((entries) => `{ ${entries.map(([name, code]) => `${JSON.stringify(name)}: ${code}`).join(", ")} }`);

function run(value, records) {
  const driver = new Driver(through("map", { value }, { timeUnit: "ms" })).send("in", ...records).finish();
  // The sink's rows take less memory as bytes.
  const metrics = JSON.stringify(driver.engine.metrics(), (name, part) => (name === "stateBytes" ? 0 : part));
  return [stringifyJson(driver.output), metrics, driver.checkpoint().snapshot];
}

function compare(value, records): number {
  const written = vi.spyOn(JsonWriter.prototype, "toRecord");
  const quick = run(value, records);
  const count = written.mock.calls.length;
  vi.spyOn(ExpressionCompiler.prototype, "entries").mockReturnValue(null);
  const plain = run(value, records);
  vi.restoreAllMocks();
  expect(quick).toEqual(plain);
  return count;
}

test("an object that is written straight as JSON gives and counts what a built one does", () => {
  let written = 0;
  const property = fc.property(expression, fc.array(record, { minLength: 1 }), (value, records) => {
    written += compare(value, records);
  });
  fc.assert(property, runs(100));
  expect(written).toBeGreaterThan(50);
});

test("it is too large from the same length on", () => {
  const records = [0, 1].map((more) => ({ k: "x", t: 1, a: "a".repeat(limits.textLength / 2 - 3 + more) }));
  expect(compare("{ a: a, b: a }", records)).toBe(1);
});
