import { chain } from "@casement/test-kit";
import { expect, test } from "vitest";
import { boardOf, checkTopology, templates } from "../index.ts";
import { planOf, sink, source, window } from "../testing/topologies.ts";

const withTiles = (tiles) => chain(source(), window(), sink({ connector: "table", tiles }));

test("tiles are no part of the plan, so no state or count depends on them", () => {
  const bare = planOf(chain(source(), window(), sink()));
  expect(planOf(withTiles([{ show: "ranking", value: "n", by: "some.field" }]))).toEqual(bare);
  expect(boardOf(withTiles([]), bare)).toEqual([]);
});

test.each([
  ["trades-hopping", "line", ["trades"]],
  ["visit-sessions", "table", null],
  ["top-ten", "ranking", ["sold"]],
  ["revenue-per-region", "ranking", ["revenue"]],
  ["react-to-changes", "table", null],
])("picks a tile for the template %s", (id, show, value) => {
  const { topology } = templates.find((template) => template.id === id);
  expect(boardOf(topology, planOf(topology))).toMatchObject([{ spec: { show, value } }]);
});

test("fills a parameter into a title", () => {
  const topology = {
    ...withTiles([{ show: "figure", title: `In $\{region}` }]),
    parameters: { region: "Asia" },
  };
  expect(boardOf(topology, planOf(topology))[0].title).toBe("In Asia");
});

test.each([
  [[{ show: "pie" }], "tiles[0].show", "pie"],
  [[{ show: "figure", value: "n * 2" }], "tiles[0].value", "works nothing out"],
  [[{ show: "figure", by: "k" }], "tiles[0].by", "applies only where"],
  [[{ show: "bars", limit: 101 }], "tiles[0].limit", "101"],
  [Array(13).fill({ show: "figure" }), "tiles", "the limit is 12"],
])("refuses the tiles %j", (tiles, field, words) => {
  expect(checkTopology(withTiles(tiles)).problems).toMatchObject([
    { severity: "error", node: "out", field, message: expect.stringContaining(words) },
  ]);
});
