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

const filter = (where) => ({ id: "step", type: "filter", config: { where } });
const map = (config) => ({ id: "step", type: "map", config });
const fixed = { kind: "tumbling", size: "1m" };
const session = { kind: "session", gap: "1m" };

test.each([
  [fixed, filter("n < 3"), '"step" can hold back'],
  [fixed, filter("n >= 3"), null],
  [fixed, filter("$key != 'a' && windowStart > 0"), null],
  [fixed, map({ value: "{ n: n }" }), "Keep windowStart and windowEnd"],
  [fixed, map({ value: "{ from: windowStart, n: n }" }), null],
  [fixed, map({ key: "'all'" }), "Keep the key"],
  [fixed, { id: "step", type: "flatten", config: { of: "[n]", as: "item" } }, 'followed through "step"'],
  [session, filter("n >= 3"), '"step" can hold back'],
  [session, filter("!retracted"), '"step" can hold back'],
  [session, map({ drop: ["retracted"] }), "Keep the field retracted"],
  [session, map({ set: { twice: "n * 2" } }), null],
])("behind the updates of %j and %j, a tile and validation say %s", (shape, step, words) => {
  const drawing = (emit, tiles) => {
    const config = { ...shape, emit, aggregates: [{ as: "n", fn: "count" }] };
    return chain(source(), { id: "w", type: "window", config }, step, sink({ connector: "table", tiles }));
  };
  const said = (topology) => checkTopology(topology).problems.filter(({ code }) => code === "outdated-tiles");
  const topology = drawing("updates", [{ show: "bars" }]);
  const [{ caution }] = boardOf(topology, planOf(topology));
  expect(caution).toEqual(words && expect.stringContaining(words));
  expect(said(topology).map(({ message, remedy }) => `${message} ${remedy}`)).toEqual(words ? [caution] : []);
  expect([...said(drawing("final", [{ show: "bars" }])), ...said(drawing("updates", []))]).toEqual([]);
});
