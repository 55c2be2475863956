import { type Counter, type JoinPlan, type Json, joinCounters } from "@casement/topology";
import type { ScannedGroup } from "../../decoding/scanned-group.ts";
import type { KeyReader } from "../../expressions/reader.ts";
import type {
  Answers,
  Operator,
  OperatorContext,
  OperatorState,
  Receiver,
  StreamTime,
} from "../../operator-interface/operator.ts";
import type { CompactKey } from "../../records/keys.ts";
import type { StreamRecord } from "../../records/record.ts";
import { FEWEST_PREFETCHED_KEYS } from "../../state/int-map.ts";
import { savedNumber, savedObject } from "../../state/saved.ts";
import { StreamClock } from "../../state/stream-clock.ts";
import { type Condition, compileCondition } from "./condition.ts";
import { explainKey } from "./explain.ts";
import { JoinInspector } from "./inspector.ts";
import { JoinKeys } from "./keys.ts";
import { PairMaker } from "./pairs.ts";
import { Side } from "./side.ts";
import { NO_KEY, type SideName } from "./tally.ts";
import { NoMatchWatch } from "./watch.ts";

/**
 * A right record matches a left one of its key when `left.time - before <= right.time <= left.time + after`.
 *
 * Its records and their expiry lie in a `RecordBuffer`, as it ran eight times slower on the keyed store and timers.
 * The buffer promises no order among equal times, so `stopWaiting` settles that by arrival, which checkpoints hold.
 */
export class StreamJoin implements Operator, StreamTime, OperatorState {
  readonly time = this;
  readonly state = this;
  readonly answers: Answers;
  readonly closeAfterIdleMs: number | null;
  readonly streamClock: StreamClock;
  private readonly keys = new JoinKeys();
  private readonly left: Side;
  private readonly right: Side;
  private readonly keyReaders: Record<SideName, KeyReader | null>;
  private readonly memoryMs: number;
  private readonly pairMaker: PairMaker;
  private readonly inspector: JoinInspector;
  private readonly out: { send: Receiver };
  private readonly noMatch: NoMatchWatch;
  private readonly late: Counter;
  private readonly passes: Condition | null;
  private pairs = 0;
  /** Keeps the compiler from leaving out what `prefetch` reads. */
  sumOfReads = 0;

  constructor(
    node: JoinPlan & { with: "stream" },
    private readonly context: OperatorContext,
  ) {
    const { keys } = this;
    this.streamClock = new StreamClock(node.graceMs);
    this.left = new Side({ name: "left", reachMs: node.afterMs, kept: node.kind !== "inner" }, keys, context);
    this.right = new Side(
      { name: "right", reachMs: node.beforeMs, kept: node.kind === "outer" },
      keys,
      context,
    );
    this.keyReaders = {
      left: node.leftKey && context.compile.key(node.leftKey),
      right: node.rightKey && context.compile.key(node.rightKey),
    };
    this.memoryMs = node.beforeMs + node.afterMs + node.graceMs;
    this.closeAfterIdleMs = node.closeAfterIdleMs;
    this.pairMaker = new PairMaker(node, context);
    this.inspector = new JoinInspector(
      keys,
      this.left,
      this.right,
      this.streamClock,
      context.inspectionBytes,
      node.where !== null,
    );
    const answer = (search?: string) => this.inspector.answer(this.pairs, search);
    this.answers = {
      join: ({ search }) => answer(search),
      missingFromJoin: ({ key, side = "left" }) =>
        explainKey(key, side, answer(key), this.inspector.keysAcrossFrom(side)),
    };
    this.out = context.output();
    this.noMatch = new NoMatchWatch(context);
    this.passes = compileCondition(node, context, this.noMatch);
    this.late = context.counter(joinCounters.late(node.graceMs));
  }

  get clock(): number {
    return this.streamClock.now;
  }

  get nextCloseAt(): number {
    const dueOf = (side: Side) => {
      while (side.buffer.waiting.nextTime < Infinity && side.buffer.isMatched(side.buffer.waiting.nextId))
        side.buffer.waiting.pop();
      return side.buffer.waiting.nextTime + side.reachMs + 1;
    };
    return Math.min(dueOf(this.left), dueOf(this.right)) + this.streamClock.graceMs;
  }

  input(port: string): Receiver {
    const [own, other] = port === "left" ? [this.left, this.right] : [this.right, this.left];
    const keyOf = this.keyReaders[own.name];
    return (record) =>
      this.receive(record, keyOf === null ? record.keyToLookUp() : keyOf(record), own, other);
  }

