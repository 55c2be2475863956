import { type Counter, outdatedCounter, type PlanNodeOf } from "@casement/topology";
import type { ScannedGroup } from "../../decoding/scanned-group.ts";
import type { KeyReader, Reader } from "../../expressions/reader.ts";
import type {
  Operator,
  OperatorContext,
  OperatorState,
  Receiver,
} from "../../operator-interface/operator.ts";
import type { TableOperator, TableOutput } from "../../operator-interface/table.ts";
import { copyOfRow, isSameRow, type Row, rowOfRecord } from "../../records/change.ts";
import { keyText } from "../../records/keys.ts";
import type { StreamRecord } from "../../records/record.ts";
import { FEWEST_PREFETCHED_KEYS } from "../../state/int-map.ts";
import { type KeyedStore, numberCodec } from "../../state/keyed-store.ts";
import { recordCodec } from "../../state/record-codec.ts";
import { Expiry, keysOf } from "../common/expiry.ts";
import { PendingChanges } from "../common/pending-changes.ts";
import { storedRows } from "../common/stored-rows.ts";

/** The last record of each key. */
export class Latest implements Operator {
  /** Each has the timestamp of the record that set or renewed it. */
  private readonly rows: KeyedStore<Row>;
  /** With `by: "time"`, the timestamp of each deleted key's delete. */
  private readonly deletes: KeyedStore<number>;
  private readonly expiry: Expiry;
  private readonly out: TableOutput;
  private readonly pending: PendingChanges;
  private readonly keyOf: KeyReader;
  private readonly isDelete: Reader<boolean> | null;
  private readonly outdated: Counter;
  /** Keeps the compiler from leaving out what `prefetch` reads. */
  sumOfReads = 0;

  constructor(
    private readonly node: PlanNodeOf<"latest">,
    private readonly context: OperatorContext,
  ) {
    this.rows = context.store("rows", recordCodec);
    this.deletes = context.store("deletes", numberCodec);
    this.expiry = new Expiry(context, node.expireAfterMs, {
      keys: () => keysOf(this.rows, this.deletes),
      touchedAt: (key) => this.rows.get(key)?.timestamp ?? this.deletes.get(key),
      expire: (key) => this.expire(key),
    });
    this.out = context.tableOutput();
    this.pending = new PendingChanges(context, this.out);
    this.keyOf = context.compile.key(node.key);
    this.isDelete = node.deleteWhen && context.compile.condition(node.deleteWhen);
    this.outdated = context.counter(outdatedCounter);
  }

  readonly tables: TableOperator = {
    settle: () => this.expiry.work() || this.pending.settle(),
    rows: () => storedRows(this.rows),
  };

  readonly state: OperatorState = {
    save: () => this.expiry.save(),
    load: (saved) => this.expiry.load(saved),
    metrics: () => ({
      clock: this.expiry.shownClock,
      stateBytes: this.rows.bytes + this.deletes.bytes + this.expiry.bytes,
    }),
  };

  prefetch(codes: Int32Array, records: ScannedGroup): void {
    if (this.rows.size >= FEWEST_PREFETCHED_KEYS) this.sumOfReads = this.rows.guess(codes, records.count, []);
  }

  input(): Receiver {
    return (record) => {
      const key = keyText(this.keyOf(record));
      if (key === null) this.context.drop(record, "no-key");
      else this.receive(key, record);
    };
  }

  private receive(key: string, record: StreamRecord): void {
    const { rows, deletes, expiry } = this;
    const { timestamp } = record;
    expiry.moveTo(timestamp);
    const stored = rows.get(key);
    const lastTime = stored?.timestamp ?? (deletes.size > 0 ? deletes.get(key) : undefined);
    const byTime = this.node.by === "time";
    if (byTime && lastTime !== undefined && timestamp < lastTime) {
      this.outdated.count++;
      return;
    }

    const before = stored === undefined ? null : copyOfRow(stored, key);
    if (record.isTombstone || this.isDelete?.(record)) {
      rows.delete(key);
      if (byTime) deletes.put(key, timestamp);
      else deletes.delete(key);
      if (byTime) expiry.touch(key, timestamp, lastTime);
      this.pending.note(key, before, null);
      return;
    }
    const after = rowOfRecord(record, key);
    // An equal row may be spelt otherwise. The nodes behind have the first spelling, and will take that one back.
    const isRenewed = isSameRow(before, after);
    rows.put(key, copyOfRow(isRenewed ? (before as Row) : after, key, timestamp));
    if (stored === undefined && lastTime !== undefined) deletes.delete(key);
    expiry.touch(key, timestamp, lastTime);
    if (!isRenewed) this.pending.note(key, before, after);
  }

  private expire(key: string): void {
    const row = this.rows.get(key);
    this.deletes.delete(key);
    if (row === undefined) return;
    this.rows.delete(key);
    // All may expire at once, so only a key that has already changed in this step waits its turn.
    if (this.pending.has(key)) this.pending.note(key, row, null);
    else this.out.send(key, row, null);
  }
}
