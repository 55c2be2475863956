import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { InspectionQueue } from "./inspection-queue.ts";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** Viewers ask without a break for a minute, and each answer takes 20 ms. */
async function watch({ viewers, busy, queryOf }) {
  const startMs = Date.now();
  const seen = { workedMs: 0, answers: 0 };
  const queue = new InspectionQueue({
    nowMs: () => Date.now() + seen.workedMs,
    idleMs: () => (busy ? 0 : Date.now()),
  });
  const view = async (viewer) => {
    for (;;) {
      await queue.ask(queryOf(viewer), () => {
        seen.workedMs += 20;
      });
      seen.answers++;
    }
  };
  for (let viewer = 0; viewer < viewers; viewer++) void view(viewer);
  await vi.advanceTimersByTimeAsync(60_000);
  return { ...seen, share: seen.workedMs / (Date.now() - startMs + seen.workedMs) };
}

const ownQuery = (viewer) => ({ type: "clock", node: `node${viewer}` });

test.each([1, 30])("%i viewers get a twentieth of a busy process's time", async (viewers) => {
  expect((await watch({ viewers, busy: true, queryOf: ownQuery })).share).toBeCloseTo(0.05, 2);
});

test("viewers get more of a process that has little else to do", async () => {
  expect((await watch({ viewers: 3, busy: false, queryOf: ownQuery })).share).toBeGreaterThan(0.3);
});

test("viewers of the same thing share each answer", async () => {
  const { answers, workedMs } = await watch({ viewers: 5, busy: true, queryOf: () => ownQuery(0) });
  expect(answers).toBe((5 * workedMs) / 20);
});

test("a query that fails holds up no other", async () => {
  const queue = new InspectionQueue({ nowMs: Date.now, idleMs: Date.now });
  const failing = queue.ask(ownQuery(0), () => JSON.parse("no answer"));
  const sound = queue.ask(ownQuery(1), () => "answer");
  await expect(failing).rejects.toThrow(SyntaxError);
  expect(await sound).toBe("answer");
});
