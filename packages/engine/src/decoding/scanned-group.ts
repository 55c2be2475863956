import { type Json, parseAnyNumber, parseJson } from "@casement/topology";
import type { ByteBatch } from "../api/input.ts";
import { isDigit } from "./ascii.ts";
import { type Dictionary, textOf } from "./dictionary.ts";
import { GROUP_RECORDS, RANGES } from "./group.ts";
import { Found, Result, Verdict } from "./layout.ts";
import { decodeText, parseBytes } from "./text.ts";
import type { ScannerModule } from "./wasm.ts";

/** Values by slot: null where the record lacks the field, and undefined where it wasn't looked for. */
export type Fields = (Json | undefined)[];

export const noFields: Fields = [];

/** Records, and the codes of their own keys where those are known. */
export type ScannedBatch = Pick<ByteBatch, "bytes" | "starts" | "ends" | "count"> & {
  keyCodes?: Int32Array | null;
};

/** What a scanner finds in each record. */
export interface ResultLayout {
  /** The slot of each of a record's results. */
  slots: number[];
  /** Likewise for its code, or -1. */
  codeSlots: number[];
  /** By slot: the word at which its result starts among a record's, or -1. */
  offsets: Int32Array;
}

const RESULT_WORDS = Result.Bytes / 4;
const [START, END, CODE] = [Result.Start / 4, Result.End / 4, Result.Code / 4];
/** The verdicts stand in front of the results, in every other word. */
const VERDICT_WORDS = GROUP_RECORDS * 2;
const noBatch: ScannedBatch = { bytes: new Uint8Array(0), starts: [], ends: [], count: 0 };

/** The scanner's results for a group of records, of which values are made only when they are asked for. */
export class ScannedGroup {
  batch = noBatch;
  /** The index of its first record in the batch. */
  from = 0;
  count = 0;
  dictionary: Dictionary = { generation: -1, strings: [] };
  private words: Int32Array = new Int32Array(0);
  private doubles: Float64Array = new Float64Array(0);
  private base = 0;
  /** From an address in the module's memory to an index in the batch's bytes. */
  private shift = 0;
  private readonly stride: number;
  private readonly offsets: Int32Array;

  /** Unless it `lasts`, it is good only until the module is called again. */
  constructor(
    private readonly layout: ResultLayout,
    private readonly lasts: boolean,
  ) {
    this.stride = layout.slots.length * RESULT_WORDS;
    this.offsets = layout.offsets;
  }

  /** Takes what the module has just found. */
  fill(module: ScannerModule, dictionary: Dictionary, count: number, shift: number): void {
    this.dictionary = dictionary;
    this.count = count;
    this.shift = shift;
    if (!this.lasts) {
      this.words = module.words;
      this.doubles = module.doubles;
      this.base = RANGES / 4;
      return;
    }
    const length = VERDICT_WORDS + count * this.stride;
    if (this.words.length < length) {
      this.words = new Int32Array(length);
      this.doubles = new Float64Array(this.words.buffer);
    }
    this.words.set(module.words.subarray(RANGES / 4, RANGES / 4 + length));
  }

  /** Whether the record at this place in the group is JSON, and all that is wanted of it has been found. */
  isRead(at: number): boolean {
    return this.words[this.base + at * 2] === Verdict.Read;
  }

  /** Null stands for a record that isn't JSON or is past a limit, and for a tombstone. */
  fieldsAt(at: number): Fields | null {
    if (!this.isRead(at)) return this.isJson(at) ? noFields : null;
    const { slots, codeSlots, offsets } = this.layout;
    const fields: Fields = new Array(offsets.length);
    let result = this.base + VERDICT_WORDS + at * this.stride;
    for (let index = 0; index < slots.length; index++, result += RESULT_WORDS) {
      fields[slots[index] as number] = this.valueOf(result);
      const codeSlot = codeSlots[index] as number;
      if (codeSlot >= 0 && this.foundIn(result) >= Found.CodedText)
        fields[codeSlot] = this.words[result + CODE];
    }
    return fields;
  }

  /** Names one field of one record for the methods below. It is -1 if the field wasn't looked for. */
  resultAt(at: number, slot: number): number {
    const offset = slot < this.offsets.length ? (this.offsets[slot] as number) : -1;
    return offset < 0 ? -1 : this.base + VERDICT_WORDS + at * this.stride + offset;
  }

  /** A `Found`, or above. */
  foundIn(result: number): number {
    return result < 0 ? Found.Null : (this.words[result] as number);
  }

  /** NaN unless it is a number of up to 15 digits. */
  numberIn(result: number): number {
    const found = this.foundIn(result);
    if (found === Found.Number) return this.doubles[(result + END) >> 1] as number;
    return found === Found.SmallInteger ? (this.words[result + START] as number) : Number.NaN;
  }

  /** The code of a text that has one, a small whole number itself, and otherwise 0. */
  codeIn(result: number): number {
    const found = this.foundIn(result);
    if (found >= Found.CodedText) return this.words[result + CODE] as number;
    return found === Found.SmallInteger ? (this.words[result + START] as number) : 0;
  }

  /** A text's number in the dictionary. Negative if it has none. */
  textNumberIn(result: number): number {
    return this.foundIn(result) - Found.NumberedText;
  }

  /** For a text that has a code. */
  codedTextIn(result: number): string {
    const { words, shift } = this;
    const start = (words[result + START] as number) + shift + 1;
    const end = (words[result + END] as number) + shift - 1;
    return textOf(this.dictionary, words[result] as number, this.batch.bytes, start, end);
  }

  /** Of an empty text, its closing quote. */
  firstByteOfText(result: number): number {
    return this.batch.bytes[(this.words[result + START] as number) + this.shift + 1] as number;
  }

  valueOf(result: number): Json {
    const found = this.foundIn(result);
    if (found >= Found.CodedText) return this.codedTextIn(result);
    if (found === Found.SmallInteger) return this.words[result + START] as number;
    if (found === Found.Number) return this.doubles[(result + END) >> 1] as number;
    if (found < Found.PlainText) return found === Found.Null ? null : found === Found.True;
    const { bytes } = this.batch;
    const start = (this.words[result + START] as number) + this.shift;
    const end = (this.words[result + END] as number) + this.shift;
    if (found === Found.PlainText) return decodeText(bytes, start + 1, end - 1);
    const isNumber = isDigit(bytes[end - 1] as number);
    return isNumber ? parseAnyNumber(decodeText(bytes, start, end)) : parseBytes(bytes, start, end);
  }

  private isJson(at: number): boolean {
    const verdict = this.words[this.base + at * 2];
    if (verdict !== Verdict.Doubtful) return verdict === Verdict.Unsure;
    const { bytes, starts, ends } = this.batch;
    try {
      parseJson(decodeText(bytes, starts[this.from + at] as number, ends[this.from + at] as number));
      return true;
    } catch (error) {
      if (error instanceof SyntaxError) return false;
      throw error;
    }
  }
}
