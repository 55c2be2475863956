import { afterEach, expect, test, vi } from "vitest";
import { MemoryBuffer } from "../../state/memory-buffer.ts";
import { RecordSlots } from "../../state/record-slots.ts";
import { Driver, joining, sink, source, topology } from "../../testing/driver.ts";
import { Latest } from "../latest/latest.ts";
import { StreamJoin } from "./stream-join.ts";
import { OnePartner } from "./tables/one-partner.ts";

afterEach(() => vi.restoreAllMocks());

const keyAt = (t) => (t % 101 === 0 ? [-1, 0.5, 2 ** 31, "7", null][t % 5] : `k${(t * 7919) % 3001}`);

function run(document) {
  const driver = new Driver(document);
  for (let from = 0; from < 6000; from += 500) {
    const records = Array.from({ length: 500 }, (_, at) => ({ t: from + at, k: keyAt(from + at) }));
    driver.send("left", ...records).send("right", ...records.filter(({ t }) => t % 7 > 0));
  }
  return JSON.stringify(driver.output);
}

test("reading ahead changes no pair of a stream join", () => {
  const document = joining({ within: 2000, grace: 600, kind: "left" });
  const fetch = vi.spyOn(MemoryBuffer.prototype, "fetch");
  const ahead = run(document);
  expect(fetch).toHaveBeenCalled();
  vi.spyOn(StreamJoin.prototype, "prefetch").mockImplementation(() => {});
  vi.spyOn(MemoryBuffer.prototype, "fetchOldest").mockImplementation(() => {});
  expect(run(document)).toBe(ahead);
});

test("nor does that, or settling a sole change at once, change any row of a join of tables", () => {
  const latest = (id) => ({ id, type: "latest", config: {} });
  const join = { id: "node", type: "join", config: { with: "table" } };
  const document = topology(
    [source("left"), source("right"), latest("l"), latest("r"), join, sink("out")],
    ["left>l", "right>r", "l>node.left", "r>node.right", "node>out"],
  );
  const guess = vi.spyOn(RecordSlots.prototype, "guess");
  const ahead = run(document);
  expect(guess).toHaveBeenCalled();
  vi.spyOn(Latest.prototype, "prefetch").mockImplementation(() => {});
  vi.spyOn(OnePartner.prototype, "settleSole").mockReturnValue(false);
  expect(run(document)).toBe(ahead);
});
