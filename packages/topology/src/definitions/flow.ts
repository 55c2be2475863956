import type { Aggregate } from "../aggregates/option.ts";
import type { Ast, Expression } from "../expressions/syntax/ast.ts";
import type { LateRule } from "./late-rule.ts";

/** How records move through a node. The analyses of the graph go by this, and never by a node's type. */
export interface Flow {
  /** The inputs whose records it brings together by a key. */
  keyedInputs: KeyedInput[];
  resultKey: ResultKey;
  /** Null if event time plays no part in what it does. */
  clock: Clock | null;
  /** Set if it passes records on one by one, in a way that its settings alone decide. */
  passThrough: PassThrough | null;
  /** Null for a node that has no such option. */
  aggregates: readonly Aggregate[] | null;
  /** The expressions by which it puts records in order, where text among numbers is a surprise. */
  ranksBy?: readonly Expression[];
  /** Set if, where it gives a table, it makes up the rows' keys from several parts, as a top does from group and place. */
  makesRowKeys?: boolean;
  /** Set if its table has a row before any input. */
  hasRowAtStart?: boolean;
  /** Whether a result may depend on records of any key. It is a function, as finding out can take long. */
  needsAllRecords?(): boolean;
}

export interface KeyedInput {
  port: string;
  /** The option that holds `key`. */
  field: string;
  /** Null takes the records' own key. */
  key: Expression | null;
  /** Set for named groups, which are fields of the results. */
  inResult?: boolean;
  /** Ends the sentence "The records have no key, and …". */
  withoutKey: string;
  /** Set if the input fills a table, which gives the results neither their keys nor their times. */
  table: { loadFirst: boolean } | null;
  /** A tombstone deletes one of the node's own rows, so the nodes in front must let it through, as for `table`. */
  deletesRows?: true;
}

export type ResultKey =
  /** That of the record that came in. */
  | { from: "record" }
  /** The one by which the keyed inputs are brought together. */
  | { from: "group" }
  | { from: "expression"; expression: Expression }
  /** Any at all, as from a script. */
  | { from: "code" };

export function keyOrRecords(expression: Expression | null): ResultKey {
  return expression === null ? { from: "record" } : { from: "expression", expression };
}

export interface Clock {
  /** Set if it holds results back until the clock has passed, so that a record can come too late for them. */
  late: LateRule | null;
  /** How far a result's timestamp can be behind the clock when it comes out. */
  delayMs: number;
  /** Whether it gives a result again whenever that changes. */
  emitsUpdates: boolean;
  /** Each key has a clock of its own, so no key's records make another's late, and results are in no order of time. */
  perKey?: boolean;
}

export type PassThrough =
  /** A record leaves by a port, unchanged, if all of that port's conditions are met. */
  | { kind: "select"; conditions(port: string): Condition[] }
  /** Every record leaves, with these fields set and dropped. */
  | {
      kind: "edit";
      sets: string[];
      drops: string[];
      replacesValue: boolean;
      /** The fields of a result that an expression gives. */
      assigned(): Map<string, Ast>;
    };

export interface Condition {
  test: Expression;
  /** Whether the test must be true, or must not be. */
  holds: boolean;
}
