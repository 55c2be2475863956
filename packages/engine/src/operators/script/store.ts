import type { Json } from "@casement/topology";
import type { ScriptAnswer, ScriptQuery } from "../../api/inspection.ts";
import type { OperatorContext } from "../../operator-interface/operator.ts";
import { compareText } from "../../state/key-table.ts";
import { jsonCodec, type KeyedStore } from "../../state/keyed-store.ts";
import { searchFor } from "../common/select.ts";
import { Deadlines } from "./deadlines.ts";
import { PendingWrites } from "./pending-writes.ts";
import { fromWire, toWire } from "./wire.ts";

/** To a trace, a key's timer is one more entry of the store. */
const timerEntry = (key: string) => `\0timer ${key}`;

/** A script's `ctx.store` and `ctx.timers`. A call's writes are held back until it has succeeded. */
export class ScriptStore {
  readonly timers: Deadlines;
  private readonly expiries: Deadlines;
  private readonly saved: KeyedStore<Json>;
  private readonly pending: PendingWrites;

  constructor(
    private readonly context: Pick<OperatorContext, "witness" | "store" | "timers">,
    limitMb: number,
  ) {
    this.saved = context.store("store", jsonCodec);
    this.timers = new Deadlines(context, "timers");
    this.expiries = new Deadlines(context, "expiries");
    this.pending = new PendingWrites(limitMb);
  }

  get bytes(): number {
    return this.saved.bytes + this.timers.bytes + this.expiries.bytes;
  }

  /** When a timer next fires or an entry expires. */
  get nextTime(): number {
    return Math.min(this.timers.nextTime, this.expiries.nextTime);
  }

  get(key: string): Json | undefined {
    const written = this.pending.entry(key);
    if (written) return written.value;
    const value = this.saved.get(key);
    if (value !== undefined) this.context.witness?.found?.(key);
    return value;
  }

  /** No text deletes. */
  write(key: string, text?: string, expiresAt?: number): void {
    const bytes = this.pending.measureEntry(key, text?.length ?? 0);
    this.pending.setEntry({ key, value: text === undefined ? undefined : fromWire(text), expiresAt, bytes });
  }

  /** Sorted by key, so that a restart changes no order. */
  entries(prefix: string): string {
    const found = new Map(this.saved.scan({ prefix }));
    for (const key of found.keys()) this.context.witness?.found?.(key);
    for (const { key, value } of this.pending.entriesWith(prefix)) {
      if (value === undefined) found.delete(key);
      else found.set(key, value);
    }
    return toWire([...found].sort(([a], [b]) => compareText(a, b)));
  }

  getTimer(key: string): number | undefined {
    if (this.pending.timers.has(key)) return this.pending.timers.get(key);
    const time = this.timers.get(key);
    if (time !== undefined) this.context.witness?.found?.(timerEntry(key));
    return time;
  }

  /** No time deletes. */
  setTimer(key: string, time?: number): void {
    this.pending.setTimer(key, time);
  }

  commit(): void {
    const { witness } = this.context;
    for (const { key, value, expiresAt } of this.pending.entries) {
      witness?.stored?.(key, value === undefined);
      if (value === undefined) this.saved.delete(key);
      else this.saved.put(key, value);
      this.expiries.set(key, expiresAt);
    }
    if (this.pending.timers.size > 0) {
      for (const [key, time] of this.pending.timers) {
        witness?.stored?.(timerEntry(key), time === undefined);
        this.timers.set(key, time);
      }
    }
    this.pending.clear();
  }

  rollBack(): void {
    this.pending.clear();
  }

  /** Fires a timer or removes an entry, whichever is due first by `until`. At the same time, the timer is first. */
  fireNext(until: number, onTimer: (time: number, key: string) => void): boolean {
    const { witness } = this.context;
    if (this.expiries.nextTime < this.timers.nextTime) {
      return this.expiries.fireNext(until, (_, key) => {
        witness?.stored?.(key, true);
        this.saved.delete(key);
      });
    }
    return this.timers.fireNext(until, (time, key) => {
      witness?.called?.("onTimer");
      witness?.found?.(timerEntry(key));
      witness?.stored?.(timerEntry(key), true);
      onTimer(time, key);
    });
  }

  browse(query: ScriptQuery): Pick<ScriptAnswer, "store" | "timers"> {
    const stored = pageOf(this.saved.scan(), this.saved.size, ([key]) => key, query);
    const entries = stored.entries.map(([key, value]) => {
      const expiresAt = this.expiries.get(key);
      return { key, value, ...(expiresAt !== undefined && { expiresAt }) };
    });
    return {
      store: { ...stored, entries },
      timers: pageOf(this.timers.pending(), this.timers.size, ({ key }) => key, query),
    };
  }
}

function pageOf<Entry>(
  all: Iterable<Entry>,
  size: number,
  keyOf: (entry: Entry) => string,
  { search = "", offset = 0, limit = 100 }: ScriptQuery,
): { size: number; matched: number; entries: Entry[] } {
  const matches = searchFor(search);
  const end = offset + Math.min(limit, 1000);
  const entries: Entry[] = [];
  let matched = 0;
  for (const entry of all) {
    if (search === "" && matched >= end) return { size, matched: size, entries };
    if (!matches(keyOf(entry))) continue;
    if (matched >= offset && matched < end) entries.push(entry);
    matched++;
  }
  return { size, matched, entries };
}
