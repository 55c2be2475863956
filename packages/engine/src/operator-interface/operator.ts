import type {
  AggregateChange,
  Counter,
  Expression,
  Finding,
  Json,
  JsonObject,
  NodeType,
  PlanNodeOf,
} from "@casement/topology";
import type { KeyMove } from "../api/decisions.ts";
import type { Inspections, Lateness } from "../api/inspection.ts";
import type { DropReason, NodeMetrics } from "../api/output.ts";
import type { ScannedGroup } from "../decoding/scanned-group.ts";
import type { FieldScanner } from "../decoding/scanner.ts";
import type { ExpressionCompiler } from "../expressions/compiler.ts";
import type { StreamRecord } from "../records/record.ts";
import type { ScannedReceiver, ScannedRecord } from "../records/scanned-record.ts";
import type { Journal, RowCodec } from "../state/journal.ts";
import type { KeyedStore, ValueCodec } from "../state/keyed-store.ts";
import type { RecordBuffer } from "../state/record-buffer.ts";
import type { RefCountedKeys } from "../state/ref-counted-keys.ts";
import type { StreamClock } from "../state/stream-clock.ts";
import type { Timers } from "../state/timers.ts";
import type { SourceReader } from "./source.ts";
import type { Step } from "./step.ts";
import type { PresentRows, TableOperator, TableOutput } from "./table.ts";
import type { Witness } from "./witness.ts";

export type Receiver = (record: StreamRecord) => void;

/** The `input` of an operator whose every input carries a table. */
export function takesNoEvents(): never {
  throw new Error("This node takes a table, and no events.");
}

/** What the engine lends to one node. Ask for outputs, expressions and state while the operator is being made. */
export interface OperatorContext {
  readonly compile: ExpressionCompiler;
  /** A loop that may be long runs through it, so that the engine can yield there. */
  readonly step: Step;
  /**
   * Memory that the node may spend on what only inspection needs. 0 when inspection is off. It shrinks when memory is
   * short, so a node that keeps much looks at it again in `tick`.
   */
  readonly inspectionBytes: number;
  /** For so many keys, what a step has done may be noted in plain memory. The rest belongs in a store. */
  readonly stepCapacity: number;
  /** Whether its state will ever be saved. */
  readonly checkpoints: boolean;
  /** Null unless a rerun is tracing the node. It is set after the operator has been made. */
  readonly witness: Witness | null;
  output(port?: string): Output;
  /** For a node that gives a table, in place of `output`. */
  tableOutput(port?: string): TableOutput;
  /** The present rows of the table at an input. Call it once records flow. */
  rowsAt(port?: string): PresentRows;
  /** The time to which a record moves a clock: its own, or the wall clock's if its device runs fast. */
  clockTimeOf(timestamp: number): number;
  /**
   * Counts the record by reason, and sends it to the port `dropped`. It may later be sent again, into `input` (by default
   * "in", if the node has that). Give null if it has had an effect all the same, or was no input.
   */
  drop(record: StreamRecord, reason: DropReason, details?: Record<string, Json>, input?: string | null): void;
  /** A count for `surprises` that checkpoints save. An edit of this node, or of one in front, resets it. */
  counter(name: string): Counter;
  /** Ordered keyed state, which checkpoints save by themselves. `name` finds it again, and is the node's alone. */
  store<Value>(name: string, codec: ValueCodec<Value>): KeyedStore<Value>;
  /** A store for what follows from the tables at its inputs alone. After an edit it is emptied, and they come again. */
  derivedStore<Value>(name: string, codec: ValueCodec<Value>): KeyedStore<Value>;
  /** Checkpointed too. The operator fires them as its clock moves. */
  timers(name: string): Timers;
  /** The typed fast path for records that are kept by key and time. */
  recordBuffer(name: string, keys: RefCountedKeys): RecordBuffer;
  /** For state in a layout of the operator's own, which always lies in memory. */
  journal(name: string, codec: RowCodec): Journal;
  /** For a node that gives out bytes: finds the fields read downstream. Call it once records flow. */
  scanner(): FieldScanner;
}

export interface Output {
  send: Receiver;
  /** Gives a tombstone only to the edges that lead to a table. */
  sendDelete: Receiver;
  /** While it is false, `sendScanned` takes nothing. */
  readonly takesScanned: boolean;
  sendScanned(record: ScannedRecord): boolean;
}

