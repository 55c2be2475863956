import {
  type Aggregate,
  type AggregateChange,
  type Json,
  plainAggregate,
  type WindowPlan,
} from "@casement/topology";
import type { Accumulator, Extras, Slider } from "../../../aggregates/accumulator.ts";
import { aggregateDefinitions } from "../../../aggregates/index.ts";
import { compileInput } from "../../../aggregates/inputs.ts";
import type { ScannedMembers } from "../../../aggregates/scanned-members.ts";
import type { ExpressionCompiler } from "../../../expressions/compiler.ts";
import type { Reader } from "../../../expressions/reader.ts";
import type { StreamRecord } from "../../../records/record.ts";
import type { ScannedRecord } from "../../../records/scanned-record.ts";
import type { StateReader, StateWriter } from "../../../state/encoding.ts";
import { NONE } from "../../../state/row-lists.ts";
import { RowTable } from "../../../state/row-table.ts";
import { RowMarks } from "./row-marks.ts";

export const KEY = 0;
export const START = 1;
export const END = 2;
export const COUNT = 3;
/** The highest timestamp among the row's records. In a window of `fill`: minus the end of the last that had any. */
export const LATEST = 4;
const BLANK = [0, 0, 0, 0, -Infinity];

/** Version 2 ends with the row's marks. */
export const ROW_VERSION = 2;

/** Where the state of one aggregate lies. */
interface Slot {
  table: RowTable;
  column: number;
  width: number;
  accumulator: Accumulator;
}

/** By the accumulator that each stands in for. */
export type Sliders = Map<Accumulator, Slider>;

export const hasState = ({ of, where }: Aggregate) => of !== null || where !== null;

/** The contents of windows, or of parts of windows: a row of numbers each. */
export class WindowRows extends RowTable {
  /** Some aggregate's state grows with the records. */
  readonly grows: boolean;
  readonly marks = new RowMarks();
  /** By aggregate: how many edits have added others since. It has missed records of any row that is older. */
  ages: number[];
  private readonly accumulators: Accumulator[] = [];
  /** Those whose state has a fixed size. */
  private readonly fixed: Accumulator[];
  /** By row of a window that was put together with sliders: what those gave. */
  private readonly slid = new Map<number, Map<Accumulator, Json>>();
  private readonly readers: Reader<Json>[] = [];
  /** By aggregate. A plain count needs none. */
  private readonly slots: (Slot | null)[];
  /** Where `read` puts the aggregates of a stored row, in their stored order. */
  private storedSlots: Slot[];
  private readonly extras: Extras[];
  /** What the aggregates take from the current record, worked out once for all of its windows. */
  private readonly inputs: Json[];
  private timestamp = Number.NaN;
  /** With one named group, the key doesn't tell 7 from "7". This column is 1 if any record had it as text. */
  private readonly textColumn: number;
  /** Whether the current record's group is text. */
  groupIsText = false;

  constructor({ aggregates, groupFields }: WindowPlan, compile: ExpressionCompiler) {
    const needsType = groupFields?.length === 1;
    super([
      ...BLANK,
      ...aggregates.flatMap((each) => (hasState(each) ? aggregateDefinitions[each.fn].blank : [])),
      ...(needsType ? [0] : []),
    ]);
    this.textColumn = needsType ? this.width - 1 : NONE;
    let column = BLANK.length;
    this.slots = aggregates.map((aggregate) => {
      if (!hasState(aggregate)) return null;
      const definition = aggregateDefinitions[aggregate.fn];
      const accumulator = definition.create(this, column, aggregate, aggregates);
      const slot = { table: this, column, width: definition.blank.length, accumulator };
      column += slot.width;
      this.accumulators.push(accumulator);
      this.readers.push(compileInput(aggregate, compile));
      return slot;
    });
    this.storedSlots = this.slots.filter((slot) => slot !== null);
    this.ages = aggregates.map(() => 0);
    this.extras = this.accumulators.flatMap(({ extras }) => extras ?? []);
    this.inputs = this.readers.map(() => null);
    this.grows = this.accumulators.some(({ slider }) => slider !== undefined);
    this.fixed = this.accumulators.filter(({ slider }) => slider === undefined);
  }

  override get bytes(): number {
    return this.extras.reduce((sum, { bytes }) => sum + bytes, super.bytes);
  }

  create(key: number, start: number, end: number): number {
    const row = this.allocate();
    this.set(row, KEY, key);
    this.set(row, START, start);
    this.set(row, END, end);
    return row;
  }

  override free(row: number): void {
    for (const extras of this.extras) extras.release(row);
    this.marks.clear(row);
    if (this.slid.size > 0) this.slid.delete(row);
    super.free(row);
  }

  /** Evaluates what the aggregates read of a record, and so makes it the one that `addRecord` adds. */
  readInputs(record: StreamRecord): void {
    const { readers, inputs } = this;
    for (let index = 0; index < readers.length; index++)
      inputs[index] = (readers[index] as Reader<Json>)(record);
    this.timestamp = record.timestamp;
  }

  /** As `readInputs`. False if the record must be read as any other. */
  readScanned(record: ScannedRecord, members: ScannedMembers): boolean {
    this.timestamp = record.timestamp;
    if (this.textColumn !== NONE) this.groupIsText = record.isText(members.keySlot(record));
    return members.read(record, this.inputs);
  }

