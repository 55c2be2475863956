import fc from "fast-check";
import { expect, test } from "vitest";
import { runs } from "../../testing/streams.ts";
import { GroupNames, groupName } from "./group-names.ts";

const value = fc.constantFrom(null, 7, "7", 7.5, "7.5", -7, 2 ** 40, "a", "[7]", [7], true, "true", "");

test("a list of one value, which is remembered by that value, has the name that it has otherwise", () => {
  const property = fc.property(fc.array(value, { minLength: 20 }), (values) => {
    const names = new GroupNames(true);
    expect(values.map((one) => names.of([one]))).toEqual(values.map((one) => groupName([one])));
  });
  fc.assert(property, runs(50));
});
