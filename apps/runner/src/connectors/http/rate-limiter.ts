/** A timer that fires this late costs no requests. */
const SLACK_MS = 10;

/** Spaces requests evenly. */
export class RateLimiter {
  #lastMs = -Infinity;

  /** 0 if a request may start now, which is then counted; otherwise how long to wait. */
  take(perSecond: number | null, nowMs: number): number {
    if (perSecond === null) return 0;
    const dueMs = this.#lastMs + 1000 / perSecond;
    if (dueMs > nowMs) return dueMs - nowMs;
    this.#lastMs = Math.max(dueMs, nowMs - SLACK_MS);
    return 0;
  }
}
