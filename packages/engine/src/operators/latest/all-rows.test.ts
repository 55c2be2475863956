import { expect, test } from "vitest";
import { sampleHistory, trace } from "../../index.ts";
import { Driver, through } from "../../testing/driver.ts";

const keepingAll = through("latest", { keep: "all" });

test("keeps equal records and those without a key as rows of their own, and counts on after a restart", () => {
  const driver = new Driver(keepingAll).send("in", { k: "a", t: 1 }, { t: 1 });
  driver.restart();
  driver.send("in", { k: "a", t: 1 }, { t: 1 });
  expect(driver.output.map(({ key }) => key)).toEqual(['["a",1]', "[null,1]", '["a",2]', "[null,2]"]);
});

test("a row is traced to its own record alone", async () => {
  const records = [1, 2, 3].map((t) => ({ key: null, timestamp: t, value: { k: "a", t } }));
  const history = sampleHistory(new Driver(keepingAll).plan, { in: records }, { nowMs: 100 });
  const answer = await trace(history, { type: "row", node: "out", key: '["a",2]' });
  expect(answer.records.flatMap(({ origin, value }) => (origin ? value.t : []))).toEqual([2]);
});