  addRecord(row: number): void {
    const { accumulators, inputs, timestamp } = this;
    this.countRecord(row);
    for (let index = 0; index < accumulators.length; index++) {
      const value = inputs[index] as Json;
      if (value !== null) (accumulators[index] as Accumulator).add(row, value, timestamp);
    }
  }

  /** Adds the record to a row of aggregates of a fixed size, if there is one, and to the sliders of the others. */
  addToFold(row: number, sliders: Sliders | undefined, paneStart: number): void {
    if (row !== NONE) this.countRecord(row);
    for (const [index, accumulator] of this.accumulators.entries()) {
      const value = this.inputs[index] as Json;
      if (value === null) continue;
      if (accumulator.slider !== undefined) sliders?.get(accumulator)?.add(value, paneStart);
      else if (row !== NONE) accumulator.add(row, value, this.timestamp);
    }
  }

  createSliders(): Sliders {
    return new Map(
      this.accumulators.flatMap((each) => (each.slider ? [[each, each.slider()] as const] : [])),
    );
  }

  /** Gives a row the results of the aggregates that `mergeFixed` leaves out. */
  setSlidResults(row: number, sliders: Sliders, read: (slider: Slider) => Json): void {
    const results = new Map<Accumulator, Json>();
    for (const [accumulator, slider] of sliders) results.set(accumulator, read(slider));
    this.slid.set(row, results);
  }

  /** Gives a row the contents of another, which is freed. */
  replace(row: number, from: number): void {
    const blank = this.allocate();
    for (let column = COUNT; column < this.width; column++) this.set(row, column, this.get(blank, column));
    for (const extras of this.extras) extras.release(row);
    this.merge(row, from);
    this.free(blank);
    this.free(from);
  }

  mergeFixed(into: number, from: number): void {
    this.merge(into, from, this.fixed);
  }

  merge(into: number, from: number, accumulators = this.accumulators): void {
    this.add(into, COUNT, this.get(from, COUNT));
    this.raise(into, LATEST, this.get(from, LATEST));
    this.marks.merge(into, from);
    if (this.hasTextGroup(from)) this.set(into, this.textColumn, 1);
    for (let index = 0; index < accumulators.length; index++)
      (accumulators[index] as Accumulator).merge(into, from);
  }

  /** That of the row's result. An empty window has its start. */
  timestampOf(row: number): number {
    return Math.max(this.get(row, LATEST), this.get(row, START));
  }

  /** Makes a row one of `fill`, which comes after the window `closed`. */
  markFilled(row: number, closed: number): void {
    this.set(row, LATEST, -this.filledFrom(closed));
    if (this.hasTextGroup(closed)) this.set(row, this.textColumn, 1);
  }

  /** The end of the key's last window with records, up to this one. */
  filledFrom(row: number): number {
    return this.get(row, COUNT) > 0 ? this.get(row, END) : -this.get(row, LATEST);
  }

  hasTextGroup(row: number): boolean {
    return this.textColumn !== NONE && this.get(row, this.textColumn) === 1;
  }

  /** The value of each aggregate. One that was added after the row's first record has none. */
  results(row: number): Json[] {
    const slid = this.slid.size > 0 ? this.slid.get(row) : undefined;
    const results = this.slots.map((slot) =>
      slot === null ? this.get(row, COUNT) : (slid?.get(slot.accumulator) ?? slot.accumulator.result(row)),
    );
    const age = this.marks.ageOf(row);
    return age === 0
      ? results
      : results.map((result, index) => (age > (this.ages[index] as number) ? null : result));
  }

  /** Writes all but the key. */
  write(row: number, writer: StateWriter): void {
    for (let column = START; column < this.width; column++) writer.number(this.get(row, column));
    for (const extras of this.extras) extras.write(row, writer);
    this.marks.write(row, writer);
  }

  /** The rows that will be read have other aggregates. What those that are gone held is read and thrown away. */
  expect({ saved, origins }: AggregateChange): void {
    this.storedSlots = saved.flatMap(({ as, fn, reads }, index) => {
      const slot = this.slots[origins.indexOf(index)];
      if (!reads || slot) return slot ?? [];
      const { blank, create } = aggregateDefinitions[fn];
      const table = new RowTable(blank);
      const accumulator = create(table, 0, plainAggregate(as, fn, null), []);
      return { table, column: 0, width: blank.length, accumulator };
    });
  }

  read(key: number, reader: StateReader): number {
    const row = this.create(key, 0, 0);
    for (let column = START; column < BLANK.length; column++) this.set(row, column, reader.number());
    for (const { table, column, width } of this.storedSlots) {
      for (let at = column; at < column + width; at++)
        table.set(table === this ? row : 0, at, reader.number());
    }
    if (this.textColumn !== NONE) this.set(row, this.textColumn, reader.number());
    for (const { table, accumulator } of this.storedSlots) {
      accumulator.extras?.read(table === this ? row : 0, reader);
      if (table !== this) accumulator.extras?.release(0);
    }
    if (reader.version >= 2) this.marks.read(row, reader);
    return row;
  }

  private countRecord(row: number): void {
    this.add(row, COUNT, 1);
    this.raise(row, LATEST, this.timestamp);
    if (this.groupIsText) this.set(row, this.textColumn, 1);
  }
}
