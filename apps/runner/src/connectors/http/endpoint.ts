import { lookup } from "node:dns";
import { STATUS_CODES } from "node:http";
import { type Dispatcher, Pool } from "undici";
import { codeOf } from "../../errors.ts";
import { LinkLocalError, refusingLinkLocal } from "./addresses.ts";
import type { Target } from "./target.ts";

/** Why a request did not succeed. */
export interface Failure {
  message: string;
  /** Null when no reply came. */
  status: number | null;
  /** The start of the reply's body. */
  reply: string | null;
  retryAfter: string | null;
  /** Whether the same request might succeed later. */
  passing: boolean;
}

type OnOutcome = (failure: Failure | null) => void;

const REPLY_BYTES = 2048;

/** Posts bodies to one URL, over connections that are kept open. It follows no redirect. */
export class Endpoint {
  readonly #pool: Pool;
  readonly #target: Target;
  readonly #timeoutMs: number;

  constructor(target: Target, timeoutMs: number) {
    this.#target = target;
    this.#timeoutMs = timeoutMs;
    // The number of connections follows the sink's concurrency, and one timer covers a whole exchange.
    this.#pool = new Pool(target.origin, {
      headersTimeout: 0,
      bodyTimeout: 0,
      connect: { lookup: refusingLinkLocal(lookup), timeout: timeoutMs },
    });
  }

  /** Calls `onOutcome` once, with null for a 2xx. */
  post(body: Uint8Array, idempotencyKey: string, onOutcome: OnOutcome): void {
    const { path, headers } = this.#target;
    this.#pool.dispatch(
      { method: "POST", path, body, headers: [...headers, "idempotency-key", idempotencyKey] },
      new Exchange(this.#timeoutMs, onOutcome),
    );
  }

  close(): Promise<void> {
    return this.#pool.destroy();
  }
}

/** One request and its reply. undici's handler interface spares a stream and two promises for each. */
class Exchange implements Dispatcher.DispatchHandlers {
  #onOutcome: OnOutcome | null;
  readonly #timer: NodeJS.Timeout;
  #abort: (() => void) | null = null;
  #status: number | null = null;
  #retryAfter: string | null = null;
  #reply: Buffer | null = null;

  constructor(timeoutMs: number, onOutcome: OnOutcome) {
    this.#onOutcome = onOutcome;
    this.#timer = setTimeout(() => this.#cutShort(`No reply within ${timeoutMs} ms`), timeoutMs);
  }

  onConnect(abort: () => void): void {
    // A request that timed out while connecting must not overtake its own retry.
    if (this.#onOutcome === null) abort();
    else this.#abort = abort;
  }

  onHeaders(status: number, headers: Buffer[]): boolean {
    if (status < 200) return true;
    this.#status = status;
    if (status >= 300) {
      const at = headers.findIndex((name, index) => index % 2 === 0 && /^retry-after$/i.test(String(name)));
      if (at >= 0) this.#retryAfter = String(headers[at + 1]);
    }
    return true;
  }

  onData(chunk: Buffer): boolean {
    if (this.#status === null || this.#status < 300) return true;
    this.#reply = Buffer.concat(this.#reply ? [this.#reply, chunk] : [chunk]);
    if (this.#reply.length >= REPLY_BYTES) this.#cutShort("");
    return true;
  }

  onComplete(): void {
    this.#settle("", true);
  }

  onError(error: Error): void {
    this.#settle(
      error.message || (codeOf(error) ?? "The connection failed"),
      !(error instanceof LinkLocalError),
    );
  }

  #cutShort(why: string): void {
    this.#settle(why, true, this.#abort);
  }

  #settle(why: string, passing: boolean, abort?: (() => void) | null): void {
    const onOutcome = this.#onOutcome;
    this.#onOutcome = null;
    clearTimeout(this.#timer);
    abort?.();
    onOutcome?.(this.#failure(why, passing));
  }

  /** Once a status has come it decides, whatever then happens to the body. */
  #failure(why: string, passing: boolean): Failure | null {
    const status = this.#status;
    if (status === null) return { message: why, status, reply: null, retryAfter: null, passing };
    if (status < 300) return null;
    const redirect = status < 400 ? "; redirects are not followed" : "";
    return {
      message: `${status} ${STATUS_CODES[status] ?? "(unknown status)"}${redirect}`,
      status,
      reply: this.#reply?.toString("utf8", 0, REPLY_BYTES) ?? "",
      retryAfter: this.#retryAfter,
      passing: status >= 500 || status === 429 || status === 408,
    };
  }
}
