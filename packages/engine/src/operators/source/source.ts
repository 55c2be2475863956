import {
  type ClockBehind,
  type Counter,
  createTimeReader,
  describeDuration,
  type Finding,
  getField,
  type Json,
  lateFrom,
  Misfit,
  OUTLIER_RUN,
  outlierCounter,
  outsideRangeCounter,
  readsKey,
  type SourcePlan,
  standaloneText,
  stringifyJson,
  type TimeGuesses,
  type TimeReader,
  timeGuessFindings,
} from "@casement/topology";
import { decodeText } from "../../decoding/text.ts";
import type { KeyReader, Reader } from "../../expressions/reader.ts";
import type {
  Operator,
  OperatorContext,
  OperatorState,
  Receiver,
} from "../../operator-interface/operator.ts";
import {
  type GuardedClock,
  Refusal,
  type SourceReader,
  type StagingSource,
} from "../../operator-interface/source.ts";
import type { TableOperator } from "../../operator-interface/table.ts";
import type { Origin } from "../../records/origin.ts";
import { readRecord, whyUnreadable } from "../../records/read.ts";
import { StreamRecord } from "../../records/record.ts";
import { savedObject, savedTime } from "../../state/saved.ts";
import { timeOrNull } from "../../state/stream-clock.ts";
import { ColumnReader } from "./columns.ts";
import { ScannedSource } from "./scanned.ts";
import { SourceTable } from "./source-table.ts";

/** Gives a batch's records their key and time. Its lanes decide when each goes on. */
export class SourceOperator implements Operator, SourceReader {
  readonly source: SourceReader = this;
  readonly guardedClocks: GuardedClock[];
  readonly clockTimeOf: (timestamp: number) => number;
  readonly tables: TableOperator | undefined;
  readonly staging: StagingSource | null;
  /** Null if it gives events. */
  protected readonly table: SourceTable | null;
  protected clock = -Infinity;
  protected times: TimeReader;
  protected readonly keyOf: KeyReader | null;
  protected readonly timeOf: Reader<Json> | null;
  /** The same two for looking ahead, which must count no surprise a second time. */
  protected readonly unwatched: { keyOf: KeyReader | null; timeOf: Reader<Json> | null };
  /** Null if it declares none. */
  protected readonly columns: ColumnReader | null;
  private readonly scanned: ScannedSource | null;
  private readonly outliers: Counter;
  /** Null without a range of time. */
  private readonly outside: Counter | null;
  private readonly needsOwnKey: boolean;
  protected readonly maxAheadMs: number;
  private readonly out: { send: Receiver };

  constructor(
    readonly node: SourcePlan,
    protected readonly context: OperatorContext,
    clocksBehind: ClockBehind[],
  ) {
    this.times = createTimeReader(node);
    this.columns = node.columns ? new ColumnReader(node.columns, node.ignoreCase, context.compile) : null;
    this.keyOf = node.key && context.compile.key(node.key);
    this.timeOf = node.time && context.compile.value(node.time);
    this.unwatched = {
      keyOf: node.key && context.compile.key({ ...node.key }),
      timeOf: node.time && context.compile.value({ ...node.time }),
    };
    this.guardedClocks = clocksBehind.map(({ late, where }) => ({
      lateFrom: lateFrom(late),
      reaches: where ? context.compile.condition(where) : () => true,
    }));
    this.outliers = context.counter(outlierCounter);
    this.outside = node.range ? context.counter(outsideRangeCounter) : null;
    this.clockTimeOf = context.clockTimeOf;
    this.needsOwnKey = node.key === null || readsKey(node.key, node.time);
    this.maxAheadMs = node.maxAheadMs ?? Infinity;
    this.out = context.output();
    this.table = node.gives === "table" ? new SourceTable(context) : null;
    this.tables = this.table?.tables;
    this.staging = this.table && this.stagingOf(this.table);
    this.scanned = ScannedSource.of(node, context, this.columns, this.reread.bind(this));
  }

