import type { PresentRows, TableOutput } from "../../../operator-interface/table.ts";
import type { Row } from "../../../records/change.ts";
import type { KeyedStore } from "../../../state/keyed-store.ts";
import type { TableSide } from "./table-side.ts";

/** What both ways of matching two tables work with. */
export interface Tables {
  left: TableSide;
  right: TableSide;
  /** The keys of the left rows that have no partner. */
  alone: KeyedStore<true>;
  out: TableOutput;
  /** Whether both are there, have one join key, and pass `where`. */
  arePartners(left: Row | null, right: Row | null): boolean;
  resultOf(key: string, left: Row | null, right: Row | null): Row;
}

export interface Matching {
  readonly pairs: number;
  readonly bytes: number;
  /** Sends each changed result once, and yields after each row that it looks at. */
  settle(): Generator<void>;
  /** As `settle`, for a step that has changed one row. False, with nothing done, unless that has at most one result. */
  settleSole?(): boolean;
  rows(): PresentRows;
}
