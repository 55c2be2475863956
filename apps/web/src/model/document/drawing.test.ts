import { laidOut } from "@casement/test-kit";
import { checkTopology, readDraft, withUse } from "@casement/topology";
import { describe, expect, it } from "vitest";
import { addNode, changeNodeId, connect, remove } from "../editor/actions.ts";
import { createEditor, selectNode, undo } from "../editor/store.ts";
import { boxesAt, heightened, holds, overlap, withCarried } from "./boxes.ts";
import { fragmentOf } from "./graph.ts";
import { itemId } from "./items.ts";
import { tidied } from "./layout.ts";
import { withPasted } from "./pasting.ts";
import { captured, groupOf, withDetached } from "./uses.ts";

const filter = (id, where = "true") => [id, "filter", { where }];
const plain = readDraft({
  parameters: { stage: "dev" },
  ...laidOut(
    ["in", "source", { connector: "generator", stream: "trades" }],
    filter("a", "qty > 5"),
    filter("b", "stage == $params.stage"),
    ["out", "sink", { connector: "table" }],
  ),
}).topology;
const card = itemId("uses", { id: "pair" });

function grouped() {
  const literals = [
    { node: "a", field: "where", value: 5, within: { from: 6, to: 7, text: "qty > 5" }, name: "least" },
  ];
  const saving = {
    name: "Pair",
    description: "",
    ports: { inputs: [], outputs: [] },
    literals,
    defaults: {},
  };
  const { topology, use, component } = captured(plain, groupOf(plain, ["b", "a"], "Pair"), saving);
  return withUse(topology, use, component);
}

const overlapping = (boxes) =>
  boxes.flatMap((a) => boxes.filter((b) => a.id < b.id && overlap(a, b)).map((b) => [a.id, b.id]));

describe("a component's card", () => {
  it("is copied with its own values, and still shares the topology's", () => {
    const topology = grouped();
    const pasted = withPasted(topology, fragmentOf(topology, [card]), { x: 0, y: 300 }, topology.parameters);
    expect(pasted.ids).toEqual([itemId("uses", { id: "pair2" })]);
    expect(pasted.topology.uses[1]).toMatchObject({
      nodes: { a: "a2", b: "b2" },
      parameters: { stage: "stage", least: "pair2_least" },
    });
    expect(checkTopology(pasted.topology).problems.map(({ code }) => code)).toEqual([
      "no-input",
      "no-output",
    ]);
  });

  it("makes room for its nodes when it is detached", () => {
    const tight = tidied(grouped());
    const detached = withDetached(tight, tight.uses[0]);
    expect([detached.uses, detached.components]).toEqual([undefined, undefined]);
    expect(overlapping(boxesAt(detached, null))).toEqual([]);
    expect(new Set(detached.nodes.map(({ position }) => position.y)).size).toBe(1);
  });

  it("takes in what is added while it is open, follows a new id, and goes with its last node", () => {
    const editor = createEditor("t", grouped(), false);
    const state = editor.getState;
    selectNode(editor, "a");
    const added = addNode(editor, { type: "filter", config: {} }, { x: 0, y: 300 });
    connect(editor, { from: "a", to: added });
    changeNodeId(editor, "a", "first");
    expect(state().topology.uses[0].nodes).toEqual({ a: "first", b: "b", filter: "filter" });
    selectNode(editor, "out");
    expect(state().level).toBeNull();
    selectNode(editor, "b");
    expect(state().level).toBe("pair");
    remove(editor, ["first", "b", added]);
    expect([state().level, state().topology.uses, state().topology.parameters]).toEqual([
      null,
      undefined,
      {},
    ]);
    undo(editor);
    expect(state().topology.uses).toHaveLength(1);
  });
});

describe("frames and notes", () => {
  const [, a, b] = boxesAt(plain, null);
  const drawn = {
    ...plain,
    frames: [
      { id: "outer", text: "", x: a.x - 30, y: a.y - 200, width: b.x - a.x + 270, height: 400 },
      { id: "inner", text: "", x: b.x - 10, y: b.y - 40, width: 230, height: 200 },
      { id: "empty", text: "", x: 0, y: 900, width: 100, height: 100 },
    ],
    notes: [{ id: "note", text: "", x: a.x, y: a.y - 120, width: 200, height: 90 }],
  };
  const contents = (topology) => {
    const boxes = boxesAt(topology, null);
    return boxes
      .filter(({ id }) => id.startsWith("frames"))
      .map((frame) => boxes.filter((box) => holds(frame, box)).map(({ id }) => id.split("\t").at(-1)));
  };

  it("a frame carries all that lies in it, and no more", () => {
    const moves = withCarried(drawn, new Map([[itemId("frames", { id: "inner" }), { x: b.x, y: b.y }]]));
    expect([moves.size, moves.get("b")]).toEqual([2, { x: b.x + 10, y: b.y + 40 }]);
  });

  it("a note grows upwards only where it would cover a card", () => {
    const note = { id: "new", x: b.x, y: b.y - 60, width: 100, height: 40 };
    expect(heightened(plain, note, 55)).toEqual({ y: b.y - 60, height: 55 });
    expect(heightened(plain, note, 70)).toEqual({ y: b.y - 90, height: 70 });
  });

  it("tidying keeps what each frame holds and a note above its card, and is then at rest", () => {
    const tidy = tidied(drawn);
    expect(contents(drawn)).toEqual([["a", "b", "note", "inner"], ["b"], []]);
    expect(contents(tidy)).toEqual(contents(drawn));
    expect(overlapping(boxesAt({ ...tidy, frames: [] }, null))).toEqual([]);
    expect(tidy.notes[0]).toMatchObject({ x: tidy.nodes[1].position.x, y: tidy.nodes[1].position.y - 102 });
    expect(tidied(tidy)).toBe(tidy);
  });
});
