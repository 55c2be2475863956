import { describeDuration, type Json, roundDurationUp } from "@casement/topology";
import type { WaitingAnswer } from "../../api/event-inspection.ts";
import type { SilenceCause, SilenceFacts } from "../../operator-interface/definition.ts";
import type { OperatorContext, StreamTime } from "../../operator-interface/operator.ts";
import type { CompactKey } from "../../records/keys.ts";
import type { StreamRecord } from "../../records/record.ts";
import { compositeKey } from "../../state/composite-key.ts";
import type { KeyedStore } from "../../state/keyed-store.ts";
import { savedNumber, savedObject } from "../../state/saved.ts";
import { StreamClock, timeOrNull } from "../../state/stream-clock.ts";
import { Lateness } from "./lateness.ts";
import { fromWaiting, toWaiting, type WaitingRecord, waitingCodec } from "./waiting-record.ts";
import { records } from "./wording.ts";

export interface TimeOrderOptions {
  graceMs: number;
  closeAfterIdleMs: number | null;
  /** Gets each record when its turn has come, with the group that it was added under. */
  release(record: StreamRecord, group: CompactKey | null): void;
  /**
   * If set, records wait until no other of their timestamp can come. All of those are shown to this, and only then
   * released.
   */
  gather?(record: StreamRecord, group: CompactKey | null): void;
  /** The node's own timers. One that is due at a record's time fires before that record is released. */
  timers?: {
    /** Fires the first that is due at this time, if there is one. */
    fireNext(time: number): boolean;
    /** When the next one that gives a result is due. The end of the input waits for no other. */
    nextResultTime(): number;
  };
}

const STORE = "waiting";
const RECORDS_SHOWN = 50;

/**
 * Releases records by timestamp, then arrival. With a grace of 10, a record at 100 waits until the clock is at 110,
 * and one that comes when it is at 111 is late. Use it as the operator's `time`. A move of the clock
 * may yield, so what follows one goes into `step.next`.
 */
export class TimeOrder implements StreamTime {
  readonly closeAfterIdleMs: number | null;
  readonly lateness: Lateness;
  readonly streamClock: StreamClock;
  /** By timestamp and arrival. */
  private readonly waiting: KeyedStore<WaitingRecord>;
  private arrivals = 0;
  /** Undefined while it has to be looked up, as after a restore. */
  private earliest: number | undefined;
  /** How far the watermark must be past a record's time. */
  private readonly lagMs: number;
  /** The entry that `gather` got last. A step releases all that it gathers, so no checkpoint holds this. */
  private gathered = "";
  private gatheredTime = -Infinity;

  constructor(
    private readonly context: OperatorContext,
    private readonly options: TimeOrderOptions,
  ) {
    this.closeAfterIdleMs = options.closeAfterIdleMs;
    this.lagMs = options.gather ? 1 : 0;
    this.lateness = new Lateness(options.graceMs);
    this.streamClock = new StreamClock(options.graceMs);
    this.waiting = context.store(STORE, waitingCodec);
  }

  /** For `SavedStateReader.clockIn`, from what `save` gave. */
  static clockIn(saved: Json): Json {
    return savedObject(saved, "clock");
  }

  /** For `OperatorDefinition.explainSilence`. Null if no record waits. */
  static explainWait({ name, operator }: SilenceFacts): SilenceCause | null {
    const {
      total = 0,
      clock,
      records: [first] = [],
    } = operator.answers?.waiting?.({ type: "waiting", node: "" }) ?? {};
    if (first === undefined) return null;
    const gap = describeDuration(roundDurationUp(first.releasedAt - (clock ?? first.timestamp)));
    const message =
      `${name} holds ${records(total)} back for its grace, in case earlier ones still come. ` +
      `The first has its turn when a record comes that is ${gap} newer than the newest so far.`;
    return { code: "still-open", message };
  }

  /** For `SavedStateReader.contents`. */
  static contents(rows: (name: string) => number) {
    return { count: rows(STORE), one: "waiting record", many: "waiting records" };
  }

  get clock(): number {
    return this.streamClock.now;
  }

  /** Every record up to this time has been released. */
  get watermark(): number {
    return this.streamClock.watermark;
  }

  get nextCloseAt(): number {
    return (
      Math.min(this.nextTime + this.lagMs, this.options.timers?.nextResultTime() ?? Infinity) +
      this.options.graceMs
    );
  }

  /** Lets the record move the clock. Then it is dropped as late, released, or kept until its turn. */
  receive(record: StreamRecord, group: CompactKey | null): void {
    const { step, clockTimeOf } = this.context;
    this.moveTo(clockTimeOf(record.timestamp));
    if (step.yielded) step.defer(this.admit.bind(this, record, group));
    else this.admit(record, group);
  }

