import type { Json } from "@casement/topology";
import type { StreamTime } from "../../operator-interface/operator.ts";
import type { Step } from "../../operator-interface/step.ts";
import { StreamClock } from "../../state/stream-clock.ts";
import type { ScriptStore } from "./store.ts";

export interface TimedCalls {
  punctuate(time: number): void;
  onTimer(time: number, key: string): void;
}

/** A script's event time, and what happens as it passes. At one time, punctuate comes first, then timers, then expiry. */
export class ScriptClock implements StreamTime {
  readonly streamClock = new StreamClock(0);
  readonly closeAfterIdleMs: number | null;
  /** How far the calls have come. Within a move, it is behind the clock. */
  passed = -Infinity;
  /** While the end of the input makes its calls. */
  isEnding = false;
  private readonly everyMs: number | null;

  constructor(
    settings: { everyMs: number | null; closeAfterIdleMs: number | null },
    private readonly step: Step,
    private readonly store: ScriptStore,
    private readonly calls: TimedCalls,
  ) {
    this.everyMs = settings.everyMs;
    this.closeAfterIdleMs = settings.closeAfterIdleMs;
  }

  get clock(): number {
    return this.streamClock.now;
  }

  get nextCloseAt(): number {
    return Math.min(this.store.nextTime, this.nextMultiple ?? Infinity);
  }

  /**
   * With `every` 10 s, records at 3 s, 12 s and 47 s give punctuate(10 s) before the second and punctuate(40 s)
   * before the third: once for each move of the clock, with the last multiple that it reached.
   */
  moveTo(time: number): void {
    const { everyMs, nextMultiple } = this;
    this.passed = this.clock;
    this.streamClock.moveTo(time);
    if (everyMs !== null && nextMultiple !== null && time >= nextMultiple) {
      const multiple = time - (time % everyMs);
      this.fireUntil(multiple - 1);
      this.step.next(this.punctuate.bind(this, multiple));
    }
    this.catchUp();
  }

  /** Also after a call, which may have set a timer for a time that the clock has passed. */
  catchUp(): void {
    this.fireUntil(this.clock);
    if (this.step.yielded) this.step.defer(this.arrive);
    else this.arrive();
  }

  /**
   * As the last windows close with the input, so the script gets the punctuation that would have ended its last stretch,
   * and its pending timers. Those that these calls set must wait, or one that repeats would never end.
   */
  end(): void {
    const { nextMultiple, step } = this;
    const { timers } = this.store;
    this.isEnding = true;
    timers.hold();
    if (nextMultiple !== null) this.moveTo(nextMultiple);
    step.repeat(() => timers.nextTime < Infinity && this.store.fireNext(timers.nextTime, this.fire));
    step.next(() => {
      timers.release();
      this.isEnding = false;
    });
  }

  inherit(clock: Json): void {
    this.streamClock.load(clock);
  }

  applyGrace(): void {}

  /** The operator's `finish` calls `end`, also where the clock is not its `time`. */
  closeAll(): void {}

  private get nextMultiple(): number | null {
    const { everyMs, clock } = this;
    return everyMs === null || clock === -Infinity ? null : clock - (clock % everyMs) + everyMs;
  }

  private fireUntil(time: number): void {
    if (this.step.yielded || this.store.nextTime <= time)
      this.step.repeat(this.store.fireNext.bind(this.store, time, this.fire));
  }

  private punctuate(time: number): void {
    this.passed = time;
    this.calls.punctuate(time);
  }

  private readonly fire = (time: number, key: string): void => {
    this.passed = Math.max(this.passed, time);
    this.calls.onTimer(time, key);
  };

  private readonly arrive = (): void => {
    this.passed = this.clock;
  };
}
