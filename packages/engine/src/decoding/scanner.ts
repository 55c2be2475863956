import { makeRoomForTexts, TextColumn } from "./dictionary.ts";
import { BEYOND_RANGES, GROUP_RECORDS, loadGroup, RANGES } from "./group.ts";
import { Result } from "./layout.ts";
import { layOutPlaces, type WantedField } from "./places.ts";
import { type Fields, type ResultLayout, type ScannedBatch, ScannedGroup } from "./scanned-group.ts";
import { scannerModule } from "./wasm.ts";

export { type Fields, noFields } from "./scanned-group.ts";

/** Deeper values would overflow the stack of whatever writes or compares them. */
export const MAX_DEPTH = 1000;

// The module's scratch space holds the ranges, the results, the places and the records, in this order.
const RESULTS = BEYOND_RANGES;

/** Decoding turns any bytes that aren't UTF-8 into U+FFFD, so a name with it can't be compared as bytes. */
const notComparable = /[\ufffd\p{Surrogate}]/u;

/** Checks that bytes are JSON, as strictly as `JSON.parse`, while decoding only the wanted fields. */
export class FieldScanner {
  private readonly table: Uint8Array;
  private readonly layout: ResultLayout;
  private readonly texts: TextColumn[];
  private readonly resultBytes: number;
  private readonly placesAt: number;
  private readonly passing: ScannedGroup;

  constructor(
    wanted: readonly WantedField[],
    private readonly onGroup?: (group: ScannedGroup) => void,
  ) {
    const comparable = wanted.filter(({ path }) => !path.some((name) => notComparable.test(name)));
    this.placesAt = RESULTS + GROUP_RECORDS * comparable.length * Result.Bytes;
    const { table, slots } = layOutPlaces(comparable, this.placesAt);
    const codeSlotOf = new Map(wanted.map(({ slot, codeSlot = -1 }) => [slot, codeSlot]));
    const codeSlots = slots.map((slot) => codeSlotOf.get(slot) as number);
    const offsets = new Int32Array(Math.max(-1, ...slots, ...codeSlots) + 1).fill(-1);
    for (const [index, slot] of slots.entries()) offsets[slot] = (index * Result.Bytes) / 4;
    this.table = table;
    this.layout = { slots, codeSlots, offsets };
    this.texts = slots.map(() => new TextColumn());
    this.resultBytes = slots.length * Result.Bytes;
    this.passing = new ScannedGroup(this.layout, false);
  }

  /** The fields of one or more records from `from` on, as many as suits it. */
  scan(batch: ScannedBatch, from: number): (Fields | null)[] {
    const group = this.scanInto(this.passing, batch, from);
    const all = new Array<Fields | null>(group.count);
    for (let at = 0; at < group.count; at++) all[at] = group.fieldsAt(at);
    return all;
  }

  /** For `scanInto`. */
  newGroup(): ScannedGroup {
    return new ScannedGroup(this.layout, true);
  }

  /** As `scan`, but makes no value. */
  scanInto(group: ScannedGroup, batch: ScannedBatch, from: number): ScannedGroup {
    const { resultBytes, texts, placesAt, table } = this;
    const module = scannerModule();
    const { count, shift } = loadGroup(module, batch, from, batch.count, placesAt + table.length);
    module.bytes.set(table, placesAt);
    module.bytes.fill(0, RESULTS, RESULTS + count * resultBytes);
    module.exports.scan(placesAt, RANGES, count, RESULTS, resultBytes, MAX_DEPTH);
    const dictionary = makeRoomForTexts(module);
    for (let index = 0; index < texts.length; index++)
      (texts[index] as TextColumn).lookUp(module, RESULTS + index * Result.Bytes, resultBytes, count);
    group.batch = batch;
    group.from = from;
    group.fill(module, dictionary, count, shift);
    this.onGroup?.(group);
    return group;
  }
}