  /** For a node with its own rule for what is late. Moves no clock, and releases at once a record that is due. */
  add(record: StreamRecord, group: CompactKey | null): void {
    const { timestamp } = record;
    if (timestamp + this.lagMs <= this.watermark) {
      this.options.release(record, group);
      return;
    }
    this.earliest = Math.min(this.nextTime, timestamp);
    this.waiting.put(compositeKey(timestamp, this.arrivals++), toWaiting(record, group));
  }

  moveTo(time: number): void {
    if (this.streamClock.moveTo(time)) this.releaseDue();
  }

  applyGrace(): void {
    this.streamClock.applyGrace();
    this.releaseDue();
  }

  /** The clock goes just far enough, so that input which follows after a restart is still in order. */
  closeAll(): void {
    const { reached } = this.streamClock;
    this.context.step.repeat(() => {
      if (this.nextCloseAt === Infinity) return false;
      this.moveTo(Math.max(this.nextCloseAt, this.clock + 1));
      this.streamClock.reached = reached;
      return true;
    });
  }

  inherit(clock: Json): void {
    this.streamClock.load(clock);
  }

  save(): { clock: Json; arrivals: number; lateness: Json } {
    return { clock: this.streamClock.save(), arrivals: this.arrivals, lateness: this.lateness.save() };
  }

  load(saved: Json): void {
    this.streamClock.load(TimeOrder.clockIn(saved));
    this.arrivals = savedNumber(saved, "arrivals");
    this.lateness.load(savedObject(saved, "lateness"));
    this.earliest = undefined;
  }

  metrics(): { clock: number | null; stateBytes: number; waiting: number } {
    const { bytes, size } = this.waiting;
    return { clock: timeOrNull(this.streamClock.reached), stateBytes: bytes, waiting: size };
  }

  answer(): WaitingAnswer {
    const { graceMs } = this.options;
    const shown: WaitingAnswer["records"] = [];
    for (const [, { record, group }] of this.waiting.scan()) {
      if (shown.length === RECORDS_SHOWN) break;
      shown.push({ ...record.withKey(group).toPlain(), releasedAt: record.timestamp + graceMs + this.lagMs });
    }
    return { clock: timeOrNull(this.streamClock.reached), graceMs, total: this.waiting.size, records: shown };
  }

  private get nextTime(): number {
    if (this.earliest === undefined) {
      const [first] = this.waiting.scan();
      this.earliest = first?.[1].record.timestamp ?? Infinity;
    }
    return this.earliest;
  }

  private admit(record: StreamRecord, group: CompactKey | null): void {
    if (record.timestamp < this.watermark) {
      this.dropLate(record.withKey(group));
      return;
    }
    this.lateness.kept(this.clock - record.timestamp);
    this.add(record, group);
  }

  private releaseDue(): void {
    this.context.step.repeat(this.releaseNext);
  }

  /** Fires one timer or releases one record, and is false if nothing is due. */
  private readonly releaseNext = (): boolean => {
    const { watermark, nextTime } = this;
    if (this.options.timers?.fireNext(Math.min(watermark, nextTime))) return true;
    if (nextTime + this.lagMs > watermark) return false;
    if (this.options.gather && this.gatheredTime < nextTime) return this.gatherNext(nextTime);
    const [first, second] = this.waiting.scan();
    if (first === undefined) return false;
    this.waiting.delete(first[0]);
    this.earliest = second?.[1].record.timestamp ?? Infinity;
    this.options.release(fromWaiting(first[1]), first[1].group);
    return true;
  };

  private gatherNext(time: number): true {
    const [next] = this.waiting.scan({ from: `${this.gathered}\0` });
    if (next?.[1].record.timestamp === time) {
      this.gathered = next[0];
      this.options.gather?.(fromWaiting(next[1]), next[1].group);
    } else {
      this.gatheredTime = time;
    }
    return true;
  }

  private dropLate(record: StreamRecord): void {
    const { now, reached, graceMs } = this.streamClock;
    const graceNeededMs = now - record.timestamp;
    this.lateness.late(graceNeededMs);
    const message = "The clock was past its turn.";
    const details = { message, clock: now, graceNeededMs };
    // Without the jump that `closeAll` made, the record would have been on time.
    const closedByEnd = now > reached && reached - record.timestamp <= graceMs;
    this.context.drop(record, "late", closedByEnd ? { ...details, closedByEnd } : details);
  }
}
