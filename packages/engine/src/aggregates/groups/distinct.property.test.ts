import fc from "fast-check";
import { expect, test } from "vitest";
import { jsonCodec } from "../../state/keyed-store.ts";
import { MemoryStore } from "../../state/memory-store.ts";
import { runs } from "../../testing/streams.ts";
import { exactDistinct, growingDistinct } from "./distinct.ts";
import { Entries } from "./reducer.ts";

const step = fc.record({
  group: fc.constantFrom("a", "b", 7),
  input: fc.constantFrom(0, -0, 1, 1.5, "1", 2 ** 60, 2n ** 60n, [1], true),
  isForgotten: fc.nat(9).map((roll) => roll === 0),
});

function countsBy(create: typeof exactDistinct, steps): number[] {
  const entries = new Entries(new MemoryStore(jsonCodec, false), 0);
  const reducer = create(entries);
  const counts = new Map();
  return steps.map(({ group, input, isForgotten }) => {
    if (isForgotten) {
      for (const [key] of [...entries.scan(group)]) entries.delete(group, key);
      counts.delete(group);
    }
    counts.set(group, reducer.add(counts.get(group) ?? 0, input, [], group));
    return counts.get(group);
  });
}

test("a count of distinct values that only grows equals one that can take values back", () => {
  const property = fc.property(fc.array(step, { minLength: 40 }), (steps) => {
    expect(countsBy(growingDistinct, steps)).toEqual(countsBy(exactDistinct, steps));
  });
  fc.assert(property, runs(50));
});