  /** The side with fewer records is mostly the partner, and so its values are read too. */
  prefetch(codes: Int32Array, { count }: ScannedGroup): void {
    const { keys } = this;
    if (keys.size < FEWEST_PREFETCHED_KEYS || this.keyReaders.left || this.keyReaders.right) return;
    const [left, right] = [this.left.buffer, this.right.buffer];
    let sum = keys.guess(codes, count);
    for (let at = 0; at < count; at++) sum += keys.columns.peek(codes[at] as number);
    sum += left.fetch(codes, count, left.size < right.size);
    this.sumOfReads = sum + right.fetch(codes, count, right.size < left.size);
  }

  moveTo(time: number): void {
    if (this.streamClock.moveTo(time)) this.passWatermark();
  }

  inherit(clock: Json): void {
    this.streamClock.load(clock);
  }

  applyGrace(): void {
    this.streamClock.applyGrace();
    this.passWatermark();
  }

  private passWatermark(): void {
    const { left, right } = this;
    if (
      this.isOverdue(left, left.buffer.waiting.nextTime) ||
      this.isOverdue(right, right.buffer.waiting.nextTime)
    )
      this.stopWaiting();
    this.context.step.next(this.forgetOldOnBothSides);
  }

  private readonly forgetOldOnBothSides = (): void => {
    this.forgetOld(this.left);
    this.forgetOld(this.right);
  };

  /** The clock goes just far enough for nothing to wait any more. */
  closeAll(): void {
    const dueOf = (side: Side) => (side.waitingCount > 0 ? side.highest + side.reachMs + 1 : -Infinity);
    this.moveTo(Math.max(dueOf(this.left), dueOf(this.right)) + this.streamClock.graceMs);
  }

  tick(nowMs: number): void {
    this.inspector.tick(nowMs, this.context.inspectionBytes);
  }

  save(): Json {
    return {
      clock: this.streamClock.save(),
      pairs: this.pairs,
      left: this.left.save(),
      right: this.right.save(),
    };
  }

  load(saved: Json): void {
    this.streamClock.load(savedObject(saved, "clock"));
    this.pairs = savedNumber(saved, "pairs");
    if (this.pairs > 0) this.noMatch.matched();
    for (const side of [this.left, this.right])
      side.load(savedObject(saved, side.name), this.streamClock.watermark);
    this.inspector.trimmed = true;
  }

  metrics(): ReturnType<OperatorState["metrics"]> {
    const { keys, left, right } = this;
    return {
      stateBytes: keys.bytes + left.buffer.bytes + right.buffer.bytes,
      waiting: left.waitingCount + right.waitingCount,
    };
  }

  private get arrivals(): number {
    return this.left.tally.seen + this.right.tally.seen;
  }

  private receive(record: StreamRecord, name: CompactKey | null, own: Side, other: Side): void {
    const { step, clockTimeOf } = this.context;
    own.tally.seen++;
    this.moveTo(clockTimeOf(record.timestamp));
    if (step.yielded) step.defer(this.join.bind(this, record, name, own, other));
    else this.join(record, name, own, other);
  }

  private join(record: StreamRecord, name: CompactKey | null, own: Side, other: Side): void {
    const { timestamp } = record;
    if (name === null) {
      this.giveUnmatched(record.withKey(null), own, -1);
      if (!own.kept) this.context.drop(record.withKey(null), "no-key", NO_KEY, own.name);
      return;
    }

    const key = this.keys.intern(name);
    this.inspector.arrived(key, own, timestamp);
    if (timestamp < this.streamClock.watermark) this.checkOrder(record.withKey(name), own, other);
    const matched = this.pairUp(record, key, own, other);
    if (matched) this.noMatch.matched();
    else this.noMatch.saw(own.name, name);
    if (timestamp > own.highest) own.highest = timestamp;
    const row = own.buffer.add(key, record, this.arrivals, matched);
    if (matched) {
      own.tally.matched++;
    } else if (this.isOverdue(own, timestamp)) {
      this.giveUnmatched(record.withKey(name), own, key);
    } else {
      own.waitingCount++;
      own.buffer.wait(row);
    }
    this.forgetOld(own);
  }

  /**
   * A record is late if `forgetOld` has let go of the earliest time that a partner of it could have. Each pair that
   * is lost thus has a late record. It is still joined to what is remembered.
   */
  private checkOrder(record: StreamRecord, own: Side, other: Side): void {
    const { clock } = this;
    const { timestamp } = record;
    const graceNeededMs = Math.min(clock - timestamp, other.highest - timestamp - own.reachMs + 1);
    // This is the grace, but for a while after that was made longer.
    if (graceNeededMs <= clock - this.streamClock.watermark) return;
    this.late.count++;
    this.late.example = Math.max(Number(this.late.example), graceNeededMs);
    const message = "Its partners may already have been forgotten.";
    this.context.drop(record, "late", { message, side: own.name, clock, graceNeededMs });
  }

