import { chain, countWindow, node } from "@casement/test-kit";
import { expect, test } from "vitest";
import { traitsOfTopology } from "../../control/deployments/traits.ts";
import { httpSource } from "../../server/testing/topologies.ts";
import { pair } from "./pairing.ts";

/** Jobs with the same `out` write to the same place. */
const job = (out, size = "10s") =>
  traitsOfTopology(
    chain(
      httpSource(),
      countWindow({ size }),
      node("out", "sink", { connector: "file", path: `${out}.jsonl` }),
    ),
  );
const file = (name, path, traits) => ({ name, file: path, traits });
const remote = (name, path, traits, group = "default") => ({
  id: `id of ${name}`,
  name,
  applied: path && { group, file: path },
  traits,
});
const paired = (locals, remotes, rename = undefined) =>
  Object.fromEntries(
    [...pair(locals, remotes, { group: "default", rename })].map(([a, b]) => [a.name, b.name]),
  );

test.each([
  ["the same file, edited throughout", file("New", "a.json", job("y", "1m")), { New: "Old" }],
  ["a moved file that is otherwise the same", file("New", "b.json", job("x")), { New: "Old" }],
  ["a moved and edited file with the same ends", file("New", "b.json", job("x", "1m")), { New: "Old" }],
  ["the same name in another file", file("Old", "b.json", job("y", "1m")), { Old: "Old" }],
  ["nothing in common", file("New", "b.json", job("y")), {}],
])("pairs by %s", (_, local, expected) => {
  expect(paired([local], [remote("Old", "a.json", job("x"))])).toEqual(expected);
});

test("state follows the job when two swap their names, or their files", () => {
  const remotes = [remote("A", "a.json", job("x")), remote("B", "b.json", job("y"))];
  const [names, files] = [
    [file("B", "a.json", job("x")), file("A", "b.json", job("y"))],
    [file("A", "b.json", job("x")), file("B", "a.json", job("y"))],
  ];
  expect(paired(names, remotes)).toEqual({ B: "A", A: "B" });
  expect(paired(files, remotes)).toEqual({ A: "A", B: "B" });
});

test("takes a topology from outside the group for the same only if it does just the same", () => {
  for (const stranger of [remote("Old", null, job("x")), remote("Old", "a.json", job("x"), "other")]) {
    expect(paired([file("New", "a.json", job("x", "1m"))], [stranger])).toEqual({});
    expect(paired([file("New", "a.json", job("x"))], [stranger])).toEqual({ New: "Old" });
  }
});

test("asks where two files fit, and takes the answer", () => {
  const locals = [file("One", "1.json", job("x", "1m")), file("Two", "2.json", job("x", "2m"))];
  const remotes = [remote("Old", "a.json", job("x"))];
  expect(() => paired(locals, remotes)).toThrow(/1.json or 2.json may continue "Old".*--rename/);
  expect(paired(locals, remotes, new Map([["Old", "Two"]]))).toEqual({ Two: "Old" });
  expect(() => paired(locals, remotes, new Map([["Odl", "Two"]]))).toThrow(/has no topology "Odl"/);
});
