import { OPEN_BRACKET } from "../decoding/ascii.ts";
import { Found } from "../decoding/layout.ts";
import type { ScannedGroup } from "../decoding/scanned-group.ts";
import { NO_CODE, noteCode } from "../decoding/text-codes.ts";
import type { CompactKey } from "./keys.ts";
import type { Origin } from "./origin.ts";
import type { StreamRecord } from "./record.ts";

export type Rereader = (origin: Origin, index: number, timestamp: number) => StreamRecord;

/** In place of a slot: the key that the record came with. */
export const OWN_KEY = -1;

/**
 * A source's next record as the scanner left it, with no object made. Most records only move counts and sums, and
 * need no more. The source has one of these, and points it at each record in turn.
 */
export class ScannedRecord {
  timestamp = Number.NaN;
  private origin!: Origin;
  private group!: ScannedGroup;
  private at = 0;
  private maker: (() => StreamRecord) | null = null;

  /** `keySlot` is that of the field which the source takes as the key. */
  constructor(
    readonly keySlot: number,
    private readonly reread: Rereader,
  ) {}

  /** False if the record isn't JSON, or its fields must be taken from the parser. */
  pointAt(origin: Origin, group: ScannedGroup, index: number): boolean {
    if (origin !== this.origin) [this.origin, this.group] = [origin, group];
    this.at = index - group.from;
    this.maker = null;
    return group.isRead(this.at);
  }

  /** A `Found`, or above. */
  found(slot: number): number {
    return this.group.foundIn(this.group.resultAt(this.at, slot));
  }

  /** NaN unless the field is a number of up to 15 digits. */
  number(slot: number): number {
    return this.group.numberIn(this.group.resultAt(this.at, slot));
  }

  /** Whether the field is text with no escape. */
  isText(slot: number): boolean {
    const found = this.found(slot);
    return found >= Found.CodedText || found === Found.PlainText;
  }

  /** Whether the field `isText` that starts with "[". */
  isTextInBrackets(slot: number): boolean {
    return (
      this.isText(slot) && this.group.firstByteOfText(this.group.resultAt(this.at, slot)) === OPEN_BRACKET
    );
  }

  /** For a field that `isText`. */
  text(slot: number): string {
    return this.group.valueOf(this.group.resultAt(this.at, slot)) as string;
  }

  /** As `ScannedGroup.textNumberIn`. */
  textNumber(slot: number): number {
    return slot === OWN_KEY ? -1 : this.group.textNumberIn(this.group.resultAt(this.at, slot));
  }

  /** Of the dictionary that has numbered its texts. */
  get generation(): number {
    return this.group.dictionary.generation;
  }

  /** A source offers only records whose key field holds one, but a record's own may be missing. */
  get hasKey(): boolean {
    return this.keySlot !== OWN_KEY || this.origin.keyAt(this.group.from + this.at) !== null;
  }

  /** For one who is about to look it up. There must be a key, and in a field it is text or a small whole number. */
  keyIn(slot: number): CompactKey {
    if (slot === OWN_KEY) return this.ownKey();
    const { group } = this;
    const result = group.resultAt(this.at, slot);
    if (group.foundIn(result) < Found.CodedText) return group.valueOf(result) as CompactKey;
    const text = group.codedTextIn(result);
    noteCode(text, group.codeIn(result));
    return text;
  }

  private ownKey(): CompactKey {
    const index = this.group.from + this.at;
    const key = this.origin.keyAt(index) as CompactKey;
    const code = this.origin.keyCodes?.[index] ?? NO_CODE;
    if (code !== NO_CODE && typeof key === "string") noteCode(key, code);
    return key;
  }

  /** Gives a function that makes the record, at any later time. */
  later(): () => StreamRecord {
    this.maker ??= this.reread.bind(null, this.origin, this.group.from + this.at, this.timestamp);
    return this.maker;
  }
}

/**
 * Does with a scanned record all that a `Receiver` would do with the record. False, with nothing done, if it needs the
 * record itself.
 */
export type ScannedReceiver = (record: ScannedRecord) => boolean;

export function wholeOf(record: StreamRecord | ScannedRecord): StreamRecord {
  return record instanceof ScannedRecord ? record.later()() : record;
}
