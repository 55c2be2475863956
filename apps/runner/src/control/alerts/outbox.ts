import type { Notice } from "@casement/topology";
import { retryDelayMs } from "../../connectors/http/sink/backoff.ts";
import type { Log } from "../../platform/log.ts";
import type { Webhook } from "./webhook.ts";

export const MAX_UNSENT = 1000;
/** The sink's back-off starts at 0.1 s, and chat services take about a message a second. */
const SKIPPED_STEPS = 3;
const LONGEST_DELAY_MS = 60_000;

const isSameAlert = (a: Notice, b: Notice) => a.source === b.source && a.name === b.name;

/** The notices that the webhook has not taken yet. Those of one alert are sent in their order. */
export class Outbox {
  notices: Notice[];
  readonly #log: Log;
  #failures = 0;
  #retryAtMs = 0;

  constructor(notices: Notice[], log: Log) {
    this.notices = notices;
    this.#log = log;
  }

  add(notice: Notice): void {
    this.notices.push(notice);
    if (this.notices.length > MAX_UNSENT) this.#forgetOldestEnded();
  }

  /** Adds it unless something of its alert waits already, so that repeats don't pile up during an outage. */
  repeat(notice: Notice): void {
    if (!this.notices.some((other) => isSameAlert(other, notice))) this.add(notice);
  }

  /** Posts the first notice, unless it is too soon after a failure. Gives whether the webhook took one. */
  async sendNext(webhook: Pick<Webhook, "post">, now: () => number): Promise<boolean> {
    const [notice] = this.notices;
    if (notice === undefined || now() < this.#retryAtMs) return false;
    const failure = await webhook.post(notice);
    if (failure === null) {
      this.notices.shift();
      this.#failures = 0;
      return true;
    }
    const step = ++this.#failures + SKIPPED_STEPS;
    const delayMs = Math.round(
      retryDelayMs(step, failure.retryAfter, now(), Math.random(), LONGEST_DELAY_MS),
    );
    this.#retryAtMs = now() + delayMs;
    this.#log.error({ error: failure.message, retryInMs: delayMs }, "could not post to the alert webhook");
    // One that is always refused must not keep the other alerts waiting.
    this.notices.sort((a, b) => Number(isSameAlert(a, notice)) - Number(isSameAlert(b, notice)));
    return false;
  }

  /** Only an alert of which the webhook knows nothing can go, and the first notice may be on its way. */
  #forgetOldestEnded(): void {
    for (const [index, firing] of this.notices.entries()) {
      if (index === 0 || firing.status !== "firing") continue;
      const resolved = this.notices.find((other, at) => at > index && isSameAlert(other, firing));
      if (resolved === undefined) continue;
      this.notices = this.notices.filter((notice) => notice !== firing && notice !== resolved);
      this.#log.error({ summary: firing.summary }, "gave up an alert that ended before it could be posted");
      return;
    }
  }
}
