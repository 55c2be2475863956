import type { OperatorContext } from "../../operator-interface/operator.ts";
import { type KeyedStore, numberCodec } from "../../state/keyed-store.ts";
import type { Timers } from "../../state/timers.ts";

/** At most one time for each key, which can be found by key and in the order of time. */
export class Deadlines {
  private readonly byKey: KeyedStore<number>;
  private readonly queue: Timers;
  /** Between `hold` and `release`: the keys that have been set, and are not in the queue yet. */
  private held: Set<string> | null = null;

  constructor(context: Pick<OperatorContext, "store" | "timers">, name: string) {
    this.byKey = context.store(name, numberCodec);
    this.queue = context.timers(`${name} by time`);
  }

  get size(): number {
    return this.byKey.size;
  }

  get bytes(): number {
    return this.byKey.bytes + this.queue.bytes;
  }

  /** Infinity when there is none. */
  get nextTime(): number {
    return this.queue.nextTime;
  }

  get(key: string): number | undefined {
    return this.byKey.size === 0 ? undefined : this.byKey.get(key);
  }

  /** No time deletes. */
  set(key: string, time: number | undefined): void {
    const before = this.get(key);
    if (before !== undefined) this.queue.cancel(before, key);
    if (time === undefined) {
      if (before !== undefined) this.byKey.delete(key);
      return;
    }
    this.byKey.put(key, time);
    if (this.held) this.held.add(key);
    else this.queue.set(time, key);
  }

  /** Removes the first that is at or before `until`, and fires it. False if there is none. */
  fireNext(until: number, fire: (time: number, key: string) => void): boolean {
    return this.queue.fireNext(until, (time, key) => {
      this.byKey.delete(key);
      fire(time, key);
    });
  }

  /** What is set from now on doesn't fire before `release`. Both must be in one step. */
  hold(): void {
    this.held = new Set();
  }

  release(): void {
    const keys = this.held ?? [];
    this.held = null;
    for (const key of keys) this.set(key, this.get(key));
  }

  /** In the order in which they will fire. */
  pending(): Iterable<{ time: number; key: string }> {
    return this.queue.pending();
  }
}
