import { type Json, parseAnyNumber, parseJson } from "@casement/topology";
import type { ByteBatch } from "../api/input.ts";
import { isDigit } from "./ascii.ts";
import { codedTextAt, makeRoomForTexts, TextColumn } from "./dictionary.ts";
import { BEYOND_RANGES, GROUP_RECORDS, loadGroup, RANGES } from "./group.ts";
import { Found, Result, Verdict } from "./layout.ts";
import { layOutPlaces, type WantedField } from "./places.ts";
import { decodeText, parseBytes } from "./text.ts";
import { type ScannerModule, scannerModule } from "./wasm.ts";

/** Deeper values would overflow the stack of whatever writes or compares them. */
export const MAX_DEPTH = 1000;

/** Values by slot: null where the record lacks the field, and undefined where it wasn't looked for. */
export type Fields = (Json | undefined)[];

/** Null stands for a record that isn't JSON or is past a limit, and for a tombstone. */
export type FieldGroup = (Fields | null)[];

export const noFields: Fields = [];

/** Records, and the codes of their own keys where those are known. */
export type ScannedBatch = Pick<ByteBatch, "bytes" | "starts" | "ends" | "count"> & {
  keyCodes?: Int32Array | null;
};

export type GroupListener = (group: FieldGroup, batch: ScannedBatch, from: number) => void;

// The module's scratch space holds the ranges, the places, the results and the records, in this order.
const PLACES = BEYOND_RANGES;

/** Decoding turns any bytes that aren't UTF-8 into U+FFFD, so a name with it can't be compared as bytes. */
const notComparable = /[\ufffd\p{Surrogate}]/u;

/** Checks that bytes are JSON, as strictly as `JSON.parse`, while decoding only the wanted fields. */
export class FieldScanner {
  private readonly table: Uint8Array;
  /** The slot of each of a record's results. */
  private readonly slots: number[];
  /** Likewise for its code, or -1. */
  private readonly codeSlots: number[];
  private readonly texts: TextColumn[];
  private readonly width: number;
  private readonly resultsAt: number;
  private readonly resultBytes: number;
  private readonly recordsAt: number;

  constructor(
    wanted: readonly WantedField[],
    private readonly onGroup?: GroupListener,
  ) {
    const comparable = wanted.filter(({ path }) => !path.some((name) => notComparable.test(name)));
    const { table, slots } = layOutPlaces(comparable, PLACES);
    this.table = table;
    this.slots = slots;
    const codeSlots = new Map(wanted.map(({ slot, codeSlot = -1 }) => [slot, codeSlot]));
    this.codeSlots = slots.map((slot) => codeSlots.get(slot) as number);
    this.texts = slots.map(() => new TextColumn());
    this.width = Math.max(-1, ...slots, ...this.codeSlots) + 1;
    this.resultsAt = Math.ceil((PLACES + table.length) / Result.Bytes) * Result.Bytes;
    this.resultBytes = slots.length * Result.Bytes;
    this.recordsAt = this.resultsAt + GROUP_RECORDS * this.resultBytes;
  }

  /** The fields of one or more records from `from` on, as many as suits it. */
  scan(batch: ScannedBatch, from: number): FieldGroup {
    const { bytes, starts, ends } = batch;
    const { resultsAt, resultBytes, texts } = this;
    const module = scannerModule();
    const count = loadGroup(module, batch, from, batch.count, this.recordsAt);
    module.bytes.set(this.table, PLACES);
    module.bytes.fill(0, resultsAt, resultsAt + count * resultBytes);
    module.exports.scan(PLACES, RANGES, count, resultsAt, resultBytes, MAX_DEPTH);
    makeRoomForTexts(module);
    for (let index = 0; index < texts.length; index++)
      (texts[index] as TextColumn).lookUp(module, resultsAt + index * Result.Bytes, resultBytes, count);

    const { words } = module;
    const group = new Array<Fields | null>(count);
    for (let index = 0; index < count; index++) {
      const verdict = words[RANGES / 4 + index * 2];
      if (verdict === Verdict.Read) group[index] = this.fieldsAt(module, resultsAt + index * resultBytes);
      else if (verdict === Verdict.Doubtful)
        group[index] = parses(bytes.subarray(starts[from + index], ends[from + index])) ? noFields : null;
      else group[index] = verdict === Verdict.Unsure ? noFields : null;
    }
    this.onGroup?.(group, batch, from);
    return group;
  }

  private fieldsAt(module: ScannerModule, results: number): Fields {
    const { slots, codeSlots } = this;
    const { words } = module;
    const fields: Fields = new Array(this.width);
    for (let index = 0; index < slots.length; index++) {
      const result = results + index * Result.Bytes;
      const found = words[(result + Result.Found) >> 2] as number;
      if (found < Found.CodedText) {
        fields[slots[index] as number] = valueAt(module, result, found);
        continue;
      }
      fields[slots[index] as number] = codedTextAt(module, result, found);
      const codeSlot = codeSlots[index] as number;
      if (codeSlot >= 0) fields[codeSlot] = words[(result + Result.Code) >> 2];
    }
    return fields;
  }
}

function parses(record: Uint8Array): boolean {
  try {
    parseJson(decodeText(record, 0, record.length));
    return true;
  } catch (error) {
    if (error instanceof SyntaxError) return false;
    throw error;
  }
}

function valueAt({ bytes, words, doubles }: ScannerModule, result: number, found: number): Json {
  const start = words[(result + Result.Start) >> 2] as number;
  if (found === Found.SmallInteger) return start;
  if (found === Found.Number) return doubles[(result + Result.End) >> 3] as number;
  const end = words[(result + Result.End) >> 2] as number;
  if (found === Found.PlainText) return decodeText(bytes, start + 1, end - 1);
  if (found === Found.Other) {
    const isNumber = isDigit(bytes[end - 1] as number);
    return isNumber ? parseAnyNumber(decodeText(bytes, start, end)) : parseBytes(bytes, start, end);
  }
  return found === Found.Null ? null : found === Found.True;
}
