import type { ScriptLog } from "./inspection.ts";

const keptMessages = 500;
const severity = { log: 0, warn: 1, error: 2 };

type Numbered = { log: ScriptLog; number: number };

/**
 * A script's latest messages. When it is full, the line of code with the most messages gives up its oldest, so a line
 * that logs for every record never pushes out an error that came once.
 */
export class ScriptLogBuffer {
  isTrimmed = false;
  /** By level and line, oldest first. */
  private readonly groups = new Map<string, { level: ScriptLog["level"]; messages: Numbered[] }>();
  private added = 0;

  add(log: ScriptLog): void {
    const place = log.level + log.line;
    const group = this.groups.get(place) ?? { level: log.level, messages: [] };
    this.groups.set(place, group);
    group.messages.push({ log, number: this.added++ });
    if (this.added > keptMessages) this.trim();
  }

  oldestFirst(): ScriptLog[] {
    const all = [...this.groups.values()].flatMap(({ messages }) => messages);
    return all.sort((a, b) => a.number - b.number).map(({ log }) => log);
  }

  private trim(): void {
    this.isTrimmed = true;
    let [fullest, most] = ["", -Infinity];
    for (const [place, { level, messages }] of this.groups) {
      // Among lines with as many messages, the mildest gives way.
      const rank = 3 * messages.length - severity[level];
      if (rank > most) [fullest, most] = [place, rank];
    }
    const messages = this.groups.get(fullest)?.messages ?? [];
    messages.shift();
    if (messages.length === 0) this.groups.delete(fullest);
  }
}
