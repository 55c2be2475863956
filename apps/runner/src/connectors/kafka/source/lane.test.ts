import { expect, onTestFinished, test, vi } from "vitest";
import { PartitionLane } from "./lane.ts";

/** Gives what a read is told after each fetch that brings nothing, or null while it goes on waiting. */
function emptyFetches() {
  const lane = new PartitionLane({ partition: 0, offset: 5, end: 5 }, false, () => {});
  let told = null;
  return async (fetched) => {
    told = null;
    if (!lane.hasReader) {
      lane.read().then((read) => {
        told = read;
      });
    }
    lane.foundNothing({ stableEnd: 5, undecided: false, ...fetched });
    await Promise.resolve();
    return told;
  };
}

test("says once that it is caught up, and takes that back when others crowded its records out", async () => {
  const fetch = emptyFetches();
  expect([await fetch(), await fetch(), await fetch({ stableEnd: 6 })]).toEqual([
    "caught-up",
    null,
    "behind",
  ]);
});

test("isn't idle during an open transaction, until that has been open for five seconds", async () => {
  vi.useFakeTimers();
  onTestFinished(vi.useRealTimers);
  const fetch = emptyFetches();
  expect([await fetch(), await fetch({ undecided: true })]).toEqual(["caught-up", "behind"]);
  vi.advanceTimersByTime(4999);
  expect(await fetch({ undecided: true })).toBeNull();
  vi.advanceTimersByTime(1);
  expect(await fetch({ undecided: true })).toBe("caught-up");
});
