import type { Expression, Json, JsonObject, Plan, PlanNode } from "@casement/topology";
import type { SilenceAnswer } from "../api/inspection.ts";
import type { DropReason } from "../api/output.ts";
import type { EngineOptions } from "./engine-options.ts";
import type { Lineage, LineageContext } from "./lineage.ts";
import type { Operator, OperatorContext } from "./operator.ts";

/** All that the runtime knows of a type of node. Every member is required, so that none can be forgotten. */
export interface OperatorDefinition<Node = PlanNode> {
  create(node: Node, context: OperatorContext, engine: { options: EngineOptions; plan: Plan }): Operator;
  /** Records enter by a source, whose operator has a `SourceReader`, and leave by a sink. */
  role: "source" | "processor" | "sink";
  /** It keeps more for inspection than its latest records, and so gets a large share of the budget. */
  keepsHistory: boolean;
  /** What it gives out has the key and the value that it came in with. */
  keepsRecords: boolean;
  /** The expressions that a record can't pass without. The inspector looks in them for misspelt fields. */
  requiredExpressions(node: Node): RequiredExpression[];
  /** Why it has given out nothing, though it got records and didn't drop them all. Null for a general answer. */
  explainSilence(node: Node, facts: SilenceFacts): SilenceCause | null;
  /** Which of its inputs each output comes from, for tracing. */
  lineage(node: Node, context: LineageContext): Lineage;
  /** Null if nothing is particular to it when dead letters are sent again. */
  letters: LetterRules<Node> | null;
  /** Null if its operators never have a `state`. */
  savedState: SavedStateReader | null;
}

export interface LetterRules<Node> {
  /** Why it can't take back what it dropped for this reason. It is asked only of letters that it doesn't take. */
  obstacle?(node: Node, reason: DropReason): string | null;
  /** Whether an old record replaces a newer one there. `isReached` tells the nodes that the record comes through. */
  keepsLast?(node: Node, isReached: (id: string) => boolean): boolean;
  /** An old record that it takes never makes it give out something older than it gave before. */
  keepsOrder?: true;
}

export interface RequiredExpression {
  gives: "time" | "key" | "condition";
  /** Null where the record's own key or time is used. */
  expression: Expression | null;
  /** The input that it is for, on a node that has several. */
  port?: string;
}

export interface SilenceFacts {
  /** The node's label, in quotes. */
  name: string;
  received: number;
  operator: Operator;
}

export type SilenceCause = Omit<NonNullable<SilenceAnswer["cause"]>, "node">;

/** Reads a node's part of a snapshot without an operator, as the node may be gone. `settings` are its saved fingerprint's. */
export interface SavedStateReader {
  /** What a reset would lose, for the review of a deploy. */
  contents(counts: SavedCounts): { count: number; one: string; many: string }[];
  /** The clock that outlives a reset, for `StreamTime.inherit`. Null if there is none. */
  clockIn(state: Json, settings: JsonObject): Json;
  /** For a node that decides by itself whether an edit rebuilds its state. `hasRows` is false if it has stored nothing. */
  isRebuilt?(hasRows: boolean): boolean;
  /** Gives the state of checkpoint format 1 today's shape. Null for a type of node that came later. */
  fromFormat1: ((state: Json, settings: JsonObject) => Json) | null;
}

export interface SavedCounts {
  /** Of a store or journal, by its name. */
  rows(name: string): number;
  /** What the operator saved itself. */
  state: Json;
  /** From the node's metrics. Format 1 has neither. */
  openWindows?: number;
  waiting?: number;
}
