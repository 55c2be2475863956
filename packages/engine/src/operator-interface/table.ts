import type { Change, KeyNote, Row } from "../records/change.ts";
import type { CompactKey } from "../records/keys.ts";
import type { KeyRange } from "../state/keyed-store.ts";

export type ChangeReceiver = (change: Change) => void;

/**
 * The part of an operator that takes or gives a table. Events travel first. Then the nodes settle, upstream first,
 * so that each has had all of the step's changes when its turn comes.
 */
export interface TableOperator {
  /** For an input that carries a table. It gets at most one change for a key in a step. Keep large work for `settle`. */
  changes?(port: string): ChangeReceiver;
  /** The table in front has given this row up under `forgetAfter`. It is no delete, but a copy need not be kept. */
  forget?(row: Row, port: string): void;
  /** Sends the step's changes, or a bounded part of them. True if it must be called again. It is called every step. */
  settle?(): boolean;
  /** For a node that gives a table, and for a sink. It changes nothing, and is complete between steps. */
  rows?(port: string): PresentRows;
  /**
   * For a node by which a table leaves the graph: after an edit, tells the outside how the table now differs. Any
   * other node has its derived stores emptied, and gets the present rows again as inserts.
   */
  catchUp?(): Iterator<unknown>;
  /** Puts into its stores what it has held back from them. */
  beforeCheckpoint?(): void;
}

export interface TableOutput {
  /** At most once for a key in a step, and not before `settle`. Each row has that key. Equal rows send nothing. */
  send(key: CompactKey, before: Row | null, after: Row | null): void;
  /** As `send`, for rows that are known to differ. Their values are then not looked at. */
  sendChanged(key: CompactKey, before: Row | null, after: Row | null, note?: KeyNote): void;
  /** See `TableOperator.forget`. */
  forget(row: Row): void;
}

export interface PresentRows {
  /** Null if only a scan can tell. */
  readonly size: number | null;
  /** Whether `scan` keeps to the range, and goes by key. Otherwise it gives all rows, in an order of its own. */
  readonly isOrdered: boolean;
  /** Null stands for something that was looked at and gave no row, so that the caller can pause or give up. */
  scan(range?: KeyRange): Iterable<Row | null>;
  /** Offered by a table whose rows change often and are never forgotten, so that a copy of it may lag behind. */
  get?(key: CompactKey): Row | null;
}
