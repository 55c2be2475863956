import type { FieldInfo, StreamKind, Topology } from "@casement/topology";
import type { TextRange } from "../model/range.ts";

/** The output of a node on the canvas, which a query can read like a table. */
export interface CanvasRelation {
  /** What the query calls it. */
  name: string;
  node: string;
  /** Without it, `out`. */
  port?: string;
  kind: StreamKind;
  /** A number is a NUMERIC, a list of one type an array, and an object or a mix is JSON. */
  fields: readonly FieldInfo[];
  /**
   * Of events: the field that holds their timestamp, as date text or epoch milliseconds. It becomes a TIMESTAMP.
   * If they have no such field, the name is that of one more column, which is their timestamp.
   * Windows by it close if `graceMs` says how far out of order the events may be.
   */
  time?: { field: string; graceMs: number | null };
}

export interface SqlOptions {
  /** Of a new topology. */
  name?: string;
  /** The new nodes are added to this topology. Its own nodes keep their ids and places. */
  onto?: { topology: Topology; relations: readonly CanvasRelation[] };
}

export interface SqlProblem extends TextRange {
  severity: "error" | "warning" | "hint";
  message: string;
  remedy: string;
  /** Both count from 1. */
  line: number;
  column: number;
  /** The node that validation found it in. */
  node?: string;
}

/** A name that a query can read. */
export interface KnownRelation {
  name: string;
  kind: "table" | "view" | "node";
  /** Each type is as Postgres names it. */
  columns: { name: string; type: string }[];
}

export interface SqlDrawing {
  /** Null if the SQL is refused. It is there if only validation has errors, such as a missing option. */
  topology: Topology | null;
  /** Errors first, and then in the order of the text. */
  problems: SqlProblem[];
  /** For each new node, by its id: the clauses that it came from. A subquery's lie within the clause around it. */
  origins: Map<string, TextRange[]>;
  /** Those of all statements that have no error themselves. */
  relations: KnownRelation[];
}
