import { expect, test } from "vitest";
import { formatShare } from "../../widgets/numbers.ts";
import { formatBriefly, formatRange, formatTime } from "./time.ts";

test("shows a time in the chosen zone, across a change to summer time", () => {
  const start = Date.parse("2026-03-28T23:00:00Z");
  const end = Date.parse("2026-03-29T22:00:00Z");
  expect(formatRange(start, end, "Europe/Berlin")).toBe("2026-03-29 00:00:00 – 2026-03-30 00:00:00");
  expect(formatTime(start + 250, "Asia/Kolkata")).toBe("2026-03-29 04:30:00.250");
  expect(formatTime(start, "America/New_York")).toBe("2026-03-28 19:00:00");
  expect(formatRange(start, start + 20_000, "UTC")).toBe("2026-03-28 23:00:00 – 23:00:20");
});

test("shows a time that no date can hold as its number", () => {
  expect(formatTime(9e15, "Europe/Berlin")).toBe("9000000000000000 ms");
});

test("never rounds a share to all or to none", () => {
  expect([formatShare(0.99999), formatShare(0.00001), formatShare(1)]).toEqual(["99.9%", "<0.1%", "100%"]);
});

test.each([
  [0, "0 s"],
  [1, "1 ms"],
  [59_999, "59.999 s"],
  [60_000, "1 min"],
  [60_001, "1 min 1 s"],
  [3_379_027, "56 min 20 s"],
  [3_599_001, "1 h"],
  [3_600_001, "1 h 1 min"],
  [90_000_001, "1 d 2 h"],
])("shows %i ms in two units at most, and never as less", (ms, text) => {
  expect(formatBriefly(ms)).toBe(text);
});
