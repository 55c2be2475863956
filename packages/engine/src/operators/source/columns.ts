import { ColumnConverter, type DeclaredColumns, type Json, Misfit } from "@casement/topology";
import type { PlainRecord } from "../../api/output.ts";
import { Found } from "../../decoding/layout.ts";
import type { Fields } from "../../decoding/scanner.ts";
import type { ExpressionCompiler } from "../../expressions/compiler.ts";
import type { Arena } from "../../records/arena.ts";
import type { CompactKey } from "../../records/keys.ts";
import { StreamRecord } from "../../records/record.ts";
import type { ScannedRecord } from "../../records/scanned-record.ts";
import { otherSpellingTest } from "./spelling.ts";

/**
 * A record of which some column had to be converted, as a timestamp in date text must. Its `fields` hold the converted
 * values, so it is decoded only if something asks for the whole value.
 */
class ConvertedRecord extends StreamRecord {
  private converted: Json | undefined;

  constructor(
    key: CompactKey | null,
    timestamp: number,
    private readonly written: StreamRecord,
    private readonly converter: ColumnConverter,
  ) {
    super(key, timestamp, undefined);
  }

  override get value(): Json {
    this.converted ??= this.converter.row(this.written.value) as Json;
    return this.converted;
  }

  override get isTombstone(): boolean {
    return false;
  }

  override withKey(key: CompactKey | null): StreamRecord {
    const copy = new ConvertedRecord(key, this.timestamp, this.written, this.converter).causedBy(this);
    copy.converted = this.converted;
    copy.fields = this.fields;
    return copy;
  }

  override get sizeBytes(): number {
    return this.converted === undefined ? this.written.sizeBytes : super.sizeBytes;
  }

  /** What goes into an arena is kept only to be shown, and most of it never is. */
  override detached(arena?: Arena): StreamRecord {
    const { compactKey: key, timestamp } = this;
    if (arena === undefined) return new StreamRecord(key, timestamp, this.value);
    return new ConvertedRecord(key, timestamp, this.written.detached(arena), this.converter);
  }

  override toPlain(): PlainRecord {
    const value = this.converter.row(this.written.toPlain().value) as Json;
    return { key: this.key, timestamp: this.timestamp, value };
  }
}

/** Gives a source's records their declared types. One that has them already stays as it is, and isn't decoded. */
export class ColumnReader {
  readonly converter: ColumnConverter;
  /** Where the scanner puts each column. */
  private readonly slots: number[];
  private readonly mayBeSpeltOtherwise: ((record: StreamRecord) => boolean)[];
  private readonly areTexts: boolean[];
  private readonly scans: boolean;

  constructor(columns: DeclaredColumns, areCells: boolean, compile: ExpressionCompiler) {
    this.converter = new ColumnConverter(columns, areCells);
    this.slots = columns.list.map(({ name }) => compile.scanField(name));
    this.mayBeSpeltOtherwise = columns.list.map(({ name }) => otherSpellingTest(name));
    this.areTexts = columns.list.map(({ type }) => type === "text");
    this.scans = !areCells;
  }

  /** Whether every column is there and has its type already, so that `read` would give the record itself. */
  fitsAsScanned(record: ScannedRecord): boolean {
    const { slots, converter } = this;
    for (let index = 0; index < slots.length; index++) {
      const slot = slots[index] as number;
      if (this.areTexts[index] && record.isText(slot)) continue;
      const found = record.found(slot);
      const given =
        found === Found.True || found === Found.False ? found === Found.True : record.number(slot);
      if (Number.isNaN(given) || converter.value(index, given) !== given) return false;
    }
    return true;
  }

  read(record: StreamRecord): StreamRecord | Misfit {
    const fields = this.scans ? this.convertScanned(record) : null;
    if (fields === record.fields) return record;
    if (fields !== null) {
      const converted = new ConvertedRecord(record.compactKey, record.timestamp, record, this.converter);
      converted.fields = fields;
      return converted.causedBy(record);
    }
    const value = this.converter.row(record.value);
    if (value instanceof Misfit) return value;
    return value === record.value ? record : record.withValue(value);
  }

  /** Null if the scanned fields don't settle it: one doesn't fit or may be spelt otherwise, or the record may be no object. */
  private convertScanned(record: StreamRecord): Fields | null {
    const scanned = record.fields;
    const { slots, converter } = this;
    let fields = scanned;
    let hasAny = false;
    for (let index = 0; index < slots.length; index++) {
      const slot = slots[index] as number;
      const given = slot < scanned.length ? scanned[slot] : undefined;
      if (given === undefined || (given === null && this.mayBeSpeltOtherwise[index]?.(record))) return null;
      if (given === null) continue;
      hasAny = true;
      const read = converter.value(index, given);
      if (read === given) continue;
      // What was scanned inside an object would outlive its turning into text.
      if (read === undefined || typeof given === "object") return null;
      if (fields === scanned) fields = scanned.slice();
      fields[slot] = read;
    }
    return hasAny ? fields : null;
  }
}
