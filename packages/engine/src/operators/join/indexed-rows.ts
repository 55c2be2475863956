import type { OperatorContext } from "../../operator-interface/operator.ts";
import { copyOfRow, type Row } from "../../records/change.ts";
import { compositeKey, keyParts } from "../../state/composite-key.ts";
import { type KeyedStore, type KeyRange, keyOnlyCodec } from "../../state/keyed-store.ts";
import { recordCodec } from "../../state/record-codec.ts";
import { type HeldKeys, keysOfIndex, keysOfStore } from "./explain.ts";

/**
 * A join's copy of a table, by row key and by join key. Each row that it takes and gives has its *join* key as its
 * key, or null. So a row is taken back by the key that it was entered under, and no expression is worked out twice.
 */
export class IndexedRows {
  constructor(
    private readonly rows: KeyedStore<Row>,
    /** Null where the two keys are the same. */
    private readonly index: KeyedStore<true> | null,
  ) {}

  /** The index is opened either way, as an edit of the key must find its old rows to clear them. */
  static derived(context: OperatorContext, name: string, hasJoinKey: boolean): IndexedRows {
    const index = context.derivedStore(`${name} index`, keyOnlyCodec);
    return new IndexedRows(context.derivedStore(`${name} rows`, recordCodec), hasJoinKey ? index : null);
  }

  get size(): number {
    return this.rows.size;
  }

  get bytes(): number {
    return this.rows.bytes + (this.index?.bytes ?? 0);
  }

  get isByOwnKey(): boolean {
    return this.index === null;
  }

  get keys(): HeldKeys {
    return this.index === null ? keysOfStore(this.rows) : keysOfIndex(this.index);
  }

  get(rowKey: string): Row | null {
    const row = this.rows.get(rowKey);
    return row === undefined ? null : copyOfRow(row);
  }

  /** `before` is what `get` gives. */
  replace(rowKey: string, before: Row | null, after: Row | null): void {
    if (after === null) this.rows.delete(rowKey);
    else this.rows.put(rowKey, copyOfRow(after));
    const [from, to] = [before?.key ?? null, after?.key ?? null];
    if (this.index === null || from === to) return;
    if (from !== null) this.index.delete(compositeKey(from, rowKey));
    if (to !== null) this.index.put(compositeKey(to, rowKey), true);
  }

  /** The rows that have a join key, in the order of their own keys. */
  *under(joinKey: string | null): Generator<[rowKey: string, row: Row]> {
    if (joinKey === null) return;
    if (this.index === null) {
      const row = this.get(joinKey);
      if (row !== null) yield [joinKey, row];
      return;
    }
    const prefix = compositeKey(joinKey);
    for (const [entry] of this.index.scan({ prefix })) {
      const rowKey = keyParts(entry.slice(prefix.length))[0] as string;
      yield [rowKey, this.get(rowKey) as Row];
    }
  }

  *scan(range?: KeyRange): Generator<[rowKey: string, row: Row]> {
    for (const [rowKey, row] of this.rows.scan(range)) yield [rowKey, copyOfRow(row)];
  }
}
