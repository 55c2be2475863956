import { chain, countWindow, fileSource, tableSink } from "@casement/test-kit";
import { expect, test } from "vitest";
import { checkTopology, formatProblem, loadDraft, serializeTopology } from "../../index.ts";

const plain = chain(fileSource(), countWindow(), tableSink());
const load = (more) => loadDraft(JSON.stringify({ ...plain, ...more }));

test("an owner and tags travel with the file, and are no part of the plan", () => {
  const ownership = { owner: "Data team", tags: ["prod", "région:eu"] };
  const { topology } = load(ownership);
  expect(JSON.parse(serializeTopology(topology))).toMatchObject(ownership);
  const { plan } = checkTopology(topology);
  expect(plan).not.toBeNull();
  expect(JSON.stringify(plan)).toBe(JSON.stringify(checkTopology(load({}).topology).plan));
});

test.each([["prod"], [["prod, eu"]], [[""]], [[7]], [Array(21).fill("a")]])("refuses the tags %j", (tags) => {
  expect(load({ tags }).problems.map(formatProblem)).toEqual([
    expect.stringContaining("a list of up to 20 tags"),
  ]);
});
