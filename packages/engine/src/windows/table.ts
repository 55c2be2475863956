import type { WindowPlan } from "@casement/topology";
import type { OperatorContext } from "../operators/operator.ts";
import type { Journal } from "../state/journal.ts";
import { compareText } from "../state/key-table.ts";
import { RowLists } from "../state/row-lists.ts";
import { WindowKeys } from "./keys.ts";
import { COUNT, END, KEY, LATEST, START, WindowRows } from "./rows.ts";

/** What a row costs besides its cells: a timer, its place in a list, and the journal's notes. */
const ROW_OVERHEAD_BYTES = 40;

/** The durable state of a window node: for each key, rows in order of their start. */
export class WindowTable {
  readonly keys = new WindowKeys();
  readonly rows: WindowRows;
  readonly lists: RowLists;
  /** How many records the row has that was last added to. */
  lastCount = 0;
  private readonly journal: Journal;

  /** `layout` says what a row stands for. State of another layout is not taken up. */
  constructor(node: WindowPlan, context: OperatorContext, layout: "windows" | "panes") {
    const { keys } = this;
    const rows = new WindowRows(node.aggregates, context.compile);
    this.rows = rows;
    this.lists = new RowLists(rows, START);
    this.journal = context.journal(layout, {
      write(row, writer) {
        writer.json(keys.nameOf(rows.getId(row, KEY)));
        rows.write(row, writer);
      },
      read: (reader) => {
        const key = keys.intern(reader.text());
        const row = rows.read(key, reader);
        keys.hold(key);
        keys.count(key, rows.get(row, COUNT), rows.get(row, LATEST));
        this.lists.append(key, row);
        return row;
      },
    });
  }

  get bytes(): number {
    return this.keys.bytes + this.rows.bytes + this.rows.size * ROW_OVERHEAD_BYTES;
  }

  /** `index` is its place among the key's rows. */
  insert(key: number, index: number, start: number, end: number): number {
    const row = this.rows.create(key, start, end);
    this.lists.insert(key, index, row);
    this.keys.hold(key);
    this.journal.touch(row);
    return row;
  }

  /** The row at a place among the key's rows, if it has this start; else -1. */
  startingAt(key: number, index: number, start: number): number {
    const row = index < 0 ? -1 : this.lists.at(key, index);
    return row >= 0 && this.rows.get(row, START) === start ? row : -1;
  }

  addRecord(row: number): void {
    this.rows.addRecord(row);
    this.lastCount = this.rows.get(row, COUNT);
    this.journal.touch(row);
  }

  remove(row: number): void {
    const key = this.rows.getId(row, KEY);
    this.lists.remove(key, row);
    this.journal.remove(row);
    this.rows.free(row);
    this.keys.letGo(key);
  }

  /** Every stored row, by ascending end. */
  allRows(): number[] {
    const all: number[] = [];
    for (const key of this.keys.all()) for (const row of this.lists.all(key)) all.push(row);
    return all.sort((a, b) => this.rows.get(a, END) - this.rows.get(b, END));
  }

  /** Windows with one end come out by timestamp. The key settles ties, so that a restart changes no order. */
  sortForClosing(together: number[]): void {
    if (together.length < 2) return;
    const { rows, keys } = this;
    together.sort(
      (a, b) =>
        rows.get(a, LATEST) - rows.get(b, LATEST) ||
        compareText(keys.nameOf(rows.getId(a, KEY)), keys.nameOf(rows.getId(b, KEY))),
    );
  }
}