  readonly state: OperatorState = {
    save: () => ({
      clock: timeOrNull(this.clock),
      time: this.node.time && standaloneText(this.node.time),
      guesses: { ...this.times.guesses },
      ...(this.table && { table: this.table.save() }),
    }),
    load: (saved) => {
      this.clock = savedTime(saved, "clock");
      this.table?.load(savedObject(saved, "table"));
      const guesses = savedObject(saved, "guesses") as unknown as TimeGuesses;
      // What was guessed of another field says nothing about this one.
      const { time } = this.node;
      if (time && getField(saved, "time") === standaloneText(time))
        this.times = createTimeReader(this.node, guesses);
    },
    metrics: () => ({ stateBytes: this.table?.bytes ?? 0, clock: timeOrNull(this.clock) }),
  };

  /** Rows that were added to a lookup file are loaded first, unless they have a time to go by. */
  get loadsAgain(): boolean {
    return this.node.connector.kind === "file" && this.node.time === null;
  }

  get leftOut(): number {
    return this.outside?.count ?? 0;
  }

  get undecided(): boolean {
    return this.times.ambiguous;
  }

  get guesses(): TimeGuesses {
    return this.times.guesses;
  }

  adoptGuesses(guesses: TimeGuesses): void {
    this.times = createTimeReader(this.node, guesses);
  }

  input(): Receiver {
    throw new Error("A source has no input.");
  }

  read(origin: Origin, index: number, nowMs: number, previous: number): StreamRecord | Refusal {
    let record = readRecord(origin, index, this.context.scanner(), this.needsOwnKey);
    if (record === null) {
      const { text, ...details } = whyUnreadable(origin, index);
      const raw = new StreamRecord(origin.keyAt(index), origin.timestampAt(index), text);
      return new Refusal(raw.standingFor(origin, index), "unreadable", details);
    }
    if (this.columns !== null) {
      const typed = this.columns.read(record);
      if (typed instanceof Misfit) return this.asUnreadable(record, typed.message);
      record = typed;
    }

    const written = this.timeOf === null ? null : this.timeOf(record);
    if (this.timeOf !== null) record.timestamp = this.times.read(written, previous);
    else if (origin.timestamps === undefined) record.timestamp = nowMs;
    if (this.keyOf !== null) record.replaceKey(this.keyOf(record));
    if (this.outside !== null && this.isOutside(record.timestamp)) return new Refusal(record, null, {});
    return this.unlessMistimed(record, written, nowMs);
  }

  scannedTime(origin: Origin, index: number, nowMs: number, previous: number): number {
    const time =
      this.scanned === null ? Number.NaN : this.scanned.timeAt(origin, index, this.times, previous);
    return time < nowMs ? time : Number.NaN;
  }

  sendScanned(origin: Origin, index: number, timestamp: number): boolean {
    if (timestamp > this.clock) this.clock = timestamp;
    return (this.scanned as ScannedSource).send(origin, index, timestamp);
  }

  /** The record that a scanned one stood for. */
  private reread(origin: Origin, index: number, timestamp: number): StreamRecord {
    const record = readRecord(origin, index, this.context.scanner(), this.needsOwnKey) as StreamRecord;
    const { keyOf } = this.unwatched;
    record.timestamp = timestamp;
    if (keyOf !== null) record.replaceKey(keyOf(record));
    return record;
  }

  /** Its value is then its text, as for any other that can't be read. */
  protected asUnreadable(record: StreamRecord, message: string): Refusal {
    const { bytes, start, end, index } = record;
    const origin = record.origin as Origin;
    const text = bytes === null ? stringifyJson(record.value) : decodeText(bytes, start, end);
    const raw = new StreamRecord(origin.keyAt(index), record.timestamp, text).standingFor(origin, index);
    return new Refusal(raw, "unreadable", { message });
  }

  /** For looking ahead. Null if it will be dropped as unreadable. */
  private typedAt(origin: Origin, index: number): StreamRecord | null {
    const record = readRecord(origin, index, this.context.scanner(), this.needsOwnKey);
    const typed = record === null || this.columns === null ? record : this.columns.read(record);
    return typed instanceof Misfit ? null : typed;
  }

  /** A record without a usable time is not, and is dropped for that. */
  private isOutside(timestamp: number): boolean {
    const { range } = this.node;
    return timestamp < (range?.fromMs ?? 0) || timestamp >= (range?.toMs ?? Infinity);
  }

