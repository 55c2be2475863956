import { filtersLeft, type JoinPlan, type Json } from "@casement/topology";
import type { KeyReader } from "../../expressions/reader.ts";
import type {
  Answers,
  Operator,
  OperatorContext,
  OperatorState,
  Receiver,
} from "../../operator-interface/operator.ts";
import type { TableOperator } from "../../operator-interface/table.ts";
import { type Change, copyOfRow, type Row, recordOfChange } from "../../records/change.ts";
import { keyText } from "../../records/keys.ts";
import type { StreamRecord } from "../../records/record.ts";
import { IndexedRows } from "./indexed-rows.ts";
import { Lookups } from "./lookups.ts";
import { NO_KEY } from "./tally.ts";

/**
 * Joins each left event to every row of a table that has its key. Changes come only once a step's events have
 * travelled, so an event meets the table as it was before the step.
 */
export class RowsJoin implements Operator, OperatorState {
  readonly state = this;
  readonly answers: Answers;
  readonly tables: TableOperator = { changes: () => (change) => this.update(change) };
  private readonly rows: IndexedRows;
  private readonly lookups: Lookups;
  private readonly leftKeyOf: KeyReader;
  private readonly rightKeyOf: KeyReader;

  constructor(
    private readonly node: JoinPlan,
    private readonly context: OperatorContext,
  ) {
    this.rows = IndexedRows.derived(context, "right", node.rightKey !== null);
    this.leftKeyOf = context.compile.key(node.leftKey);
    this.rightKeyOf = context.compile.key(node.rightKey);
    this.lookups = new Lookups(node, context, {
      size: () => this.rows.size,
      keys: () => this.rows.keys,
      whyNone: () => ({ why: "key-not-seen", nearest: null }),
    });
    this.answers = this.lookups.answers;
  }

  input(): Receiver {
    return (record) => this.lookUp(record);
  }

  tick(nowMs: number): void {
    this.lookups.tick(nowMs);
  }

  save(): Json {
    return this.lookups.save();
  }

  load(saved: Json): void {
    this.lookups.load(saved);
  }

  metrics(): { stateBytes: number } {
    return { stateBytes: this.rows.bytes };
  }

  private update(change: Change): void {
    const { key, after } = change;
    const row = after && copyOfRow(after, keyText(this.rightKeyOf(after)));
    this.lookups.right.seen++;
    if (row?.key != null) this.lookups.noMatch.saw("right", row.key);
    this.rows.replace(key, this.rows.get(key), row);
    if (after !== null && row?.key === null && !filtersLeft(this.node))
      this.context.drop(recordOfChange(change), "no-key", NO_KEY);
  }

  private lookUp(record: StreamRecord): void {
    const { lookups } = this;
    const key = this.leftKeyOf(record);
    lookups.left.seen++;
    if (key === null) lookups.joinOne(record, null, undefined);
    else if (this.node.rightKey === null)
      lookups.joinOne(record, key, this.rows.get(String(key)) ?? undefined);
    else this.context.step.run(lookups.joinAll(record, key, this.rowsUnder(String(key))));
  }

  private *rowsUnder(key: string): Generator<Row> {
    for (const [, row] of this.rows.under(key)) yield row;
  }
}
