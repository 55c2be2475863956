import type { Json, WindowPlan } from "@casement/topology";
import type { LateMark } from "../../../api/window-inspection.ts";
import type { OperatorContext } from "../../../operator-interface/operator.ts";
import type { StreamRecord } from "../../../records/record.ts";
import type { ScannedRecord } from "../../../records/scanned-record.ts";
import { Deque } from "../../../state/deque.ts";
import { KEY_OVERHEAD_BYTES } from "../../../state/key-table.ts";
import { savedFlag, savedObject } from "../../../state/saved.ts";
import type { StreamClock } from "../../../state/stream-clock.ts";
import type { KeyClocks } from "../clocks/key-clocks.ts";
import type { WindowKind } from "../kinds/kind.ts";
import { COUNT, END, KEY, START } from "../table/rows.ts";
import type { WindowTable } from "../table/table.ts";
import { type Absorbed, History } from "./history.ts";
import { Samples } from "./samples.ts";

const MAX_LATE_MARKS = 10_000;
const MAX_ABSORBED = 20;
const MAX_BRIDGED_SESSIONS = 10_000;
/** Of a node's budget, the rest is for closed windows. */
const SAMPLE_SHARE = 0.3;
const KEY_BYTES = KEY_OVERHEAD_BYTES + 64;

/** Keeps what a window node needs only for inspection, within its budget. */
export class WindowInspector {
  readonly table: WindowTable;
  readonly clock: StreamClock;
  readonly keyClocks: KeyClocks | null;
  kind: WindowKind;
  readonly history: History;
  readonly samples: Samples;
  readonly lateMarks = new Deque<{ key: number; mark: LateMark; watermark: number }>();
  /** By the row of an open session. */
  readonly absorbed = new Map<number, Absorbed>();
  /** Closed windows were let go before their retention ran out. */
  trimmed = false;
  private historyBytes: number;

  constructor(
    readonly node: WindowPlan,
    private readonly context: OperatorContext,
    parts: { table: WindowTable; clock: StreamClock; keyClocks: KeyClocks | null; kind: WindowKind },
  ) {
    this.table = parts.table;
    this.clock = parts.clock;
    this.keyClocks = parts.keyClocks;
    this.kind = parts.kind;
    this.history = new History(parts.table.keys, node.aggregates.length, context);
    this.samples = new Samples(parts.table.keys, context.inspectionBytes * SAMPLE_SHARE);
    this.historyBytes = context.inspectionBytes * (1 - SAMPLE_SHARE);
  }

  /** While `look` runs, `clock` is the one that the key goes by. */
  withClockOf<Answer>(key: number, look: () => Answer): Answer {
    return this.keyClocks === null ? look() : this.keyClocks.peek(key, look);
  }

  entered(key: number, record: StreamRecord | ScannedRecord): void {
    if (this.historyBytes === 0) return;
    const { table } = this;
    table.keys.countRecord(key, record.timestamp);
    this.samples.offer(key, record, table.lastCount, this.clock.watermark);
  }

  late(key: number, mark: LateMark): void {
    if (this.historyBytes === 0) return;
    this.table.keys.ref(key);
    this.lateMarks.push({ key, mark, watermark: this.clock.watermark });
    if (this.lateMarks.size > MAX_LATE_MARKS) this.table.keys.unref(this.lateMarks.shift().key);
  }

  bridged(sessions: readonly number[], kept: number): void {
    const { absorbed } = this;
    const { rows } = this.table;
    const all = sessions.flatMap((row) => [
      ...(absorbed.get(row) ?? []),
      { start: rows.get(row, START), end: rows.get(row, END), count: rows.get(row, COUNT) },
    ]);
    for (const row of sessions) absorbed.delete(row);
    if (this.historyBytes > 0 && absorbed.size < MAX_BRIDGED_SESSIONS) {
      absorbed.set(kept, all.slice(-MAX_ABSORBED));
    }
  }

  closed(row: number, results: readonly Json[]): void {
    if (this.historyBytes === 0) {
      this.trimmed = true;
      return;
    }
    const { rows } = this.table;
    const absorbed = this.absorbed.size > 0 ? this.absorbed.get(row) : undefined;
    if (absorbed) this.absorbed.delete(row);
    const count = rows.get(row, COUNT);
    this.history.add(
      rows.getId(row, KEY),
      rows.get(row, START),
      rows.get(row, END),
      count,
      results,
      absorbed,
    );
    this.keepBudget();
  }

  tick(nowMs: number): void {
    const { inspectionBytes } = this.context;
    this.historyBytes = inspectionBytes * (1 - SAMPLE_SHARE);
    this.keepBudget();
    this.samples.tick(nowMs, inspectionBytes * SAMPLE_SHARE);
    const { history, lateMarks } = this;
    while (this.isOldestExpired()) history.removeOldest();
    // With a clock for each key, records and late marks are in no order of time, and go only by their bounds.
    if (this.keyClocks !== null) return;
    const expired = this.clock.watermark - this.node.retentionMs;
    // A session may have any length, so its records go only by the budget. A local day may exceed its size.
    const { node } = this;
    if (node.kind !== "session") this.samples.expire(expired - this.kind.lingerMs - 2 * node.sizeMs);
    while ((lateMarks.at(lateMarks.first)?.watermark ?? Infinity) < expired) {
      this.table.keys.unref(lateMarks.shift().key);
    }
  }

  save(): Json {
    return { trimmed: this.trimmed, history: this.history.save() };
  }

  load(saved: Json): void {
    this.trimmed = savedFlag(saved, "trimmed");
    this.history.load(savedObject(saved, "history"));
    this.keepBudget();
  }

  private isOldestExpired(): boolean {
    const { history } = this;
    if (history.size === 0) return false;
    const watermark = this.keyClocks?.watermarkOf(history.oldestKey) ?? this.clock.watermark;
    return history.oldestEnd + this.kind.lingerMs < watermark - this.node.retentionMs;
  }

  /** A closed window may be all that keeps its key in memory, so the key is charged too. */
  private keepBudget(): void {
    const { history } = this;
    const { keys } = this.table;
    while (history.bytes + Math.min(history.size, keys.size) * KEY_BYTES > this.historyBytes) {
      this.trimmed ||= !this.isOldestExpired();
      history.removeOldest();
    }
  }
}
