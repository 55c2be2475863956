import type { SourcePlan, TimeReader } from "@casement/topology";
import type { ScannedField } from "../../expressions/scanned.ts";
import type { OperatorContext, Output } from "../../operator-interface/operator.ts";
import type { Origin } from "../../records/origin.ts";
import { OWN_KEY, type Rereader, ScannedRecord } from "../../records/scanned-record.ts";
import type { ColumnReader } from "./columns.ts";

/** Offers a source's records to the nodes behind it as the scanner left them. */
export class ScannedSource {
  private readonly record: ScannedRecord;
  private readonly out: Output;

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
    const { record, key, time, columns } = this;
    if (!this.out.takesScanned || !origin.isScanned || origin.unreadable?.has(index)) return Number.NaN;
    // A key that comes after the scan would not be read ahead.
    if (key === null && origin.keyCodes === null) origin.keyAt(index);
    if (!this.pointAt(origin, index) || (key !== null && !key.isKey(record))) return Number.NaN;
    if (columns !== null && !columns.fitsAsScanned(record)) return Number.NaN;
    if (time === null) return origin.timestampAt(index);
    const number = time.number(record);
    if (!Number.isNaN(number)) return times.read(number, previous);
    return time.isText(record) ? times.read(record.text(time.slot), previous) : Number.NaN;
  }

  send(origin: Origin, index: number, timestamp: number): boolean {
    // Other lanes have been looked at since.
    this.pointAt(origin, index);
    this.record.timestamp = timestamp;
    return this.out.sendScanned(this.record);
  }

  private pointAt(origin: Origin, index: number): boolean {
    return this.record.pointAt(origin, origin.groupAt(index, this.context.scanner()), index);
  }
}
