import { times } from "@casement/test-kit";
import { expect, test } from "vitest";
import { ScriptReports } from "./script-reports.ts";

const line = (at) => ({ level: "log", message: String(at), timestamp: at, line: 2 });
const task = (script) => ({ script: { logs: [], trimmed: false, size: 0, entries: [], ...script } });

test("keeps the last 500 lines of all reports, newest first", () => {
  const reports = new ScriptReports();
  reports.accept(task({ logs: times(500, line) }));
  expect(reports.answer([], {}).trimmed).toBe(false);
  reports.accept(task({ logs: [line(500)] }));
  const { logs, trimmed } = reports.answer([], {});
  expect([logs.length, logs[0], logs.at(-1), trimmed]).toEqual([500, line(500), line(1), true]);
});

test("keeps an error however many lines come after it", () => {
  const reports = new ScriptReports();
  const error = { ...line(0), level: "error" };
  for (const logs of [[error], times(500, line), times(500, line)]) reports.accept(task({ logs }));
  expect(reports.answer([], {}).logs.at(-1)).toEqual(error);
});

test("gives the store's whole size, and searches the entries that were sent", () => {
  const entries = ["a1", "A2", "b"].map((key) => ({ key, value: 1 }));
  const tasks = [task({}), task({ size: 700, entries })];
  expect(new ScriptReports().answer(tasks, { search: "a", offset: 1 }).store).toEqual({
    size: 700,
    matched: 2,
    entries: [entries[1]],
  });
});
