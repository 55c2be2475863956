import fc from "fast-check";
import { expect, test } from "vitest";
import { letters } from "./pattern-letters.ts";
import { patternWriter, writeParts } from "./pattern-writer.ts";
import { zoneNamed } from "./zone.ts";

const runs = Object.entries(letters).flatMap(([name, letterOf]) =>
  [1, 2, 3, 4, 5].flatMap((count) => {
    const letter = letterOf(count);
    return letter ? [{ run: name.repeat(count), letter }] : [];
  }),
);
const parts = fc.array(fc.oneof(fc.constantFrom(...runs), fc.constantFrom(":", "T", "")), { maxLength: 12 });
/** Around a change of the clocks, the epoch, and a time when offsets had seconds. */
const start = fc.constantFrom(Date.UTC(2024, 9, 27, 1), 0, Date.UTC(1880, 0));
const step = fc.tuple(
  fc.integer({ min: -2, max: 2 }),
  fc.constantFrom(1, 999, 1000, 60_000, 3_600_000, 43_200_000, 86_400_000, 31_536_000_000),
  fc.constantFrom("Europe/Berlin", "Europe/Berlin", "Europe/Paris", "UTC", "Asia/Kolkata"),
);

test("a time that is written from remembered pieces is what its letters give", () => {
  const property = fc.property(parts, start, fc.array(step, { minLength: 20 }), (parts, start, steps) => {
    const write = patternWriter(parts);
    let time = start;
    for (const [count, ms, name] of steps) {
      time += count * ms;
      expect(write(time, zoneNamed(name))).toBe(writeParts(parts, time, zoneNamed(name)));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
