import { expect, test } from "vitest";
import { processIgnoringValue } from "./value-use.ts";

test.each([
  "function process(r, ctx) { ctx.store.put(r.key.trim(), -r.timestamp); }",
  "function process({ key, timestamp: at }, ctx) { ctx.forward({ value: [key, at] }); }",
])("%s ignores the value", (text) => {
  expect(processIgnoringValue(`const é = "😀";\n${text}\nfunction other(r) { r.value; }`)).toBe(text);
});

test.each(
  [
    ...["r.value", "f(r)", "({ r })", "({ ...r })", "r[key]", "x[r].key", "with (r) value", "for (n in r);"],
    ...["r.key()", "(r?.key)()", "r.key``", "delete r.key", "arguments[0]", "eval('r')", "() => r"],
  ]
    .map((body) => `function process(r) { ${body} }`)
    .concat([
      "function process(r, ctx, { value } = r) {}",
      "function process({ value }) {}",
      "function process({ [key]: value }) {}",
      "function process({ key, ...rest }) {}",
      "function process({ key }) { arguments[0]; }",
      "function process(...all) {}",
      "function process(",
    ]),
)("%s may read it", (code) => {
  expect(processIgnoringValue(code)).toBeNull();
});
