import type { SourcePlan, TimeReader } from "@casement/topology";
import type { ScannedField } from "../../expressions/scanned.ts";
import type { OperatorContext, Output } from "../../operator-interface/operator.ts";
import type { Origin } from "../../records/origin.ts";
import { OWN_KEY, type Rereader, ScannedRecord } from "../../records/scanned-record.ts";
import type { ColumnReader } from "./columns.ts";

/** A record that is declined has been looked at twice. Once so many more are declined than taken, the offers pause. */
const MOST_LEAD = 64;
const PAUSED_RECORDS = 8192;

/** Offers a source's records to the nodes behind it as the scanner left them. */
export class ScannedSource {
  private readonly record: ScannedRecord;
  private readonly out: Output;
  /** How many more of the latest offers were taken than declined. */
  private lead = 0;
  private pausedFor = 0;

  private constructor(
    private readonly context: OperatorContext,
    /** Each is null where the record's own is used. */
    private readonly key: ScannedField | null,
    private readonly time: ScannedField | null,
    private readonly columns: ColumnReader | null,
    reread: Rereader,
  ) {
    this.record = new ScannedRecord(key?.slot ?? OWN_KEY, reread);
    this.out = context.output();
  }

  /** Null unless it gives all its records as events, with plain fields or their own as key and time. */
  static of(
    node: SourcePlan,
    context: OperatorContext,
    columns: ColumnReader | null,
    reread: Rereader,
  ): ScannedSource | null {
    const key = node.key && context.compile.scannedField(node.key);
    const time = node.time && context.compile.scannedField(node.time);
    const isPlain = (node.key === null || key !== null) && (node.time === null || time !== null);
    const givesAll = node.gives !== "table" && !node.envelope && !node.range;
    return isPlain && givesAll ? new ScannedSource(context, key, time, columns, reread) : null;
  }

  /** As `SourceReader.scannedTime`, but whatever the wall clock says. */
  timeAt(origin: Origin, index: number, times: TimeReader, previous: number): number {
    if (!this.out.takesScanned || !origin.isScanned) return Number.NaN;
    if (this.pausedFor > 0) {
      this.pausedFor--;
      return Number.NaN;
    }
    const timestamp = origin.unreadable?.has(index) ? Number.NaN : this.read(origin, index, times, previous);
    if (Number.isNaN(timestamp)) this.declined();
    return timestamp;
  }

  send(origin: Origin, index: number, timestamp: number): boolean {
    // Other lanes have been looked at since.
    this.pointAt(origin, index);
    this.record.timestamp = timestamp;
    const isTaken = this.out.sendScanned(this.record);
    if (!isTaken) this.declined();
    else if (this.lead < MOST_LEAD) this.lead++;
    return isTaken;
  }

  private declined(): void {
    if (--this.lead <= -MOST_LEAD) [this.lead, this.pausedFor] = [0, PAUSED_RECORDS];
  }

  private read(origin: Origin, index: number, times: TimeReader, previous: number): number {
    const { record, key, time, columns } = this;
    // A key that comes after the scan would not be read ahead.
    if (key === null && origin.keyCodes === null) origin.keyAt(index);
    if (!this.pointAt(origin, index) || (key !== null && !key.isKey(record))) return Number.NaN;
    if (columns !== null && !columns.fitsAsScanned(record)) return Number.NaN;
    if (time === null) return origin.timestampAt(index);
    const number = time.number(record);
    if (!Number.isNaN(number)) return times.read(number, previous);
    return time.isText(record) ? times.read(record.text(time.slot), previous) : Number.NaN;
  }

  private pointAt(origin: Origin, index: number): boolean {
    return this.record.pointAt(origin, origin.groupAt(index, this.context.scanner()), index);
  }
}
