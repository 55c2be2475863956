import fc from "fast-check";
import { expect, test } from "vitest";
import { lineStartOf, RowBuffer } from "./row-buffer.ts";

test("gives the lines that JSON.stringify would, however they fall across buffers", () => {
  const text = fc.oneof(fc.string(), fc.string({ unit: "binary" }), fc.constant('\n"\\\ud800'));
  const row = fc.record({
    sink: text,
    key: fc.option(text),
    timestamp: fc.oneof(
      fc.maxSafeNat(),
      fc.constantFrom(0, 1e9 + 0.5, 1e9, 1_700_000_000_007, 8_999_999_999_999_999),
    ),
    value: fc.oneof(
      fc.jsonValue(),
      fc.nat(150_000).map((length) => "é".repeat(length)),
    ),
    asBytes: fc.boolean(),
    thenTake: fc.boolean(),
  });
  const property = fc.property(fc.array(row), (rows) => {
    const buffer = new RowBuffer();
    const taken = [];
    for (const { sink, key, timestamp, value, asBytes, thenTake } of rows) {
      const bytes = Buffer.from(`ab${JSON.stringify(value)}c`);
      const content = asBytes ? { bytes, start: 2, end: bytes.length - 1 } : { value };
      buffer.add(lineStartOf(sink), { key, timestamp, ...content });
      if (thenTake) taken.push(buffer.take());
    }
    const lines = rows.map(
      ({ sink, key, timestamp, value }) => `${JSON.stringify({ sink, key, timestamp, value })}\n`,
    );
    expect(Buffer.concat([...taken, buffer.take()]).toString()).toBe(lines.join(""));
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test("a value with line breaks or tabs stays on one line, wherever in it they stand", () => {
  for (const digits of ["1", "12", "123", "1234", "12345678"]) {
    const buffer = new RowBuffer();
    buffer.add(lineStartOf("s"), { key: null, timestamp: 0, bytes: Buffer.from(`["é",${digits},\r\n\t2]`) });
    expect(`${buffer.take()}`).toBe(`{"sink":"s","key":null,"timestamp":0,"value":["é",${digits},   2]}\n`);
  }
});
