import { groupNames, type Json, type WindowPlan } from "@casement/topology";
import { onlyGroupField, ScannedMembers } from "../../aggregates/scanned-members.ts";
import type { ScannedGroup } from "../../decoding/scanned-group.ts";
import type { KeyReader } from "../../expressions/reader.ts";
import type {
  Answers,
  Edit,
  Operator,
  OperatorContext,
  OperatorState,
  Receiver,
  StreamTime,
} from "../../operator-interface/operator.ts";
import type { WindowFacts } from "../../operator-interface/witness.ts";
import type { CompactKey } from "../../records/keys.ts";
import { StreamRecord } from "../../records/record.ts";
import { type ScannedRecord, wholeOf } from "../../records/scanned-record.ts";
import { savedNumber, savedObject } from "../../state/saved.ts";
import { StreamClock, timeOrNull } from "../../state/stream-clock.ts";
import { Lateness } from "../common/lateness.ts";
import { whyNoKey } from "../common/wording.ts";
import { KeyClocks } from "./clocks/key-clocks.ts";
import { KeyCloser } from "./clocks/key-closer.ts";
import { WindowEdits } from "./edits.ts";
import { WindowInspector } from "./inspector/inspector.ts";
import { seriesOf, timelineOf, windowOf } from "./inspector/queries.ts";
import { bestLayout, createWindowKind } from "./kinds/index.ts";
import type { WindowEvents, WindowKind, WindowParts } from "./kinds/kind.ts";
import { compileGroup, groupValues } from "./table/groups.ts";
import { Prefetcher } from "./table/prefetch.ts";
import { createResultMaker, namedResults, type ResultMaker } from "./table/results.ts";
import { NO_UPDATE, UPDATE_HOLDS, UPDATE_OUTDATED } from "./table/row-marks.ts";
import { COUNT, END, hasState, KEY, START } from "./table/rows.ts";
import { WindowTable } from "./table/table.ts";

/** What all kinds of window share: the key, the clock, late records and the giving of results. */
export class WindowOperator implements Operator, StreamTime, OperatorState, WindowEvents {
  readonly time = this;
  readonly state = this;
  readonly answers: Answers;
  readonly scannedInput: Operator["scannedInput"];
  readonly prefetchKey: Operator["prefetchKey"];
  readonly closeAfterIdleMs: number | null;
  readonly streamClock: StreamClock;
  /** Both are set if each key has its own clock. `streamClock` is then that of the key in focus. */
  private readonly keyClocks: KeyClocks | null;
  private readonly keyCloser: KeyCloser | null;
  readonly idleKeys: StreamTime["idleKeys"];
  private readonly parts: WindowParts;
  private readonly table: WindowTable;
  private kind: WindowKind;
  private readonly edits: WindowEdits;
  readonly lateness: Lateness;
  private readonly inspector: WindowInspector;
  private readonly groupOf: KeyReader | null;
  private readonly makeResult: ResultMaker;
  private readonly out: { send: Receiver };
  private readonly givesUpdates: boolean;
  private closedCount = 0;

  constructor(
    private readonly node: WindowPlan,
    private readonly context: OperatorContext,
  ) {
    const clock = new StreamClock(node.graceMs);
    const table = new WindowTable(node, context, bestLayout(node));
    this.streamClock = clock;
    this.table = table;
    const { step } = context;
    const keyClocks = node.clock === "key" ? new KeyClocks(clock, table.keys, context) : null;
    this.keyClocks = keyClocks;
    const nextCloseAt = () => this.kind.nextDue() + node.graceMs;
    const closing = { clock, keys: table.keys, step, nextCloseAt, closeDue: () => this.kind.closeDue() };
    this.keyCloser = keyClocks && new KeyCloser({ ...closing, clocks: keyClocks }, node.closeAfterIdleMs);
    this.idleKeys = this.keyCloser ?? undefined;
    const fillMs = "fillMs" in node ? (node.fillMs ?? 0) : 0;
    const prefetcher = new Prefetcher(table, context.inspectionBytes > 0);
    this.parts = { table, prefetcher, clock, events: this, step, keyClocks, fillMs };
    this.kind = createWindowKind(node, this.parts);
    this.edits = new WindowEdits(node, table, clock, (key) => keyClocks?.watermarkOf(key) ?? clock.watermark);
    this.lateness = new Lateness(node.graceMs);
    this.inspector = new WindowInspector(node, context, { table, clock, keyClocks, kind: this.kind });
    this.answers = {
      timeline: (query) => timelineOf(this.inspector, query),
      window: (query) => windowOf(this.inspector, query),
      series: (query) => seriesOf(this.inspector, query),
    };
    this.closeAfterIdleMs = node.closeAfterIdleMs;
    this.groupOf = compileGroup(node, context.compile, table.rows);
    const members = keyClocks
      ? null
      : ScannedMembers.of(node, node.aggregates.filter(hasState), context.compile);
    if (members !== null) this.scannedInput = (record) => this.receiveScanned(record, members);
    this.prefetchKey = onlyGroupField(node);
    this.makeResult = createResultMaker(node);
    this.out = context.output();
    this.givesUpdates = node.emit === "updates";
  }

