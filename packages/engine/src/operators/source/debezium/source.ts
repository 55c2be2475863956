import {
  BadChangeEvent,
  type ChangeEvent,
  type Counter,
  debeziumCounters,
  type Json,
  type JsonObject,
  Misfit,
  readChangeEvent,
  readChangeKey,
  type SourcePlan,
  toKey,
} from "@casement/topology";
import type { OperatorContext } from "../../../operator-interface/operator.ts";
import { Refusal } from "../../../operator-interface/source.ts";
import type { CompactKey } from "../../../records/keys.ts";
import type { Origin } from "../../../records/origin.ts";
import { readRecord } from "../../../records/read.ts";
import { StreamRecord } from "../../../records/record.ts";
import { savedNumber } from "../../../state/saved.ts";
import { SourceOperator } from "../source.ts";
import type { SourceTable } from "../source-table.ts";
import { RepeatedSchema } from "./repeated-schema.ts";
import { DebeziumRows } from "./rows.ts";

/** A change event as expressions see it: its value is the row that it is about. */
class RowRecord extends StreamRecord {
  /** Null for a tombstone. */
  event: ChangeEvent | null = null;
  /** The key that an update's row had before, if the event says. */
  keyBefore: CompactKey | null = null;
}

/** A source of Debezium's change events. DebeziumReader.java reads them in the same way. */
export class DebeziumSource extends SourceOperator {
  /** A tombstone may change no row, and a truncate all. */
  used = 0;
  private readonly rows: DebeziumRows;
  private readonly assumedSchema: Json;
  private readonly untyped: Counter;
  private readonly repeatedSchema = new RepeatedSchema();

  constructor(node: SourcePlan, context: OperatorContext) {
    super(node, context, []);
    this.rows = new DebeziumRows(this.table as SourceTable, context);
    this.assumedSchema = node.envelope?.assumedSchema ?? null;
    this.untyped = context.counter(debeziumCounters.untyped);
    const { save, load } = this.state;
    this.state.save = () => ({ ...(save() as JsonObject), used: this.used });
    this.state.load = (saved, edit) => {
      load(saved, edit);
      this.used = savedNumber(saved, "used");
    };
  }

  override read(origin: Origin, index: number, nowMs: number, previous: number): StreamRecord | Refusal {
    const record = this.rowAt(origin, index);
    if (record === null) return super.read(origin, index, nowMs, previous);
    if (record instanceof Refusal) return record;

    const { event } = record;
    const ownTime = origin.timestamps === undefined ? nowMs : origin.timestampAt(index);
    // A tombstone belongs to the delete before it.
    const time = (event === null ? previous : event.timeMs) || (ownTime >= 0 ? ownTime : nowMs);
    // A database whose clock is wrong still has these rows.
    record.timestamp = time - nowMs > this.maxAheadMs ? nowMs : time;

    const setsRow = event?.op === "insert" || event?.op === "update";
    const written = setsRow && this.timeOf !== null ? this.timeOf(record) : null;
    if (written !== null) record.timestamp = this.times.read(written, previous);
    // Any other row may lack columns, and that is no surprise.
    const keyOf = setsRow ? this.keyOf : this.unwatched.keyOf;
    if (event?.op === "update" && event.before !== null && this.unwatched.keyOf !== null)
      record.keyBefore = this.unwatched.keyOf(record.withValue(event.before));
    if (keyOf !== null) record.replaceKey(record.value === null ? null : keyOf(record));

    const timed = written === null ? record : this.unlessMistimed(record, written, nowMs);
    if (timed !== record || record.compactKey !== null || event === null || event.op === "truncate")
      return timed;
    return new Refusal(record, "no-key", { message: setsRow ? NO_KEY : NO_KEY_IN_DELETE });
  }

  override learnDates(origin: Origin): void {
    for (let index = 0; index < origin.count && this.undecided; index++) {
      const record = this.rowAt(origin, index);
      if (record instanceof RowRecord && record.event?.after && this.unwatched.timeOf !== null)
        this.times.learn(this.unwatched.timeOf(record));
    }
  }

  override send(record: RowRecord): void {
    const { event, compactKey: key, keyBefore, timestamp } = record;
    this.used++;
    this.clock = Math.max(this.clock, timestamp);
    this.context.compile.watch.release(record);
    if (event !== null && !event.hasSchema && this.assumedSchema === null) this.untyped.count++;
    const keys = event?.op === "truncate" ? null : [key, keyBefore ?? key];
    this.context.witness?.staged?.(record, keys, (event?.unavailable.length ?? 0) > 0);
    this.rows.apply({ event, key, keyBefore, timestamp, partition: record.origin?.partition ?? -1 });
  }

  /** Null if the record isn't even JSON. */
  private rowAt(origin: Origin, index: number): RowRecord | Refusal | null {
    const envelope = readRecord(origin, index, this.context.scanner(), true);
    if (envelope === null) return null;
    try {
      const event = this.withColumns(
        readChangeEvent(this.repeatedSchema.valueOf(envelope), this.assumedSchema),
      );
      const key = readChangeKey(envelope.key, this.assumedSchema);
      const row = (event?.op === "delete" ? event.before : event?.after) ?? this.keyColumns(key.columns);
      const record = new RowRecord(null, Number.NaN, row).standingFor(origin, index);
      record.replaceKey(toKey(key.value));
      record.event = event;
      return record;
    } catch (error) {
      if (!(error instanceof BadChangeEvent)) throw error;
      return this.asUnreadable(envelope, error.message);
    }
  }

  private withColumns(event: ChangeEvent | null): ChangeEvent | null {
    if (event === null || this.columns === null) return event;
    const after = this.columns.converter.row(event.after);
    if (after instanceof Misfit) throw new BadChangeEvent(after.message);
    return { ...event, before: this.keyColumns(event.before), after: after as JsonObject | null };
  }

  /** For a row of which only the key counts, and whose other columns may hold anything. */
  private keyColumns<Row extends Json>(row: Row): Row {
    return this.columns === null ? row : (this.columns.converter.row(row, { keepsMisfits: true }) as Row);
  }
}

const NO_KEY = "The row has no key. Set key to the table's primary key.";
const NO_KEY_IN_DELETE =
  "The deleted row has no key. Set key to the table's primary key, or set REPLICA IDENTITY FULL on the table.";