  /** `written` is what `time` gave. */
  protected unlessMistimed(record: StreamRecord, written: Json, nowMs: number): StreamRecord | Refusal {
    const { timestamp } = record;
    if (timestamp >= 0 && timestamp - nowMs <= this.maxAheadMs) return record;
    if (timestamp >= 0) {
      const aheadByMs = timestamp - nowMs;
      const message = `Its time is ${describeDuration(aheadByMs)} ahead of the wall clock, which is more than maxAhead.`;
      return new Refusal(record, "future", { message, aheadByMs });
    }
    record.timestamp = record.origin?.timestampAt(record.index) ?? Number.NaN;
    const message =
      this.timeOf === null ? "The record has no timestamp of its own." : this.times.explain(written);
    return new Refusal(record, "bad-time", { message });
  }

  glance(origin: Origin, index: number, nowMs: number, previous: number): StreamRecord | null {
    const record = this.typedAt(origin, index);
    if (record === null) return null;
    const { keyOf, timeOf } = this.unwatched;
    if (timeOf !== null) record.timestamp = this.times.read(timeOf(record), previous);
    else if (origin.timestamps === undefined) record.timestamp = nowMs;
    if (keyOf !== null) record.replaceKey(keyOf(record));
    if (this.isOutside(record.timestamp)) return null;
    return record.timestamp >= 0 && record.timestamp - nowMs <= this.maxAheadMs ? record : null;
  }

  asOutlier(record: StreamRecord, aheadByMs: number): Refusal {
    const message = `Its time is so far ahead that it would make the next ${OUTLIER_RUN} records late.`;
    return new Refusal(record, "future", { message, aheadByMs }, true);
  }

  learnDates(origin: Origin): void {
    for (let index = 0; index < origin.count && this.undecided; index++) {
      const record = this.typedAt(origin, index);
      if (record !== null && this.timeOf !== null) this.times.learn(this.timeOf(record));
    }
  }

  send(record: StreamRecord): void {
    if (record.timestamp > this.clock) this.clock = record.timestamp;
    this.context.compile.watch.release(record);
    if (this.table === null) this.out.send(record);
    else {
      this.stage(this.table, record);
      this.table.commit();
    }
  }

  private stagingOf(table: SourceTable): StagingSource {
    return {
      stage: (record) => this.stage(table, record),
      commit: (timestamp) => {
        this.clock = Math.max(this.clock, timestamp);
        table.commit();
      },
      rollBack: () => table.rollBack(),
    };
  }

  private stage(table: SourceTable, record: StreamRecord): void {
    const edit = record.origin?.batch.edits?.get(record.index);
    const key = record.compactKey;
    this.context.witness?.staged?.(
      record,
      edit?.op === "truncate" ? null : [key, (edit?.op === "update" && edit.from) || key],
      edit?.op === "update" && (edit.keeps?.length ?? 0) > 0,
    );
    if (edit?.op === "truncate") table.truncate();
    else if (key === null) this.context.drop(record, "no-key", record.origin?.placeOf(record.index));
    else if (edit === undefined) table.upsert(key, record);
    else if (edit.op === "delete") table.delete(key);
    else table.update(key, record, edit.from ?? key, edit.keeps ?? []);
  }

  /** A record without a time takes that of the one before it, so that it moves no clock behind `dropped`. */
  refuse({ record, reason, details, isOutlier }: Refusal): void {
    if (Number.isNaN(record.timestamp)) record.timestamp = Math.max(0, this.clock);
    this.context.compile.watch.release(record);
    if (reason === null) {
      (this.outside as Counter).count++;
      return;
    }
    const place = record.origin?.placeOf(record.index) ?? {};
    if (isOutlier && this.outliers.count++ === 0) {
      const words = Object.entries(place).map(([name, value]) => `${name} ${value}`);
      this.outliers.example = {
        timestamp: record.timestamp,
        aheadByMs: details.aheadByMs ?? 0,
        place: words.join(", "),
      };
    }
    this.context.drop(record, reason, { ...details, ...place });
  }

  surprises(): Finding[] {
    return timeGuessFindings(this.times.guesses);
  }
}
