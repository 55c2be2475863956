import { OUTLIER_RUN } from "@casement/topology";
import type { EarlyRead, Outlier } from "../../api/decisions.ts";
import type { Batch, LanePosition } from "../../api/input.ts";
import { Refusal, type SourceReader } from "../../operator-interface/source.ts";
import type { Origin } from "../../records/origin.ts";
import type { StreamRecord } from "../../records/record.ts";
import { timeOrNull } from "../../state/stream-clock.ts";
import { BatchQueue, type QueuedBatch } from "./batch-queue.ts";
import { MergedLane, type SavedLane } from "./merged-lane.ts";
import { OutlierGuard } from "./outlier-guard.ts";

/** How many records a lane gathers, at most, in search of a date that settles the order of day and month. */
const MAX_LOOK_AHEAD = 500_000;
/** How many it looks at, unreadable ones included, to tell whether a record is an outlier. */
const MAX_OUTLIER_SEARCH = 10 * OUTLIER_RUN;

/** It takes so many records in a row to be past a range of time, so that one wrong clock ends nothing. */
const PAST_RANGE_RUN = 1000;

export interface LaneSetup {
  source: SourceReader;
  partition: number | null;
  positionName: string;
  idleMs: number | null;
  saved: SavedLane | undefined;
}

/** A lane's next record, which is read ahead so that lanes can be merged. */
export class InputLane extends MergedLane {
  private previousTime: number;
  private readonly outliers: OutlierGuard;
  /** A record that waits for more to be read, which will tell whether it is an outlier. */
  private suspect: StreamRecord | null = null;
  /** A "scanned" one has been found sound, and no object has been made of it. Its timestamp is `headTime`. */
  private head: StreamRecord | Refusal | "scanned" | null = null;
  /** The wall-clock time at which the head or the suspect was read. */
  private readAtMs = Number.NaN;
  private readonly queue: BatchQueue;
  /** The batches that have been searched for the order of day and month. */
  private readonly learnt = new WeakSet<QueuedBatch>();
  private lookingAhead = false;
  private pastRangeRun = 0;

  constructor(setup: LaneSetup) {
    super(setup.source, [setup.source], setup.partition, setup.idleMs);
    const { saved } = setup;
    const place = saved ? { next: saved.next, hint: saved.hint } : null;
    this.queue = new BatchQueue(setup.source.node.id, setup.partition, setup.positionName, place);
    this.lastTime = saved?.lastTime ?? -Infinity;
    this.previousTime = saved?.previousTime ?? saved?.lastTime ?? Number.NaN;
    this.outliers = new OutlierGuard(setup.source.guardedClocks);
    this.loaded = saved?.loaded ?? false;
  }

  get position(): LanePosition | null {
    const { place } = this.queue;
    return place && { source: this.source.node.id, partition: this.partition, ...place };
  }

  /** While it looks ahead, the lane asks for more by having none to offer. */
  get buffered(): number {
    return this.lookingAhead ? 0 : this.queue.length;
  }

  get queued(): number {
    return this.queue.length;
  }

  push(batch: Batch): void {
    this.queue.push(batch);
    if (batch.count > 0) this.caughtUpAtMs = null;
  }

  peek(nowMs: number): boolean {
    if (this.head !== null) return true;
    if (this.queue.length === 0) {
      this.loaded ||= this.atEnd;
      return false;
    }
    const { origin, index } = this.queue.batches[0] as QueuedBatch;
    if (this.suspect === null) {
      this.readAtMs = nowMs;
      const time = this.source.scannedTime(origin, index, nowMs, this.previousTime);
      if (time >= 0 && !this.outliers.jumps(time, this.lastTime)) {
        this.lookingAhead = false;
        this.headTime = time;
        this.head = "scanned";
        return true;
      }
    }
    return this.readHead(origin, index, nowMs);
  }

  private readHead(origin: Origin, index: number, nowMs: number): boolean {
    let head = this.suspect ?? this.source.read(origin, index, nowMs, this.previousTime);
    if (head instanceof Refusal && this.source.undecided) {
      this.lookAhead();
      if (this.lookingAhead) return false;
      head = this.source.read(origin, index, nowMs, this.previousTime);
    }
    this.lookingAhead = false;
    this.headTime = head instanceof Refusal ? -Infinity : this.source.clockTimeOf(head.timestamp);
    if (!(head instanceof Refusal) && this.outliers.jumps(this.headTime, this.lastTime))
      return this.peekAtJump(head, nowMs);
    this.head = head;
    return true;
  }

