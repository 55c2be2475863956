import { boardOf, checkTopology } from "@casement/topology";
import { expect, onTestFinished, test, vi } from "vitest";
import { emptyStatus } from "../../../engines/interface/status.ts";
import { startRunner } from "../../../server/testing/runner.ts";
import { postedCounts } from "../../../server/testing/topologies.ts";

test("pages share a tile's answer until its sink has had a record, but never a failure", async () => {
  // The cache's clock stands still, so no answer expires on a slow machine.
  const clock = vi.spyOn(performance, "now").mockReturnValue(performance.now());
  onTestFinished(() => clock.mockRestore());
  let [report, asked, fails] = [null, 0, false];
  const launch = (_, onReport) => {
    report = (count) =>
      onReport({ ...emptyStatus(), state: "running", metrics: { nodes: { out: { in: count } } } });
    const inspect = async () => {
      if (fails) throw new Error("Not now.");
      return ++asked;
    };
    return { ended: new Promise(() => {}), pid: null, stop: async () => {}, inspect };
  };
  const { api, create } = await startRunner({ engines: { builtin: { launch } } });
  const id = await create(postedCounts());
  await api.deployments.deploy.mutate({ id });
  const [{ spec }] = boardOf(postedCounts(), checkTopology(postedCounts()).plan);
  const ask = (more) =>
    api.deployments.inspect.query({ id, query: { type: "tile", node: "out", spec: { ...spec, ...more } } });

  report(1);
  expect([...(await Promise.all([ask(), ask()])), await ask(), await ask({ limit: 3 })]).toEqual([
    1, 1, 1, 2,
  ]);
  report(2);
  fails = true;
  await expect(ask()).rejects.toThrow();
  fails = false;
  expect(await ask()).toBe(3);
});
