import type { Aggregate, AggregateChange, Json, JsonObject } from "@casement/topology";
import type { CompactKey } from "../../records/keys.ts";
import type { KeyedStore } from "../../state/keyed-store.ts";
import { savedNumber, savedNumbers } from "../../state/saved.ts";
import { Entries, type Position, type Reducer } from "./reducer.ts";
import { reducers } from "./reducers.ts";

/**
 * A group's state of each aggregate, by slot. The caller keeps it in its own store, and puts it again after a change.
 * An aggregate that an edit adds gets a new slot, past the end of every older group. So those give null for it, and
 * never a figure for only a part of their records.
 */
export type GroupStates = Json[];

interface Column {
  slot: number;
  reducer: Reducer;
  entries: Entries;
}

/** Works out a node's aggregates for groups whose state lies in keyed stores. Each change costs O(log n) at most. */
export class GroupAggregates {
  private columns: Column[];
  /** A slot that an edit has retired has none. */
  private bySlot: (Reducer | undefined)[];
  private slotCount: number;
  /** The slots of removed aggregates, whose entries are still to be deleted. */
  private retired: number[] = [];
  private sweptTo: string | undefined;

  /** `store` has `jsonCodec`, and is for this alone. `removes` says whether `remove` will be called. */
  constructor(
    private readonly aggregates: readonly Aggregate[],
    private readonly store: KeyedStore<Json>,
    private readonly removes: boolean,
  ) {
    this.columns = this.columnsAt(aggregates.map((_, index) => index));
    this.slotCount = aggregates.length;
    this.bySlot = this.columns.map(({ reducer }) => reducer);
  }

  get needsPositions(): boolean {
    return this.columns.some(({ reducer }) => !reducer.isUnordered);
  }

  /** Of the aggregate at this index. */
  slotOf(index: number): number {
    return (this.columns[index] as Column).slot;
  }

  /** Gives an older group blank states for the aggregates that edits have added. They see only what comes from now on. */
  extend(states: GroupStates): void {
    if (states.length < this.slotCount) states.push(...this.blank().slice(states.length));
  }

  blank(): GroupStates {
    // A list that has only ever held numbers holds them in place, where any other points to an object for each fraction.
    const states: GroupStates = [];
    for (const reducer of this.bySlot) states.push(reducer === undefined ? null : reducer.blank());
    return states.slice();
  }

  /** `inputs` has what `compileInput` gives for each aggregate. */
  add(group: CompactKey, states: GroupStates, inputs: readonly Json[], position: Position): void {
    for (let index = 0; index < inputs.length; index++) {
      const { slot, reducer } = this.columns[index] as Column;
      const input = inputs[index] as Json;
      if (input !== null && slot < states.length)
        states[slot] = reducer.add(states[slot] as Json, input, position, group);
    }
  }

  /** Takes back what `add` was given. */
  remove(group: CompactKey, states: GroupStates, inputs: readonly Json[], position: Position): void {
    for (let index = 0; index < inputs.length; index++) {
      const { slot, reducer } = this.columns[index] as Column;
      const input = inputs[index] as Json;
      if (input !== null && slot < states.length && reducer.remove)
        states[slot] = reducer.remove(states[slot] as Json, input, position, group);
    }
  }

  /** Of the aggregate at this index. */
  result(group: CompactKey, states: GroupStates, index: number): Json {
    const { slot, reducer } = this.columns[index] as Column;
    return slot < states.length ? reducer.result(states[slot] as Json, group) : null;
  }

  /** Deletes the entries of a group that is given up while it has members. For `Step.run`. */
  *release(group: CompactKey): Generator<void> {
    if (this.store.size === 0) return;
    for (const { entries } of this.columns)
      for (const [key] of entries.scan(group)) yield entries.delete(group, key);
  }

  /** Deletes an entry of a removed aggregate. False if there is none left. */
  sweep(): boolean {
    const slot = this.retired[0];
    if (slot === undefined) return false;
    const { prefix } = new Entries(this.store, slot);
    const [entry] = this.store.scan({ prefix, from: this.sweptTo });
    this.sweptTo = entry?.[0];
    if (entry === undefined) this.retired.shift();
    else this.store.delete(entry[0]);
    return true;
  }

  save(): JsonObject {
    return {
      slots: this.columns.map(({ slot }) => slot),
      slotCount: this.slotCount,
      retired: [...this.retired],
    };
  }

  /** `change` is the `aggregates` of the `Edit`. */
  load(saved: Json, change: AggregateChange | undefined): void {
    const before = savedNumbers(saved, "slots");
    this.slotCount = savedNumber(saved, "slotCount");
    const slots =
      change?.origins.map((origin) => (origin === null ? this.slotCount++ : (before[origin] as number))) ??
      before;
    this.columns = this.columnsAt(slots);
    this.bySlot = Array.from(
      { length: this.slotCount },
      (_, slot) => this.columns[slots.indexOf(slot)]?.reducer,
    );
    this.retired = [...savedNumbers(saved, "retired"), ...before.filter((slot) => !slots.includes(slot))];
  }

  private columnsAt(slots: number[]): Column[] {
    const { aggregates: all, removes } = this;
    return all.map((aggregate, index) => {
      const slot = slots[index] as number;
      const entries = new Entries(this.store, slot);
      return { slot, entries, reducer: reducers[aggregate.fn]({ aggregate, all, entries, removes }) };
    });
  }
}
