import type { PlanNodeOf } from "@casement/topology";
import type { KeyReader } from "../../expressions/reader.ts";
import type {
  Operator,
  OperatorContext,
  OperatorState,
  Receiver,
} from "../../operator-interface/operator.ts";
import type { TableOperator } from "../../operator-interface/table.ts";
import { copyOfRow, type Row } from "../../records/change.ts";
import { keyText } from "../../records/keys.ts";
import { type KeyedStore, numberCodec } from "../../state/keyed-store.ts";
import { recordCodec } from "../../state/record-codec.ts";
import { PendingChanges } from "../common/pending-changes.ts";
import { storedRows } from "../common/stored-rows.ts";

/** Every record as a row of its own. */
export class AllRows implements Operator {
  /** For the lineage: the key of the row that was added last. */
  lastKey = "";
  private readonly keyOf: KeyReader;
  private readonly rows: KeyedStore<Row>;
  /** By the JSON of a key, which may be null: how many records it has had. */
  private readonly counts: KeyedStore<number>;
  private readonly pending: PendingChanges;

  constructor(
    node: PlanNodeOf<"latest">,
    private readonly context: OperatorContext,
  ) {
    this.keyOf = context.compile.key(node.key);
    this.rows = context.store("rows", recordCodec);
    this.counts = context.store("counts", numberCodec);
    this.pending = new PendingChanges(context, context.tableOutput());
  }

  readonly tables: TableOperator = {
    settle: () => this.pending.settle(),
    rows: () => storedRows(this.rows),
  };

  readonly state: OperatorState = {
    save: () => ({}),
    load() {},
    metrics: () => ({ stateBytes: this.rows.bytes + this.counts.bytes }),
  };

  input(): Receiver {
    return (record) => {
      if (record.isTombstone)
        return this.context.drop(record, "failed", { message: "A null value can't be a row." });
      const group = JSON.stringify(keyText(this.keyOf(record)));
      const count = (this.counts.get(group) ?? 0) + 1;
      this.counts.put(group, count);
      this.lastKey = `[${group},${count}]`;
      const row = copyOfRow(record.detached(), this.lastKey);
      this.rows.put(this.lastKey, row);
      this.pending.note(this.lastKey, null, copyOfRow(row));
    };
  }
}
