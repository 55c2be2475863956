// Operators keep no provenance. In a rerun that is traced, a `Lineage` stands beside each, sees what goes in and out,
// and remembers the inputs of the few groups that the tracer asks for.

import type { JsonObject } from "@casement/topology";
import type { EndReason, SessionMerge, WindowTraceQuery } from "../api/trace.ts";
import type { ExpressionCompiler } from "../expressions/compiler.ts";
import type { Change, Row } from "../records/change.ts";
import type { StreamRecord } from "../records/record.ts";
import type { Operator, OperatorContext } from "./operator.ts";
import type { WindowFacts, Witness } from "./witness.ts";

/** A record or change that reached the node, with the way that it came. */
export interface KeptInput {
  readonly record: StreamRecord;
}

/** The inputs of one group whose timestamps lie in a range, both ends included. What a group is, is the node's choice. */
export interface Need {
  group: string;
  from: number;
  to: number;
}

export interface Part {
  input: KeptInput;
  /** See `TracedInput.note`. */
  note?: string;
}

export interface Makeup {
  /** `parts` is whole only if these were followed. If they weren't, the tracer runs again and follows them. */
  needs: Need[];
  parts: Part[];
  /** Some parts were not seen, so they came before the rerun began. */
  isShort: boolean;
  merges?: SessionMerge[];
}

export interface Output {
  port: string;
  /** For a deleted row, its value is null. */
  record: StreamRecord;
  /** Null for an event, and for a present row. */
  change: Change | null;
}

export interface Ending {
  reason: EndReason | "held";
  message: string;
  details?: JsonObject;
}

export interface Lineage {
  /**
   * Which inputs an output comes from. It is asked while the output is being sent, or for a present row between steps.
   * The function may be called much later, or never. Null: it comes from the input in hand alone.
   */
  makeupOf(output: Output): (() => Makeup) | null;
  /** Why nothing that has this input in it has gone on. */
  whyNot(record: StreamRecord, port: string): Ending;

  /** Before and after the operator gets an event. */
  arrive?(record: StreamRecord, port: string): void;
  arrived?(record: StreamRecord, isDropped: boolean): void;
  /** Before the operator gets a change. The rows that a table has when a rerun begins come as inserts. */
  change?(change: Change, port: string): void;
  /** Before `makeupOf`, for every output but drops. */
  gave?(output: Output): void;
  /** See `TableOutput.forget`. */
  forgot?(row: Row): void;
  witness?: Witness;

  /** For a node that gathers events. A record is a near miss if it was lost on its way to a group that is followed. */
  near?: {
    groupOf(record: StreamRecord): string | null;
    /** It may lie so far outside the range. */
    slackMs: number;
    /** Records may miss a result after it is out, and then are all dropped as late, or only some. */
    later?: "dropped" | "any";
  };
  /** What it would have given for an event, had it let that through. The search for near misses ends at a node without it. */
  pretend?(record: StreamRecord, port: string): StreamRecord[];
  /** An input that gave nothing may still do so later, which `Witness.paired` tells. */
  waitsForPartners?: boolean;
  /** The key of the row that a row comes from, for a node without state that changes keys. */
  keyBefore?(key: string): string;
  /** The input that this row came by, if the node has several. */
  portBefore?(key: string): string;
  windows?: WindowLineage;
}

export interface WindowLineage {
  needOf(query: WindowTraceQuery): Need;
  /** True only if the window has closed, or can never open. */
  isPast(query: WindowTraceQuery): boolean;
  /** Of the result that is being sent. Null for a retraction. */
  inHand(): WindowFacts | null;
  /** The key's open windows that hold a time, as they stand. */
  open(key: string, time: number): (WindowFacts & { aggregates: JsonObject; makeup: () => Makeup })[];
}

export interface LineageContext {
  /** The node is a copy, so its expressions count no surprises. */
  readonly compile: ExpressionCompiler;
  readonly operator: Operator;
  readonly operatorContext: OperatorContext;
  /** The rerun follows records on their way, and `keep` gives null for all others. */
  readonly isForward: boolean;
  /** The groups that are followed, if the operator has just been given state that this lineage has not seen grow. */
  readonly restoredGroups: readonly string[];
  /** No input that came before the rerun began has a higher timestamp. -Infinity if the node has no state from then. */
  readonly unseenUntil: number;
  readonly hasInput: boolean;
  /** How many more inputs may be held, over all nodes. */
  readonly room: Room;
  /** A quick test before the group is worked out. `earlierMs` widens the ranges backwards. */
  mayFollow(timestamp: number, earlierMs?: number): boolean;
  follows(group: string, timestamp: number, earlierMs?: number): boolean;
  rangeOf(group: string): Need | undefined;
  /** The input in hand. */
  keep(): KeptInput | null;
  /** The present row of the table at an input. */
  keepRow(port: string, key: string): KeptInput | null;
  /** It lasts as long as the node's state, over restarts. One that is named for an input is emptied for a rebuild. */
  memory<Value>(name: string): Map<string, Value>;
  /** The input in hand was passed over, though it was not dropped. */
  missed(ending: Ending): void;
}

export class Room {
  isSpent = false;

  constructor(private left: number) {}

  take(): boolean {
    if (this.left === 0) this.isSpent = true;
    else this.left--;
    return !this.isSpent;
  }

  free(): void {
    this.left++;
  }
}
