import { expect, test } from "vitest";
import { sampleHistory, trace } from "../../index.ts";
import { count, Driver, through } from "../../testing/driver.ts";

const counting = (keepEmpty: boolean) =>
  through("aggregate", { groupBy: {}, aggregates: [count], keepEmpty });

test("gives the row of all before any record, and not again after a restart", () => {
  const driver = new Driver(counting(true)).send("in");
  expect(driver.output).toEqual([{ sink: "out", key: "all", timestamp: 0, value: { n: 0 } }]);
  driver.restart();
  expect(driver.send("in", { t: 5 }).finish().values()).toEqual([{ n: 0 }, { n: 1 }]);
});

test("an edit adds the empty row, or takes it away", () => {
  const driver = new Driver(counting(false)).send("in");
  for (const keepEmpty of [true, false]) {
    driver.restart(counting(keepEmpty));
    driver.send("in");
  }
  expect(driver.values()).toEqual([{ n: 0 }, null]);
});

test("the empty row is traced to no record", async () => {
  const history = sampleHistory(new Driver(counting(true)).plan, { in: [] }, { nowMs: 100 });
  const answer = await trace(history, { type: "row", node: "out", key: "all" });
  expect(answer).toMatchObject({ complete: true, result: { value: { n: 0 } } });
});