  get clock(): number {
    return (this.keyClocks?.highest ?? this.streamClock).now;
  }

  /** With a clock for each key, that of the last record's key. */
  get watermark(): number {
    return this.streamClock.watermark;
  }

  get nextCloseAt(): number {
    if (this.keyCloser !== null) return Math.max(0, this.clock) + this.keyCloser.nearestMs;
    return this.kind.nextDue() + this.streamClock.graceMs;
  }

  input(): Receiver {
    return (record) => this.receive(record);
  }

  prefetch(codes: Int32Array, records: ScannedGroup, slot: number): void {
    this.parts.prefetcher.fetch(codes, records, slot);
  }

  moveTo(time: number): void {
    if (this.streamClock.moveTo(time)) this.kind.closeDue();
  }

  inherit(clock: Json, edit: Edit): void {
    this.edits.inherit(clock, edit);
    this.keyClocks?.load(this.streamClock.save(), this.streamClock.save());
  }

  emitPending(): void {
    const { rows } = this.table;
    this.context.step.each(this.edits.takePending(), (row) => {
      this.keyClocks?.focus(rows.getId(row, KEY));
      // A sliding window stays for a while after it has closed.
      if (rows.get(row, END) + this.kind.lingerMs > this.streamClock.watermark) this.updated(row);
    });
  }

  applyGrace(): void {
    if (this.keyCloser !== null) {
      this.keyCloser.applyGrace();
      return;
    }
    this.streamClock.applyGrace();
    this.kind.closeDue();
  }

  /** The clock goes just far enough, so that input which follows after a restart reopens nothing. */
  closeAll(): void {
    if (this.keyCloser !== null) {
      this.keyCloser.closeAll();
      return;
    }
    this.context.step.repeat(() => {
      if (this.kind.openCount === 0) return false;
      this.streamClock.jumpTo(Math.max(this.nextCloseAt, this.clock + 1));
      this.kind.closeDue();
      return true;
    });
  }

  tick(nowMs: number): void {
    this.inspector.tick(nowMs);
  }

  updated(row: number): void {
    const { rows } = this.table;
    if (this.givesUpdates) this.give(row, rows.results(row));
    else if (rows.marks.updateOf(row) === UPDATE_HOLDS) rows.marks.setUpdate(row, UPDATE_OUTDATED);
  }

  closed(row: number): void {
    const results = this.table.rows.results(row);
    this.closedCount++;
    this.context.witness?.window?.("closed", this.factsOf(row));
    if (this.table.rows.grows) this.context.step.tookLong();
    this.inspector.closed(row, results);
    if (!this.givesUpdates) this.give(row, results);
  }

  retracted(row: number): void {
    const { rows, keys } = this.table;
    // An update from before the change to final results would otherwise stand beside the session that took it in.
    if (!this.givesUpdates && rows.marks.updateOf(row) === NO_UPDATE) return;
    rows.marks.setUpdate(row, NO_UPDATE);
    this.context.witness?.window?.("retracted", this.factsOf(row));
    const bounds = { windowStart: rows.get(row, START), windowEnd: rows.get(row, END) };
    const value = { ...namedResults(groupNames(this.node), this.groupsOf(row), bounds), retracted: true };
    this.out.send(new StreamRecord(keys.compactNameOf(rows.getId(row, KEY)), bounds.windowEnd, value));
  }

  bridged(rows: readonly number[], kept: number): void {
    this.context.witness?.bridged?.(rows.map(this.factsOf, this));
    this.inspector.bridged(rows, kept);
  }

  save(): Json {
    const { streamClock, closedCount, lateness, inspector } = this;
    return {
      ...(this.keyClocks?.save() ?? { clock: streamClock.save() }),
      closedWindows: closedCount,
      lateness: lateness.save(),
      inspector: inspector.save(),
      edits: this.edits.save(),
    };
  }

  expect({ aggregates }: Edit): void {
    if (aggregates === undefined) return;
    this.table.rows.expect(aggregates);
    this.inspector.history.expect(aggregates);
  }

  load(saved: Json, edit: Edit): void {
    this.streamClock.load(savedObject(saved, "clock"));
    this.keyClocks?.load(savedObject(saved, "clock"), savedObject(saved, "floor"));
    this.closedCount = edit.wasRebuilt ? 0 : savedNumber(saved, "closedWindows");
    this.lateness.load(savedObject(saved, "lateness"));
    this.table.resume();
    // The history comes first, as it may be all that holds a key.
    this.inspector.load(savedObject(saved, "inspector"));
    this.edits.load(savedObject(saved, "edits"), edit);
    this.kind = createWindowKind(this.node, this.parts);
    this.inspector.kind = this.kind;
    this.kind.resume();
  }