  private pairUp(record: StreamRecord, key: number, own: Side, other: Side): boolean {
    const { timestamp } = record;
    const inBounds = other.buffer.between(key, timestamp - other.reachMs, timestamp + own.reachMs);
    const partners = this.passes === null ? inBounds : this.passing(this.passes, record, inBounds, other);
    this.givePairs(record, partners, 0, other);
    return partners.length > 0;
  }

  private passing(passes: Condition, record: StreamRecord, rows: readonly number[], other: Side): number[] {
    // The sends that follow are the chances to yield, and there may be none.
    this.context.step.shouldYield(rows.length);
    return rows.filter((row) => {
      const partner = other.buffer.recordOf(row);
      const [key, later] = [partner.compactKey, Math.max(record.timestamp, partner.timestamp)];
      return other === this.right ? passes(key, later, record, partner) : passes(key, later, partner, record);
    });
  }

  /** If it yields, the rest of `join` goes first. That touches only the record's own side, and sends nothing. */
  private givePairs(record: StreamRecord, partners: readonly number[], from: number, other: Side): void {
    const { step } = this.context;
    for (let index = from; index < partners.length; index++) {
      if (step.yielded) {
        step.defer(this.givePairs.bind(this, record, partners, index, other));
        return;
      }
      const row = partners[index] as number;
      if (!other.buffer.isMatched(row)) {
        other.buffer.markMatched(row);
        other.tally.matched++;
        if (!this.isOverdue(other, other.buffer.timeOf(row))) other.waitingCount--;
      }
      const partner = other.buffer.recordOf(row);
      const later = Math.max(record.timestamp, partner.timestamp);
      const pair =
        other === this.right
          ? this.pairMaker.pair(partner.compactKey, later, record, partner)
          : this.pairMaker.pair(partner.compactKey, later, partner, record);
      this.pairs++;
      this.out.send(pair.causedBy(record));
    }
  }

  /** No partner of a record of this time can still be on time. */
  private isOverdue(side: Side, timestamp: number): boolean {
    return timestamp + side.reachMs < this.streamClock.watermark;
  }

  /** Gives out, oldest first, the records whose wait is over. */
  private stopWaiting(): void {
    const overdue: { side: Side; row: number }[] = [];
    for (const side of [this.left, this.right]) {
      while (this.isOverdue(side, side.buffer.waiting.nextTime)) {
        const row = side.buffer.waiting.pop();
        if (side.buffer.isMatched(row)) continue;
        side.waitingCount--;
        if (side.kept || this.inspector.wantsUnmatched) overdue.push({ side, row });
        else side.tally.unmatched++;
      }
    }
    if (overdue.length > 1) {
      overdue.sort(
        (a, b) =>
          a.side.buffer.timeOf(a.row) - b.side.buffer.timeOf(b.row) ||
          a.side.buffer.arrivalOf(a.row) - b.side.buffer.arrivalOf(b.row),
      );
    }
    this.context.step.each(overdue, ({ side, row }) =>
      this.giveUnmatched(side.buffer.recordOf(row), side, side.buffer.keyOf(row), side.buffer.arrivalOf(row)),
    );
  }

  /** `key` is -1 for a record that has none. */
  private giveUnmatched(record: StreamRecord, side: Side, key: number, arrival = this.arrivals): void {
    side.tally.unmatched++;
    this.inspector.unmatched(record, side, key, arrival);
    if (!side.kept) return;
    const [left, right] = side === this.left ? [record, null] : [null, record];
    this.out.send(this.pairMaker.pair(record.compactKey, record.timestamp, left, right).causedBy(record));
  }

  /**
   * A record is remembered until its own side has moved on by `before + after + grace`. With a bound of 0
   * that comes 1 ms before its last partner is overdue, so it is kept until then: `within: 0` does match.
   */
  private forgetOld(side: Side): void {
    const { byTime } = side.buffer;
    while (byTime.nextTime + this.memoryMs <= side.highest && this.isOverdue(side, byTime.nextTime)) {
      const row = byTime.pop();
      this.keys.noteForgotten(side.buffer.keyOf(row), side.name, side.buffer.timeOf(row), this.arrivals);
      side.buffer.remove(row);
    }
  }
}