  peekAgain(nowMs: number, outliers: readonly Outlier[] | undefined): void {
    const { origin, index } = this.queue.batches[0] as QueuedBatch;
    const read = this.source.read(origin, index, nowMs, this.previousTime);
    const outlier = outliers?.find(({ position }) => position === origin.positionAt(index));
    const head =
      outlier && !(read instanceof Refusal) ? this.source.asOutlier(read, outlier.aheadByMs) : read;
    this.headTime = head instanceof Refusal ? -Infinity : this.source.clockTimeOf(head.timestamp);
    this.head = head;
  }

  earlyRead(nowMs: number): EarlyRead | null {
    const { readAtMs } = this;
    const read = this.head ?? this.suspect;
    const timestamp =
      read === "scanned" ? this.headTime : read instanceof Refusal ? Infinity : read?.timestamp;
    const isPast = timestamp !== undefined && timestamp < Math.min(readAtMs, nowMs);
    return read === null || isPast ? null : { readAtMs, time: this.head === null ? null : this.headTime };
  }

  take(): number {
    const { head, headTime } = this;
    const { origin, index } = this.queue.batches[0] as QueuedBatch;
    this.head = null;
    this.queue.shift();
    if (headTime > this.lastTime) this.lastTime = headTime;
    if (head !== "scanned") return this.hand(head as StreamRecord | Refusal);
    if (!this.source.sendScanned(origin, index, headTime))
      return this.hand(this.source.read(origin, index, this.readAtMs, this.previousTime));
    this.previousTime = headTime;
    this.pastRangeRun = 0;
    return headTime;
  }

  private hand(head: StreamRecord | Refusal): number {
    if (head instanceof Refusal) {
      if (head.reason === null) this.leaveOut(head.record.timestamp);
      if (head.isOutlier) this.outliersTaken?.push(outlierOf(head));
      this.source.refuse(head);
      return head.record.timestamp;
    }
    this.previousTime = head.timestamp;
    this.pastRangeRun = 0;
    this.source.send(head);
    return head.timestamp;
  }

  save(): SavedLane[] {
    const { position, loaded } = this;
    const [lastTime, previousTime] = [timeOrNull(this.lastTime), timeOrNull(this.previousTime)];
    return position ? [{ ...position, lastTime, previousTime, loaded }] : [];
  }

  private leaveOut(timestamp: number): void {
    this.previousTime = timestamp;
    this.pastRangeRun = timestamp >= (this.source.node.range?.pastMs ?? Infinity) ? this.pastRangeRun + 1 : 0;
    this.isPastRange ||= this.pastRangeRun >= PAST_RANGE_RUN;
  }

  private peekAtJump(record: StreamRecord, nowMs: number): boolean {
    const next = this.outliers.judge(
      record,
      { time: this.headTime, highest: this.lastTime },
      this.following(nowMs),
    );
    this.lookingAhead = next === "undecided" && !this.atEnd && this.queue.length <= MAX_OUTLIER_SEARCH;
    this.suspect = this.lookingAhead ? record : null;
    if (this.lookingAhead) return false;
    const isSound = next === null || next === "undecided";
    this.head = isSound ? record : this.source.asOutlier(record, record.timestamp - next.timestamp);
    if (this.head !== record) this.headTime = -Infinity;
    return true;
  }

  /** The usable records behind the next one, as they would be read without it. */
  private *following(nowMs: number): Generator<StreamRecord> {
    let previous = this.previousTime;
    let seen = 0;
    for (const { origin, index: first } of this.queue.batches) {
      for (let index = first; index < origin.count && seen <= MAX_OUTLIER_SEARCH; index++) {
        const record = seen++ === 0 ? null : this.source.glance(origin, index, nowMs, previous);
        if (record === null) continue;
        previous = record.timestamp;
        yield record;
      }
    }
  }

  private lookAhead(): void {
    for (const batch of this.queue.batches) {
      if (!this.learnt.has(batch)) this.source.learnDates(batch.origin);
      this.learnt.add(batch);
    }
    this.lookingAhead = this.source.undecided && !this.atEnd && this.queue.length < MAX_LOOK_AHEAD;
  }
}

function outlierOf({ record, details }: Refusal): Outlier {
  return { position: record.origin?.positionAt(record.index) ?? -1, aheadByMs: Number(details.aheadByMs) };
}
