import { type ScriptAnswer, ScriptLogBuffer, type ScriptQuery } from "@casement/engine";
import { sum } from "../../../platform/counts.ts";
import type { TaskReport } from "./reports.ts";

/** A script's log, as its tasks have sent it, and the first of its stored entries and timers. */
export class ScriptReports {
  readonly #logs = new ScriptLogBuffer();

  accept({ script }: TaskReport): void {
    if (!script) return;
    for (const log of script.logs) this.#logs.add(log);
    this.#logs.isTrimmed ||= script.trimmed;
  }

  save(): Pick<NonNullable<TaskReport["script"]>, "logs" | "trimmed"> {
    return { logs: this.#logs.oldestFirst(), trimmed: this.#logs.isTrimmed };
  }

  /** `tasks` holds the last report of each. */
  answer(tasks: TaskReport[], query: ScriptQuery): ScriptAnswer {
    const scripts = tasks.flatMap(({ script }) => script ?? []);
    const clocks = tasks.flatMap(({ clock }) => clock ?? []);
    return {
      logs: this.#logs.oldestFirst().reverse(),
      trimmed: this.#logs.isTrimmed,
      clock: clocks.length > 0 ? Math.max(...clocks) : null,
      store: pageOf(scripts, query),
      timers: pageOf(
        scripts.flatMap(({ timers }) => timers ?? []),
        query,
      ),
    };
  }
}

function pageOf<Entry extends { key: string }>(
  lists: { size: number; entries: Entry[] }[],
  { search = "", offset = 0, limit = 100 }: ScriptQuery,
): { size: number; matched: number; entries: Entry[] } {
  const matched = lists
    .flatMap(({ entries }) => entries)
    .filter(({ key }) => key.toLowerCase().includes(search.toLowerCase()));
  return {
    size: sum(lists.map(({ size }) => size)),
    matched: matched.length,
    entries: matched.slice(offset, offset + limit),
  };
}
