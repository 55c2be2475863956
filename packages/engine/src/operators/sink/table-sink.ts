import { digest, type Json, jsonEqual, type SinkPlan, sinkConnectorOf } from "@casement/topology";
import type { RowsAnswer } from "../../api/inspection.ts";
import type { SinkWriter } from "../../api/output.ts";
import type { Reader } from "../../expressions/reader.ts";
import { type Operator, type OperatorContext, takesNoEvents } from "../../operator-interface/operator.ts";
import type { ChangeReceiver, PresentRows } from "../../operator-interface/table.ts";
import { Change, recordOfChange } from "../../records/change.ts";
import { StreamRecord } from "../../records/record.ts";
import { savedText } from "../../state/saved.ts";
import { ToldTable } from "../common/told-table.ts";
import { rowAnswers } from "./tiles/answer.ts";
import type { RowsPage } from "./tiles/rows.ts";

export interface TableSinkSetup {
  write: SinkWriter | undefined;
  topicOf: Reader<Json> | null;
}

/** A sink whose input is a table. */
export function createTableSink(node: SinkPlan, context: OperatorContext, setup: TableSinkSetup): Operator {
  const connector = sinkConnectorOf(node.connector);
  // A digest, as a URL may hold a token, which has no place in a checkpoint.
  const destination = String(digest(connector.destination(node.connector)));
  /** Where the rows of the copy were sent. It differs from an edit of the sink until all have been sent again. */
  let toldTo = destination;
  /** Whether it was empty when this step began. Undefined until the step's first change. */
  let wasEmpty: boolean | undefined;
  const tell = tellerOf(node, setup, () => wasEmpty === true);

  class SinkTable extends ToldTable {
    override changes(): ChangeReceiver {
      const receive = super.changes();
      if (connector.writesChanges !== "before-and-after") return receive;
      return (change) => {
        wasEmpty ??= this.isEmpty;
        receive(change);
      };
    }

    override settle(): boolean {
      wasEmpty = undefined;
      return super.settle();
    }

    override *catchUp(): Generator<void> {
      wasEmpty = this.isEmpty;
      yield* super.catchUp();
      if (toldTo === destination) return;
      for (const row of this.rows().scan()) {
        if (row !== null) tell(new Change(row.key as string, null, row, context.step.timestamp));
        yield;
      }
      toldTo = destination;
    }
  }
  // Deletes go out even then, as the edit may have changed only the format.
  const tellOnce: ChangeReceiver = (change) => {
    if (toldTo === destination || change.after === null) tell(change);
  };
  const table = new SinkTable(context, tellOnce, !connector.delivers);

  return {
    input: takesNoEvents,
    tables: table,
    state: {
      ...table.state,
      save: () => ({ toldTo }),
      load(saved) {
        toldTo = savedText(saved, "toldTo");
      },
    },
    answers: rowAnswers((query) => pageOf(table.rows(), query), node.ignoreCase),
  };
}

function tellerOf(
  { connector }: SinkPlan,
  { write, topicOf }: TableSinkSetup,
  isFirstFill: () => boolean,
): ChangeReceiver {
  if (write === undefined) return () => {};
  const { writesChanges } = sinkConnectorOf(connector);
  if (writesChanges === "before-and-after") {
    return (change) =>
      write(recordOfChange(change), undefined, { before: change.before, isFirstFill: isFirstFill() });
  }
  if (writesChanges === "key-and-value") {
    return ({ key, after, timestamp }) =>
      write(new StreamRecord(key, timestamp, { key, value: after?.value ?? null }));
  }
  if (topicOf === null) return (change) => write(recordOfChange(change));

  // A tombstone has no fields to name a topic by, and a row that moves to another topic must leave the first.
  return (change: Change) => {
    const [from, to] = [change.before, change.after].map((row) => (row === null ? undefined : topicOf(row)));
    const leaves = from !== undefined && (to === undefined || !jsonEqual(from, to));
    if (leaves) write(new StreamRecord(change.key, change.timestamp, null), from);
    if (to !== undefined) write(recordOfChange(change), to);
  };
}

/** All of a table is kept, whatever the sink's `keep`. */
function pageOf(present: PresentRows, query: RowsPage): RowsAnswer {
  const { after, offset = 0, limit = Infinity, maxBytes = Infinity } = query;
  const rows = [];
  let [skipped, bytes] = [0, 0];
  for (const row of present.scan({ from: after === undefined ? undefined : `${after}\0` })) {
    if (rows.length >= limit || bytes >= maxBytes) break;
    if (row === null || skipped++ < offset) continue;
    rows.push(row.toPlain());
    bytes += row.sizeBytes;
  }
  const total = present.size ?? 0;
  return { total, kept: total, rows, trimmed: false, isTable: true };
}
