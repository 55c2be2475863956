import { setTimeout as sleep } from "node:timers/promises";
import { GRACE_MS, START_MS, WINDOW_MS } from "./topologies.ts";

const BATCH = 50;
const STEP_MS = 5;

/** Posts to an HTTP source as a careful producer would, and counts by itself what the windows should hold. */
export class Poster {
  accepted = 0;
  readonly #counts = new Map<number, number>();

  async run(address: string, token: string, signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      // Each key is used for a while and never again, so state that is never freed would show.
      const batch = Array.from({ length: BATCH }, (_, index) => {
        const number = this.accepted + index;
        return { key: `user-${Math.floor(number / 100) + (number % 7)}`, time: START_MS + number * STEP_MS };
      });
      const headers = { authorization: `Bearer ${token}` };
      const reply = await fetch(address, { method: "POST", headers, body: JSON.stringify(batch) });
      const text = await reply.text();
      if (reply.ok) {
        this.accepted += BATCH;
        for (const { time } of batch) {
          const start = time - (time % WINDOW_MS);
          this.#counts.set(start, (this.#counts.get(start) ?? 0) + 1);
        }
      } else if (reply.status !== 429 && reply.status !== 503) {
        throw new Error(`A post gave ${reply.status}: ${text}`);
      }
      await sleep(BATCH * STEP_MS);
    }
  }

  /** The records in each window that has closed, over all keys, by its start. */
  closedCounts(): Map<number, number> {
    const clock = START_MS + (this.accepted - 1) * STEP_MS;
    return new Map([...this.#counts].filter(([start]) => start + WINDOW_MS + GRACE_MS <= clock));
  }
}
