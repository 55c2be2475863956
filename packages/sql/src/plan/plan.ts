import type { JsonObject, StreamKind } from "@casement/topology";
import type { Column, Expr } from "./expr.ts";

/** What CREATE TABLE says. */
export interface DeclaredTable {
  name: string;
  location: number;
  columns: DeclaredColumn[];
  primaryKey: DeclaredColumn[];
  time?: DeclaredColumn;
  /** How far out of order its events may be. Null if it makes no promise. */
  graceMs: number | null;
  /** The options of WITH, other than `grace`, by their names in lower case and without punctuation. */
  options: Map<string, { written: string; value: JsonObject[string]; location: number }>;
}

export interface DeclaredColumn extends Column {
  /** Its name in a record. */
  field: string;
}

interface Step {
  location: number;
}

export interface Scan extends Step {
  op: "scan";
  table: DeclaredTable;
}

/** The output of a node that is on the canvas already. */
export interface Tap extends Step {
  op: "tap";
  name: string;
  node: string;
  port?: string;
  kind: StreamKind;
  columns: DeclaredColumn[];
  /** With `isStamp`, no field holds the column, which is the records' own timestamp. */
  time?: { column: Column; graceMs: number | null; isHeld: boolean; isStamp: boolean };
}

export interface Filter extends Step {
  op: "filter";
  input: Plan;
  conditions: Expr[];
}

/** Each use of a table or view is one of these with columns of its own, so both sides of a self-join can be told apart. */
export interface Project extends Step {
  op: "project";
  input: Plan;
  values: Map<Column, Expr>;
  /** Of the view or subquery that it reads. */
  name?: string;
  /** The filter in front of it has conditions of the query that reads it. */
  hasOuterFilter?: boolean;
}

export interface Join extends Step {
  op: "join";
  kind: "inner" | "left" | "outer" | "semi" | "anti";
  left: Plan;
  right: Plan;
  conditions: Expr[];
  /** FOR SYSTEM_TIME AS OF a time of the left side, or with null as of now. */
  asOf?: { time: Expr | null; location: number };
  /** Of a left join: whether the row has a partner. */
  matched?: Column;
  /** The right side is a scalar subquery, so a row must not have two partners. */
  isScalar?: boolean;
}

export interface Call {
  column: Column;
  fn:
    | "count"
    | "countDistinct"
    | "approxDistinct"
    | "sum"
    | "avg"
    | "min"
    | "max"
    | "stddev"
    | "first"
    | "last";
  of?: Expr;
  where?: Expr;
  location: number;
}

export interface Aggregate extends Step {
  op: "aggregate";
  input: Plan;
  groups: Map<Column, Expr>;
  calls: Call[];
}

export type WindowShape =
  | { kind: "hopping"; sizeMs: number; slideMs: number; offsetMs: number }
  /** Without `partition`, the sessions are those of the groups that read them. */
  | { kind: "session"; gapMs: number; partition?: Expr[] };

/** Gives each row once for each window that it is in. */
export interface Windows extends Step {
  op: "windows";
  input: Plan;
  shape: WindowShape;
  time: Expr;
  start: Column;
  end: Column;
}

export interface SortKey {
  by: Expr;
  isDescending: boolean;
  areNullsFirst: boolean;
}

/** Numbers the rows of each partition. It can be drawn once a filter behind it has given it a limit. */
export interface Rank extends Step {
  op: "rank";
  input: Plan;
  partition: Expr[];
  order: SortKey[];
  hasTies: boolean;
  column: Column;
  limit?: number;
}

export interface Frame {
  rows?: number;
  sizeMs?: number;
  hasCurrent: boolean;
  /** Later rows of the same time are in it. */
  hasPeers: boolean;
}

export interface Running extends Step {
  op: "running";
  input: Plan;
  partition: Expr[];
  time: Expr;
  frame: Frame;
  calls: Call[];
}

export interface Flatten extends Step {
  op: "flatten";
  input: Plan;
  of: Expr;
  item: Column;
  /** From 1. */
  place: Column;
  keepsEmpty: boolean;
}

/** All inputs have the same columns. */
export interface Union extends Step {
  op: "union";
  inputs: Plan[];
}

/** A plan that several others read is one object, and is drawn once. */
export type Plan =
  Scan | Tap | Filter | Project | Join | Aggregate | Windows | Rank | Running | Flatten | Union;

export interface Field {
  name: string;
  value: Expr;
  /** `*` leaves it out. */
  isHidden?: boolean;
}

/** What a query gives. */
export interface Relation {
  plan: Plan;
  fields: Field[];
  /** It ends in LIMIT 1. */
  hasOneRow?: boolean;
}

export interface Output extends Relation {
  name: string;
  locations: number[];
  /** Without it, a table sink. */
  into?: DeclaredTable;
}

export function filtered(input: Plan, conditions: Expr[]): Plan {
  const [first] = conditions;
  return first ? { op: "filter", input, conditions, location: first.location } : input;
}
