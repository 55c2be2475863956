import { retryDelayMs } from "./backoff.ts";
import type { Failure } from "./exchange.ts";
import { Latencies } from "./latencies.ts";
import type { Task } from "./outbox.ts";
import { Queue } from "./queue.ts";
import { RateLimiter } from "./rate-limiter.ts";
import type { StuckKey, TaskSettings } from "./status.ts";

export interface SchedulerOptions {
  settings: TaskSettings;
  retries: number;
  send(task: Task, onOutcome: (failure: Failure | null) => void): void;
  onDone(task: Task): void;
  onRetry(): void;
  /** The key's next task waits until `release` is called. */
  onFailed(task: Task, failure: Failure, attempts: number, release: () => void): void;
}

/** One key's tasks. Only the first is ever in flight or waiting for a retry. */
interface Line {
  task: Task;
  behind: Queue<Task> | null;
  attempts: number;
  firstAttemptAt: number;
  lastFailure: string | null;
  retry: { at: number; timer: NodeJS.Timeout } | null;
}

/** A first attempt that has taken this long counts as stuck. */
const SLOW_MS = 2000;

/** Works on many keys at once, and on each key's tasks one after another. Tasks with no key have no order. */
export class Scheduler {
  settings: TaskSettings;
  inFlight = 0;
  retrying = 0;
  readonly latencies = new Latencies();
  readonly #options: SchedulerOptions;
  readonly #byKey = new Map<string, Line>();
  readonly #ready = new Queue<Line>();
  /** The lines whose first task has been tried, in the order of their first attempts. */
  readonly #started = new Set<Line>();
  readonly #limiter = new RateLimiter();
  #limiterTimer: NodeJS.Timeout | undefined;
  #held = false;
  #closed = false;

  constructor(options: SchedulerOptions) {
    this.#options = options;
    this.settings = options.settings;
  }

  add(tasks: Task[]): void {
    for (const task of tasks) {
      const busy = task.key === null ? undefined : this.#byKey.get(task.key);
      if (busy) {
        busy.behind ??= new Queue();
        busy.behind.push(task);
      } else {
        this.#lineUp(task, null);
      }
    }
    this.#dispatch();
  }

  configure(settings: TaskSettings): void {
    this.settings = settings;
    clearTimeout(this.#limiterTimer);
    this.#limiterTimer = undefined;
    this.#dispatch();
  }

  hold(held: boolean): void {
    this.#held = held;
    this.#dispatch();
  }

  /** Longest held first. */
  stuckKeys(nowMs: number): StuckKey[] {
    return [...this.#started]
      .filter((line) => line.lastFailure !== null || nowMs - line.firstAttemptAt >= SLOW_MS)
      .map((line) => ({
        key: line.task.key,
        reason: line.lastFailure ?? "No reply yet",
        attempts: line.attempts,
        since: line.firstAttemptAt,
        retryAt: line.retry?.at ?? null,
        waiting: line.behind?.length ?? 0,
      }));
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#limiterTimer);
    for (const line of this.#started) clearTimeout(line.retry?.timer);
  }

  #lineUp(task: Task, behind: Queue<Task> | null): void {
    const line = { task, behind, attempts: 0, firstAttemptAt: 0, lastFailure: null, retry: null };
    if (task.key !== null) this.#byKey.set(task.key, line);
    this.#ready.push(line);
  }

  #dispatch(): void {
    if (this.#held || this.#closed) return;
    while (this.#ready.length > 0 && this.inFlight < this.settings.concurrency && !this.#limiterTimer) {
      const waitMs = this.#limiter.take(this.settings.rateLimit, performance.now());
      if (waitMs > 0) {
        this.#limiterTimer = setTimeout(() => this.configure(this.settings), Math.min(waitMs, 1000));
        return;
      }
      const line = this.#ready.shift();
      if (line) this.#attempt(line);
    }
  }

  #attempt(line: Line): void {
    if (line.attempts++ > 0) {
      this.#options.onRetry();
    } else {
      line.firstAttemptAt = Date.now();
      this.#started.add(line);
    }
    this.inFlight++;
    const startedAt = performance.now();
    this.#options.send(line.task, (failure) => {
      if (this.#closed) return;
      this.inFlight--;
      this.latencies.add(performance.now() - startedAt);
      this.#settle(line, failure);
      this.#dispatch();
    });
  }

  #settle(line: Line, failure: Failure | null): void {
    if (failure === null) {
      this.#options.onDone(line.task);
      this.#moveOn(line);
      return;
    }
    line.lastFailure = failure.message;
    if (failure.passing && line.attempts <= this.#options.retries) {
      this.#retryLater(line, retryDelayMs(line.attempts, failure.retryAfter, Date.now(), Math.random()));
    } else {
      this.#options.onFailed(line.task, failure, line.attempts, () => {
        this.#moveOn(line);
        this.#dispatch();
      });
    }
  }

  #retryLater(line: Line, delayMs: number): void {
    this.retrying++;
    const timer = setTimeout(() => {
      this.retrying--;
      line.retry = null;
      this.#ready.push(line);
      this.#dispatch();
    }, delayMs);
    line.retry = { at: Date.now() + delayMs, timer };
  }

  #moveOn(line: Line): void {
    this.#started.delete(line);
    const next = line.behind?.shift();
    if (next) this.#lineUp(next, line.behind);
    else if (line.task.key !== null) this.#byKey.delete(line.task.key);
  }
}
