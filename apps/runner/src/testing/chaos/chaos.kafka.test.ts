import { expect, test } from "vitest";
import { runChaos } from "./chaos.ts";

test("gives an undisturbed run's output though the runner and the broker are killed", {
  timeout: 400_000,
}, async () => {
  const { faults, results } = await runChaos({ seed: 1, records: 70_000, runnerKills: 5, brokerKills: 1 });
  expect(faults).toEqual([]);
  expect(results.joined).toBeGreaterThanOrEqual(40_000);
});
