import type { Combination, Numeric, TileSpec } from "@casement/topology";
import type { PlainRecord } from "./output.ts";

/** A tile of a board. It is worked out beside the sink's rows, so only what is shown travels. */
export interface TileQuery {
  type: "tile";
  node: string;
  spec: TileSpec;
}

export interface TilePoint {
  time: number;
  value: Numeric;
}

export interface TileEntry {
  label: string | null;
  value: Numeric;
}

export interface TileLine {
  label: string | null;
  /** Oldest first. */
  points: TilePoint[];
}

/** `of` counts the entries, lines or rows that there are, shown or not. */
export type TileContent =
  /** `trend` has the same figure for the windows up to the newest. */
  | { show: "figure"; value: Numeric; trend: TilePoint[] }
  /** With `stretchMs`, a point is of all rows from its time until that much later. */
  | { show: "line"; lines: TileLine[]; of: number; hasEarlierPoints: boolean; stretchMs: number | null }
  /** In the order of their values. */
  | { show: "bars" | "ranking"; entries: TileEntry[]; of: number }
  /** `of` is null where updates were trimmed, so that nobody can count what they came to. */
  | { show: "table"; rows: PlainRecord[]; of: number | null; isSorted: boolean }
  | { show: "nothing" }
  /** There is no true answer, and the sentence says how to get one. */
  | { show: "problem"; message: string };

/** Which rows a tile was made of. */
export interface TileBasis {
  isTable: boolean;
  /** The rows that the sink has had, or that its table has, and how many of them were read. */
  total: number;
  read: number;
  /** Set if only the newest window counts. */
  window: { start: number; end: number } | null;
  /** The event time of the newest row that was read. */
  newestTime: number | null;
  /** Rows that may bear on the numbers were trimmed. */
  isCut: boolean;
}

export interface TileAnswer {
  content: TileContent;
  basis: TileBasis;
  /** The field whose numbers it shows. */
  field: string | null;
  /** Null if each number is that of one row. */
  combined: Combination | null;
  /** Rows that were left out, as they hold no number or no time. */
  skipped: number;
}
