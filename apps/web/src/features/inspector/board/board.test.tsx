// @vitest-environment happy-dom

import { laidOut } from "@casement/test-kit";
import { fireEvent, waitFor, within } from "@testing-library/react";
import { expect, it } from "vitest";
import { click, expectText, field, fill, inspector, openEditor, settings } from "../../../testing/editor.tsx";
import { at, counting, source } from "../../../testing/topologies.ts";
import { boardState, readAtOf } from "./board-state.ts";
import { tileNumber } from "./words.ts";

const records = [...at("ada", 1, 2, 3), ...at("<b>bob</b>", 4), ...at("cy", 5), ...at("end", 10)];
const showing = (tiles, config = {}) =>
  laidOut(source(), counting(), ["out", "sink", { connector: "table", tiles, ...config }]);
const tile = (name) => () => within(inspector()).getByRole("region", { name });

it("opens on a board, which follows the form over the preview", async () => {
  const saved = await openEditor(showing([{ show: "figure", title: "Visits" }]), { in: records });
  await expectText(inspector, "Sum of n · 1970-01-01 00:00:00 – 00:00:10");
  expect(tile("Visits")().querySelector("data").textContent).toBe("5");

  fireEvent.click(document.querySelector('[data-id="out"]'));
  await click("More options of tile 1");
  fireEvent.change(field("Show as (tile 1)"), { target: { value: "ranking" } });
  await expectText(tile("Visits"), "1ada32<b>bob</b>12cy1");
  fill("At most (tile 1)", "1");
  await expectText(tile("Visits"), "1ada3Highest 1 of 3");

  fill("Value (tile 1)", "m");
  await expectText(settings, "There is no field m");
  await expectText(tile("Visits"), "No row has a field m. The rows have windowStart, windowEnd, n.");
  await click("Remove tile 1");
  await click("Board", "tab");
  await expectText(inspector, "This sink is not on the board");
  await waitFor(() => expect(saved.topology.nodes[2].config.tiles).toEqual([]));
});

it("says when rows that a number needs were trimmed", async () => {
  await openEditor(showing([{ show: "bars" }, { show: "table" }], { keep: 2 }), { in: records });
  await expectText(inspector, "Rows are missing: this is of the latest 2 of 3.");
  await expectText(tile("out"), "Latest 2 of 3");
});

it("groups the digits of a table's amounts, and not of its ids", async () => {
  const priced = ["priced", "map", { value: "{ orderId: 12345, amount: 1234567.5 }" }];
  const table = ["out", "sink", { connector: "table", tiles: [{ show: "table" }] }];
  await openEditor(laidOut(source(), priced, table), { in: at("ada", 1) });
  await expectText(inspector, "123451,234,567.5");
});

it("knows at once that nothing was read before the page opened", () => {
  const status = { readAt: 1000 };
  const opened = { lostAt: null, readAt: 480_000 };
  expect(readAtOf(status, opened, 481_000)).toBe(1000);
  const watching = { status, lostAt: null, readAt: 1000 };
  expect(readAtOf(status, watching, 490_000)).toBe(1000);
  expect(readAtOf({ readAt: 2000 }, watching, 490_000)).toBe(490_000);
  expect(readAtOf({ readAt: 2000 }, { ...watching, lostAt: 1500 }, 490_000)).toBe(2000);
});

it.each([
  [9007199254740993n, null, "9,007,199,254,740,993"],
  [-1234.5, null, "-1,234.5"],
  [2 / 3, null, "0.66666…"],
  [{ digits: "99999999999999999.985", mark: 0n }, 2, "99,999,999,999,999,999.99"],
  [-0.001, 1, "0.0"],
])("writes %s with %s decimals as %s", (value, decimals, text) => {
  expect(tileNumber(value, decimals)).toBe(text);
});

it.each([
  [{}, {}, "Live", false, ""],
  [{}, { readAt: 0 }, "Quiet", false, "has read no record for 5 min"],
  [{ alerts: ["The deployment is behind."] }, {}, "In trouble", false, "is behind"],
  [{ state: "finished" }, { readAt: 0 }, "Finished", false, "final"],
  [{ state: "failed", problem: "The disk is full." }, {}, "Failed", true, "00:00:01. The disk is full."],
  [{}, { lostAt: 2000 }, "Disconnected", true, "since 1970-01-01 00:00:02"],
])("calls a deployment with %j and %j %s", (status, watched, label, isHalted, words) => {
  const running = { state: "running", since: 1000, problem: null, alerts: [], ...status };
  const state = boardState(
    { status: running, lostAt: null, error: null, readAt: 299_000, ...watched },
    300_000,
    "UTC",
  );
  expect(state).toMatchObject({ label, isHalted });
  expect(state.message ?? "").toContain(words);
});