/** For catching what an operator sends. */
export function outputTo(send: Receiver): Output {
  return { send, sendDelete() {}, takesScanned: false, sendScanned: () => false };
}

/** One node's behaviour. A node without state needs only `input`. */
export interface Operator {
  /** For an input that carries events. */
  input(port: string): Receiver;
  /** Stands in for its one `input` where it can, while nobody watches the edge. */
  scannedInput?: ScannedReceiver;
  /** For a node that takes or gives a table. */
  tables?: TableOperator;
  /** For a node on the way to a table: takes a tombstone that is meant for the table alone. */
  passDelete?: Receiver;
  /** For a node that records enter by. */
  source?: SourceReader;
  state?: OperatorState;
  time?: StreamTime;
  answers?: Answers;
  /** How much grace its records needed, which is shown with its drops. */
  lateness?: { answer(): Lateness };
  /** It gives out the values that it gets, so the fields read after it are worth decoding before it. */
  passesValues?: boolean;
  /** Is shown records that may soon reach it, to get their state into the cache. It may overwrite their keys' codes. */
  prefetch?(codes: Int32Array, records: ScannedGroup, keySlot: number): void;
  /** The key whose codes `prefetch` takes, if that is not the one which the node requires. */
  readonly prefetchKey?: Expression;
  /** What it has guessed or met that the user should hear of. Called for every `metrics`, so keep it quick. */
  surprises?(inputEnded: boolean): Finding[];
  /** Called after every `advance`, for upkeep that changes no result. */
  tick?(nowMs: number): void;
  /** The input has ended, and the nodes upstream have given out all that they held. */
  finish?(): void;
  dispose?(): void;
}

/** The small part of a node's state, which is written whole with every checkpoint. */
export interface OperatorState {
  /** An object with named fields. `load` reads them with `savedNumber` and its like. */
  save(): Json;
  /** Called before the node's stores and journals are restored. */
  expect?(edit: Edit): void;
  /** Called after the node's stores and journals have been restored. */
  load(saved: Json, edit: Edit): void;
  metrics(): Pick<
    NodeMetrics,
    "stateBytes" | "openWindows" | "closedWindows" | "openAttempts" | "firing" | "waiting"
  > &
    Partial<Pick<NodeMetrics, "clock">>;
}

/** How the node was set up when its state was saved. */
export interface Edit {
  /** The parts of its fingerprint at the time, by option name. */
  before: JsonObject;
  /** Set if its aggregates have changed in more than their names. */
  aggregates?: AggregateChange;
  /** The state was made with sinks off, so none of what the node gave has come out. */
  wasRebuilt?: boolean;
}

/** The clock of a node that holds records back. */
export interface StreamTime {
  /** -Infinity before the first record. */
  readonly clock: number;
  /** If each key has its own, that of the key in focus. */
  readonly streamClock: StreamClock;
  /** The clock value at which something next comes out, at the earliest. Infinity when nothing is held. */
  readonly nextCloseAt: number;
  readonly closeAfterIdleMs: number | null;
  /** Moves the clock forward without a record. */
  moveTo(time: number): void;
  /** Set if each key has its own clock, and then takes the place of `moveTo` while the input is caught up. */
  readonly idleKeys?: IdleKeys;
  /** In place of `load`, for a node that starts afresh: takes over the clock that `clockIn` found. */
  inherit(clock: Json, edit: Edit): void;
  /** Before any record moves after a restore: gives out the results that an edit calls for. */
  emitPending?(): void;
  /** After that: gives out what a shorter grace has made due. */
  applyGrace(): void;
  /** The input has ended: gives out all that is held. */
  closeAll(): void;
}

export interface IdleKeys {
  /** Where the clocks of the keys that have been quiet for long enough belong by now. None passes `limit`. */
  due(nowMs: number, limit: number): KeyMove[];
  move(moves: readonly KeyMove[]): void;
  /** After those moves: gives the wall-clock time at which to ask again. */
  rearm(moves: readonly KeyMove[], nowMs: number): number;
}

/** The queries that are a node's own. The runtime answers the others for every node. */
export type Answers = {
  [Type in Exclude<keyof Inspections, "clock" | "drops" | "records" | "silence" | "table" | "rowHistory">]?: (
    query: Inspections[Type]["query"],
  ) => Inspections[Type]["answer"];
};

export type OperatorFactory<Type extends NodeType> = (
  node: PlanNodeOf<Type>,
  context: OperatorContext,
) => Operator;
