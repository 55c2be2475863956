import { edgeId } from "@casement/topology";
import { describe, expect, it } from "vitest";
import { copyFor, freeId, reservedIds, withId, withNode, withSpliced } from "./graph.ts";
import { cardHeight, cardWidth, freeSpot, positioned, withRoomFor } from "./layout.ts";

const node = (id, type, x = 0, config = {}) => ({ id, type, config, position: { x, y: 0 } });
const topology = (nodes, edges) => ({ format: 1, name: "Test", nodes, edges });
const route = (...ports) =>
  node("route", "route", 0, { branches: ports.map((port) => ({ port, where: "true" })) });

describe("graph edits", () => {
  it("numbers a taken id from its stem", () => {
    expect(freeId("sink", new Set())).toBe("sink");
    expect(freeId("sink2", new Set(["sink", "sink2", "sink3"]))).toBe("sink4");
  });

  it("keeps a node's first id through renames, and from its copies and from new nodes", () => {
    const first = topology([node("sink", "sink")], []);
    const renamed = withId(withId(first, "sink", "a"), "a", "b");
    expect(renamed.nodes).toMatchObject([{ id: "b", renamedFrom: "sink" }]);
    expect(withId(renamed, "b", "sink")).toEqual(first);
    expect(freeId("sink", reservedIds(renamed))).toBe("sink2");
    expect(copyFor(renamed, renamed, { x: 0, y: 0 }).nodes).toEqual([node("b2", "sink")]);
    expect(copyFor(topology([], []), renamed, { x: 0, y: 0 }).nodes).toEqual(renamed.nodes);
  });

  it("keeps the order of edges and their outer ports when a node is put on one", () => {
    const filter = node("filter", "filter");
    const edges = [
      { from: "route", fromPort: "big", to: "join", toPort: "right" },
      { from: "route", fromPort: "big", to: "sink" },
    ];
    expect(
      withSpliced(
        topology([filter], edges),
        { node: filter.id, port: "in" },
        { node: filter.id, port: "out" },
        edgeId(edges[0]),
      ).edges,
    ).toEqual([
      { from: "route", fromPort: "big", to: "filter" },
      { from: "filter", to: "join", toPort: "right" },
      edges[1],
    ]);
  });

  it("lets an edge follow a port that is emptied and then named anew", () => {
    const steps = [route("a", "b"), route("a", ""), route("a", "c")];
    let current = topology([steps[0]], [{ from: "route", fromPort: "b", to: "sink" }]);
    current = withNode(withNode(current, steps[0], steps[1]), steps[1], steps[2]);
    expect(current.edges).toEqual([{ from: "route", fromPort: "c", to: "sink" }]);
  });

  it("lets an edge follow a renamed port while another edge has lost its own", () => {
    const stray = { from: "route", fromPort: "removed", to: "other" };
    const before = topology([route("a")], [stray, { from: "route", fromPort: "a", to: "sink" }]);
    expect(withNode(before, before.nodes[0], route("ab")).edges).toEqual([
      stray,
      { from: "route", fromPort: "ab", to: "sink" },
    ]);
  });

  it("leaves edges on their ports when branches change places", () => {
    const before = topology([route("a", "b")], [{ from: "route", fromPort: "b", to: "sink" }]);
    expect(withNode(before, before.nodes[0], route("b", "a")).edges).toEqual(before.edges);
  });

  it("wires a pasted copy to itself, and not to the original", () => {
    const original = topology([node("a", "source"), node("a2", "sink")], [{ from: "a", to: "a2" }]);
    expect(copyFor(original, original, { x: 0, y: 10 }).edges).toEqual([{ from: "a3", to: "a4" }]);
  });
});

describe("layout", () => {
  it("lays out a topology that has no positions from left to right, whatever its ids", () => {
    const nodes = ["constructor", "__proto__"].map((id) => ({ id, type: "filter", config: {} }));
    const [first, second] = positioned(topology(nodes, [{ from: "constructor", to: "__proto__" }])).nodes;
    expect(second.position.x).toBeGreaterThan(first.position.x + cardWidth);
    expect(second.position.y).toBe(first.position.y);
  });

  it("finds a spot below the cards that are in the way", () => {
    const taken = node("a", "filter");
    expect(freeSpot({ nodes: [taken], edges: [] }, { x: 10, y: 0 }).y).toBeGreaterThan(cardHeight(taken));
  });

  it("moves everything downstream clear of a node that was put on an edge", () => {
    const nodes = [
      node("a", "source", 0),
      node("new", "map", 140),
      node("b", "map", 280),
      node("c", "sink", 560),
    ];
    const edges = nodes.slice(1).map(({ id }, index) => ({ from: nodes[index].id, to: id }));
    expect(withRoomFor(topology(nodes, edges), "new").nodes.map(({ position }) => position.x)).toEqual([
      0, 280, 560, 840,
    ]);
  });
});
