import type { OperatorContext, OperatorState } from "../../operator-interface/operator.ts";
import type { ChangeReceiver, PresentRows, TableOperator } from "../../operator-interface/table.ts";
import { Change, copyOfRow, isSameRow, type Row } from "../../records/change.ts";
import { JsonWriter } from "../../records/json-writer.ts";
import type { CompactKey } from "../../records/keys.ts";
import { KeyTable } from "../../state/key-table.ts";
import { jsonCodec, type KeyedStore } from "../../state/keyed-store.ts";
import { recordCodec } from "../../state/record-codec.ts";

/** The copy catches up once it lags by this many keys, which bounds the work of a checkpoint, or else just the memory. */
const MOST_STALE_KEYS = { checkpointed: 100_000, otherwise: 500_000 };
/** NaN for a key that is up to date. */
const CHANGED_AT = 0;

/** How many tables of stale keys there have been, which gives each a name for `KeyNote`. */
let staleTables = 0;

/**
 * A table as the outside has been told it, by a sink or a `changes` node. After an edit in front of the node, only
 * this copy knows which rows a topic still holds that must now be deleted, and which need not be sent again.
 */
export class ToldTable implements TableOperator {
  private readonly told: KeyedStore<Row>;
  /** The keys that `catchUp` has met. It is empty between steps. */
  private readonly met: KeyedStore<unknown>;
  /**
   * Keys whose copy is out of date. Writing it with every event would cost a busy aggregate as much again, so where
   * the table in front can give a row, the copy is written once for many changes. Keys that keep changing stay here.
   */
  private stale = new KeyTable([Number.NaN]);
  private staleCount = 0;
  /** How many more rows the table has than the copy. */
  private unwritten = 0;
  private readonly writer = new JsonWriter();
  private staleId = ++staleTables;
  private lags: boolean | undefined;

  constructor(
    private readonly context: OperatorContext,
    private readonly tell: ChangeReceiver,
    /** The copy is itself what the outside sees, so it keeps the rows that the table in front forgets. */
    private readonly isShown = false,
  ) {
    this.told = context.store("told", recordCodec);
    this.met = context.store("met", jsonCodec);
  }

  readonly state: OperatorState = {
    save: () => ({}),
    load() {},
    metrics: () => ({ stateBytes: this.told.bytes }),
  };

  protected get isEmpty(): boolean {
    return this.staleCount === 0 && this.told.size === 0;
  }

  changes(): ChangeReceiver {
    return (change) => {
      this.lags ??= this.context.rowsAt().get !== undefined;
      if (this.lags) this.markStale(change);
      else this.copy(change.compactKey, change.after, change.timestamp);
      this.tell(change);
    };
  }

  private fileStale({ compactKey, note }: Change): number {
    if (note?.filedIn === this.staleId) return note.filedAt;
    const index = this.stale.intern(compactKey);
    if (note !== null) [note.filedIn, note.filedAt] = [this.staleId, index];
    return index;
  }

  private markStale(change: Change): void {
    const { stale } = this;
    const index = this.fileStale(change);
    if (!this.isStale(index)) this.staleCount++;
    this.unwritten += Number(change.after !== null) - Number(change.before !== null);
    stale.columns.set(index, CHANGED_AT, change.timestamp);
  }

  private isStale(index: number): boolean {
    return !Number.isNaN(this.stale.columns.get(index, CHANGED_AT));
  }

  settle(): boolean {
    if (this.isFull) this.beforeCheckpoint();
    return false;
  }

  private get isFull(): boolean {
    return (
      this.stale.size >= (this.context.checkpoints ? MOST_STALE_KEYS.checkpointed : MOST_STALE_KEYS.otherwise)
    );
  }

  beforeCheckpoint(): void {
    const { stale } = this;
    if (stale.size === 0) return;
    const table = this.context.rowsAt();
    for (const index of stale.all()) {
      if (!this.isStale(index)) continue;
      const key = stale.compactNameOf(index);
      const row = table.get?.(key) ?? null;
      this.copy(key, row && this.asBytes(row), stale.columns.get(index, CHANGED_AT));
      stale.columns.set(index, CHANGED_AT, Number.NaN);
    }
    if (this.isFull || this.staleCount * 2 < stale.size) {
      this.stale = new KeyTable([Number.NaN]);
      this.staleId = ++staleTables;
    }
    this.staleCount = 0;
    this.unwritten = 0;
  }

  /** The checkpoint needs its bytes anyway, and those cost the collector nothing. */
  private asBytes(row: Row): Row {
    if (row.bytes !== null || !this.context.checkpoints) return row;
    this.writer.value(row.value);
    return this.writer.toRecord(row.compactKey, row.timestamp);
  }

  private copy(key: CompactKey, row: Row | null, timestamp: number): void {
    if (row === null) this.told.delete(key);
    else this.told.put(key, copyOfRow(row, row.compactKey, timestamp));
  }

  forget(row: Row): void {
    if (!this.isShown) this.told.delete(row.key as string);
  }

  rows(): PresentRows {
    const { told, stale } = this;
    const ahead = this.staleCount > 0 ? this.context.rowsAt() : null;
    const changedAt = (key: CompactKey) => {
      const index = stale.find(key);
      return index === undefined || !this.isStale(index)
        ? told.get(key)?.timestamp
        : stale.columns.get(index, CHANGED_AT);
    };
    return {
      size: ahead?.size ?? told.size + this.unwritten,
      isOrdered: true,
      *scan(range) {
        if (ahead === null) for (const [, row] of told.scan(range)) yield copyOfRow(row);
        else
          for (const row of ahead.scan(range))
            yield row && copyOfRow(row, row.compactKey, changedAt(row.key as string));
      },
    };
  }

  *catchUp(): Generator<void> {
    const { told, met } = this;
    const { timestamp } = this.context.step;
    const receive: ChangeReceiver = (change) => {
      this.copy(change.compactKey, change.after, timestamp);
      this.tell(change);
    };
    const mayHaveOthers = told.size > 0;
    for (const after of this.context.rowsAt().scan()) {
      yield;
      if (after === null) continue;
      const key = after.key as string;
      const stored = told.get(key);
      const before = stored === undefined ? null : copyOfRow(stored, key, timestamp);
      if (mayHaveOthers) met.put(key, true);
      if (!isSameRow(before, after)) receive(new Change(key, before, after, timestamp));
    }
    if (!mayHaveOthers) return;
    for (const [key, before] of told.scan()) {
      if (met.get(key) === undefined) receive(new Change(key, before, null, timestamp));
      else met.delete(key);
      yield;
    }
  }
}
