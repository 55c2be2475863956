import type { Json } from "@casement/topology";
import type { RowsAnswer } from "../../api/inspection.ts";
import type { OperatorContext, OperatorState } from "../../operator-interface/operator.ts";
import { Arena } from "../../records/arena.ts";
import type { StreamRecord } from "../../records/record.ts";
import { Deque } from "../../state/deque.ts";
import type { Journal } from "../../state/journal.ts";
import { recordCodec } from "../../state/record-codec.ts";
import { RowTable } from "../../state/row-table.ts";
import { savedNumber } from "../../state/saved.ts";

/** However many rows were asked for, a table of very large ones keeps no more than this. */
const MAX_BYTES = 64 * 2 ** 20;
const NUMBER = 0;
const BYTES = 1;

/** The latest rows of a `table` sink. */
export class TableRows implements OperatorState {
  private total = 0;
  private bytes = 0;
  private readonly table = new RowTable([0, 0]);
  private readonly records: (StreamRecord | undefined)[] = [];
  private readonly order = new Deque<number>();
  private readonly arena = new Arena();
  private readonly journal: Journal;

  constructor(
    private readonly keep: number,
    context: OperatorContext,
  ) {
    this.journal = context.journal("rows", {
      write: (row, writer) => {
        writer.number(this.table.get(row, NUMBER));
        recordCodec.write(this.records[row] as StreamRecord, writer);
      },
      read: (reader) => this.place(reader.number(), recordCodec.read(reader)),
    });
  }

  add(record: StreamRecord): void {
    this.total++;
    if (this.keep === 0) return;
    const row = this.place(this.total, record.detached(this.arena));
    this.order.push(row);
    this.journal.touch(row);
    this.trim();
  }

  answer({ offset = 0, limit = Infinity }: { offset?: number; limit?: number }): RowsAnswer {
    const { total, order } = this;
    const length = Math.max(0, Math.min(limit, order.size - offset));
    const rows = Array.from({ length }, (_, at) => order.at(order.first + offset + at) as number);
    return {
      total,
      kept: order.size,
      rows: rows.map((row) => (this.records[row] as StreamRecord).toPlain()),
      trimmed: order.size < total,
    };
  }

  save(): Json {
    return { total: this.total };
  }

  load(saved: Json): void {
    this.total = savedNumber(saved, "total");
    const rows = [...this.records.keys()].sort(
      (a, b) => this.table.get(a, NUMBER) - this.table.get(b, NUMBER),
    );
    for (const row of rows) this.order.push(row);
    this.trim();
  }

  metrics(): { stateBytes: number } {
    return { stateBytes: this.bytes };
  }

  private place(number: number, record: StreamRecord): number {
    const row = this.table.allocate();
    const bytes = record.sizeBytes;
    this.table.set(row, NUMBER, number);
    this.table.set(row, BYTES, bytes);
    this.records[row] = record;
    this.bytes += bytes;
    return row;
  }

  private trim(): void {
    while (this.order.size > this.keep || (this.bytes > MAX_BYTES && this.order.size > 1)) {
      const row = this.order.shift();
      this.bytes -= this.table.get(row, BYTES);
      this.records[row] = undefined;
      this.journal.remove(row);
      this.table.free(row);
    }
  }
}
