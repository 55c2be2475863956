import type { WindowPlan } from "@casement/topology";
import type { OperatorContext } from "../../../operator-interface/operator.ts";
import { Column } from "../../../state/column.ts";
import type { Journal } from "../../../state/journal.ts";
import { NONE, RowLists } from "../../../state/row-lists.ts";
import { sortByTime } from "../../../state/sort.ts";
import { Instants } from "./instants.ts";
import { WindowKeys } from "./keys.ts";
import { COUNT, END, KEY, ROW_VERSION, START, WindowRows } from "./rows.ts";

/** What a row costs besides its cells: a timer, its place in a list, and the journal's notes. */
const ROW_OVERHEAD_BYTES = 40;

/** What a row stands for. */
export type Layout = "windows" | "panes";

/** The durable state of a window node: for each key, rows in order of their start. */
export class WindowTable {
  readonly keys = new WindowKeys();
  readonly rows: WindowRows;
  readonly lists: RowLists;
  /** Only a sliding window has any. */
  readonly instants: Instants | null;
  /** How many records the row has that was last added to. */
  lastCount = 0;
  /** How many rows have been taken in. */
  adopted = 0;
  private readonly journals: Record<Layout, Journal>;
  private journal: Journal;
  /** By key. Nearly every record goes to this row, and a column of its own stays in the processor's cache. */
  private readonly lastRows = new Column(NONE);

  constructor(node: WindowPlan, context: OperatorContext, layout: Layout) {
    const { keys } = this;
    const rows = new WindowRows(node, context.compile);
    this.rows = rows;
    this.lists = new RowLists(rows, START);
    const open = (name: Layout) =>
      context.journal(name, {
        version: ROW_VERSION,
        write(row, writer) {
          keys.write(rows.getId(row, KEY), writer);
          rows.write(row, writer);
        },
        read: (reader) => {
          this.useLayout(name);
          const key = keys.read(reader);
          const row = rows.read(key, reader);
          keys.ref(key);
          this.lists.append(key, row);
          return row;
        },
      });
    this.journals = { windows: open("windows"), panes: open("panes") };
    this.journal = this.journals[layout];
    this.instants = node.kind === "sliding" ? new Instants(keys, rows, context) : null;
  }

  /** A restore sets it to that of the stored rows, if there are any. */
  get layout(): Layout {
    return this.journal === this.journals.panes ? "panes" : "windows";
  }

  /** Call it only while there is no row of the other layout. */
  useLayout(layout: Layout): void {
    this.journal = this.journals[layout];
  }

  /** Has the next checkpoint write every row. */
  touchAll(): void {
    this.journal.touchAll();
    this.instants?.touchAll();
  }

  /** The row has been changed by other means than `addRecord`. */
  touch(row: number): void {
    this.journal.touch(row);
  }

  get bytes(): number {
    return this.keys.bytes + this.rows.bytes + this.rows.size * ROW_OVERHEAD_BYTES;
  }

  insert(key: number, start: number, end: number): number {
    return this.adopt(this.rows.create(key, start, end));
  }

  /** Takes in a row that `rows.create` has made. */
  adopt(row: number): number {
    const key = this.rows.getId(row, KEY);
    this.lists.insert(key, this.lists.countUpTo(key, this.rows.get(row, START)), row);
    this.noteLastRow(key);
    this.keys.ref(key);
    this.adopted++;
    this.journal.touch(row);
    return row;
  }

  /** The key's row that starts last. NONE if it has none. */
  lastRow(key: number): number {
    return this.lastRows.get(key) | 0;
  }

  /** The key's last row that starts at or before a time, or NONE. */
  lastStartingBy(key: number, time: number): number {
    const last = this.lastRow(key);
    if (last === NONE || this.rows.get(last, START) <= time) return last;
    const count = this.lists.countUpTo(key, time);
    return count === 0 ? NONE : this.lists.at(key, count - 1);
  }

  /** The key's row with this start, or NONE. */
  find(key: number, start: number): number {
    const row = this.lastStartingBy(key, start);
    return row !== NONE && this.rows.get(row, START) === start ? row : NONE;
  }

  addRecord(row: number): void {
    this.rows.addRecord(row);
    this.lastCount = this.rows.get(row, COUNT);
    this.journal.touch(row);
  }

  remove(row: number): void {
    const key = this.rows.getId(row, KEY);
    this.lists.remove(key, row);
    this.noteLastRow(key);
    this.journal.remove(row);
    this.rows.free(row);
    this.keys.unref(key);
  }

  /** Call it once a checkpoint's rows have been read. */
  resume(): void {
    this.lists.sort();
    this.instants?.lists.sort();
    for (const key of this.keys.all()) this.noteLastRow(key);
  }

  /** Every stored row, by ascending end. */
  allRows(): number[] {
    const all: number[] = [];
    for (const key of this.keys.all()) for (const row of this.lists.all(key)) all.push(row);
    return all.sort((a, b) => this.rows.get(a, END) - this.rows.get(b, END));
  }

  /** Windows with one end come out by timestamp. The key settles ties, so that a restart changes no order. */
  sortForClosing(together: number[], before?: (rows: readonly number[], index: number) => void): void {
    if (together.length < 2) return;
    const { rows, keys } = this;
    const timeOf = (row: number) => rows.timestampOf(row);
    sortByTime(
      together,
      timeOf,
      (a, b) =>
        timeOf(a) - timeOf(b) ||
        keys.compare(rows.getId(a, KEY), rows.getId(b, KEY)) ||
        rows.get(a, START) - rows.get(b, START),
      before,
    );
  }

  private noteLastRow(key: number): void {
    const size = this.lists.size(key);
    this.lastRows.set(key, size === 0 ? NONE : this.lists.at(key, size - 1));
  }
}