  metrics(): ReturnType<OperatorState["metrics"]> {
    return {
      clock: timeOrNull((this.keyClocks?.highest ?? this.streamClock).reached),
      stateBytes: this.table.bytes,
      openWindows: this.kind.openCount,
      closedWindows: this.closedCount,
    };
  }

  private receive(record: StreamRecord): void {
    const name = this.groupOf === null ? record.keyToLookUp() : this.groupOf(record);
    if (name === null) {
      const message = whyNoKey(this.groupOf !== null);
      this.context.drop(record.withKey(null), "no-key", { message });
      return;
    }
    const { step, clockTimeOf } = this.context;
    if (this.keyClocks !== null) this.moveKeyClock(this.keyClocks, name, clockTimeOf(record.timestamp));
    else if (record.timestamp > this.streamClock.now) this.moveTo(clockTimeOf(record.timestamp));
    if (step.yielded) step.defer(this.add.bind(this, name, record));
    else this.add(name, record);
  }

  private receiveScanned(record: ScannedRecord, members: ScannedMembers): boolean {
    const { keys, rows } = this.table;
    const { step, clockTimeOf } = this.context;
    if (!rows.readScanned(record, members)) return false;
    if (record.timestamp > this.streamClock.now) this.moveTo(clockTimeOf(record.timestamp));
    // The scanned record doesn't outlast this call.
    if (step.yielded) step.defer(this.receive.bind(this, wholeOf(record)));
    else this.enter(keys.internScanned(record, members.keySlot(record)), record);
    return true;
  }

  private moveKeyClock(clocks: KeyClocks, name: CompactKey, time: number): void {
    const key = this.table.keys.intern(name);
    clocks.focus(key);
    const moved = this.streamClock.moveTo(time);
    clocks.keep();
    this.keyCloser?.hear(key);
    if (moved) this.kind.closeDue();
  }

  private add(name: CompactKey, record: StreamRecord): void {
    this.table.rows.readInputs(record);
    this.enter(this.table.keys.intern(name), record);
  }

  /** For the record whose inputs were read last. */
  private enter(key: number, record: StreamRecord | ScannedRecord): void {
    const { timestamp } = record;
    if (this.kind.add(key, timestamp)) {
      this.lateness.kept(timestamp < this.streamClock.now ? this.graceNeeded(timestamp) : 0);
      this.inspector.entered(key, record);
    } else {
      this.dropLate(key, wholeOf(record).withKey(this.table.keys.compactNameOf(key)));
    }
  }

  private graceNeeded(timestamp: number): number {
    return this.streamClock.now - (this.kind.lastChance(timestamp).end + this.kind.lingerMs) + 1;
  }

  private dropLate(key: number, record: StreamRecord): void {
    const { timestamp } = record;
    const { start: windowStart, end: windowEnd } = this.kind.lastChance(timestamp);
    const lateByMs = Math.max(0, this.streamClock.watermark - (windowEnd + this.kind.lingerMs));
    const graceNeededMs = Math.max(1, this.graceNeeded(timestamp));
    this.lateness.late(graceNeededMs);
    this.inspector.late(key, { timestamp, lateByMs, graceNeededMs });
    this.table.keys.releaseIfUnused(key);
    const details = { clock: this.streamClock.now, windowStart, windowEnd, lateByMs, graceNeededMs };
    const { now, reached, graceMs } = this.streamClock;
    // Without the jump that `closeAll` made, the record would have been on time.
    const closedByEnd = now > reached && this.graceNeeded(timestamp) - (now - reached) <= graceMs;
    this.context.drop(record, "late", closedByEnd ? { ...details, closedByEnd } : details);
  }

  private factsOf(row: number): WindowFacts {
    const { rows, keys } = this.table;
    const key = keys.compactNameOf(rows.getId(row, KEY));
    return { key, start: rows.get(row, START), end: rows.get(row, END), count: rows.get(row, COUNT) };
  }

  private groupsOf(row: number): Json[] {
    const { rows, keys } = this.table;
    const name = keys.compactNameOf(rows.getId(row, KEY));
    return groupValues(this.node.groupFields?.length ?? 0, name, rows.hasTextGroup(row));
  }

  private give(row: number, aggregates: readonly Json[]): void {
    const results = this.node.groupFields === null ? aggregates : [...this.groupsOf(row), ...aggregates];
    const { rows, keys } = this.table;
    const name = keys.compactNameOf(rows.getId(row, KEY));
    this.context.witness?.window?.("given", this.factsOf(row));
    this.out.send(
      this.makeResult(name, rows.timestampOf(row), rows.get(row, START), rows.get(row, END), results),
    );
  }
}
