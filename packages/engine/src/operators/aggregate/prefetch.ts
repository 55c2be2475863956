import { FEWEST_PREFETCHED_KEYS } from "../../state/int-map.ts";
import type { KeyedStore } from "../../state/keyed-store.ts";
import type { Group } from "./group.ts";

/** Reads the groups of several records ahead, a step at a time, so that their waits for memory overlap. */
export class GroupPrefetcher {
  /** Keeps the compiler from leaving out the reads. */
  sumOfReads = 0;
  private readonly found: (Group | undefined)[] = [];

  constructor(private readonly groups: KeyedStore<Group>) {}

  fetch(codes: Int32Array, count: number): void {
    const { groups, found } = this;
    if (groups.size < FEWEST_PREFETCHED_KEYS) return;
    let sum = groups.guess(codes, count, found);
    for (let at = 0; at < count; at++) {
      const group = found[at];
      if (group !== undefined) sum += group.members;
    }
    for (let at = 0; at < count; at++) {
      const group = found[at];
      if (group !== undefined) sum += group.touchedAt + group.states.length;
    }
    for (let at = 0; at < count; at++) {
      const states = found[at]?.states;
      const last = states?.[states.length - 1];
      if (typeof last === "number") sum += last;
    }
    this.sumOfReads = sum + this.fetchNames(count);
  }

  /** The values of named groups, which each changed row holds. */
  private fetchNames(count: number): number {
    const { found } = this;
    let names = 0;
    for (let at = 0; at < count; at++) names += found[at]?.fields.length ?? 0;
    if (names === 0) return 0;
    let texts = 0;
    for (let at = 0; at < count; at++) if (typeof found[at]?.fields[0] === "string") texts++;
    return names + texts;
  }
}
