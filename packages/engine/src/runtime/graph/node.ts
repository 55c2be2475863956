import {
  type Counter,
  countedFindings,
  defaultInput,
  type Expression,
  type Json,
  type Plan,
  type PlanNode,
  type Surprise,
  surpriseAt,
} from "@casement/topology";
import type { DropReason, NodeMetrics } from "../../api/output.ts";
import { FieldScanner } from "../../decoding/scanner.ts";
import { ExpressionCompiler, type FieldSlots } from "../../expressions/compiler.ts";
import { Counters } from "../../expressions/counters.ts";
import { Watch } from "../../expressions/watch.ts";
import type { OperatorDefinition } from "../../operator-interface/definition.ts";
import type { EngineOptions } from "../../operator-interface/engine-options.ts";
import type { Operator, OperatorContext, Receiver } from "../../operator-interface/operator.ts";
import type { Step } from "../../operator-interface/step.ts";
import type { PresentRows, TableOutput } from "../../operator-interface/table.ts";
import type { Witness } from "../../operator-interface/witness.ts";
import { definitionOf } from "../../operators/registry.ts";
import type { StreamRecord } from "../../records/record.ts";
import { memoryBackend, type StateBackend, type StoreOptions } from "../../state/backend.ts";
import { type Checkpointed, Journal, type RowCodec } from "../../state/journal.ts";
import { type KeyedStore, keyOnlyCodec, type ValueCodec } from "../../state/keyed-store.ts";
import type { RecordBuffer } from "../../state/record-buffer.ts";
import type { RefCountedKeys } from "../../state/ref-counted-keys.ts";
import { timeOrNull } from "../../state/stream-clock.ts";
import { Timers } from "../../state/timers.ts";
import { deadLetterOf } from "./dead-letter.ts";
import { Drops } from "./drops.ts";
import { Port } from "./port.ts";
import { prefetchFor } from "./prefetch.ts";
import type { WallClock } from "./wall-clock.ts";

export const DROPPED = "dropped";

export interface NodeSetup {
  slots: FieldSlots;
  wallClock: WallClock;
  step: Step;
  inspectionBytes: number;
  options: EngineOptions;
  plan: Plan;
}

/** A node as it runs: its operator, and the ports, counters and state that the engine keeps for it. */
export class GraphNode implements OperatorContext {
  readonly definition: OperatorDefinition;
  readonly compile: ExpressionCompiler;
  readonly step: Step;
  readonly stepCapacity: number;
  inspectionBytes: number;
  readonly clockTimeOf: (timestamp: number) => number;
  readonly ports = new Map<string, Port>();
  readonly journals = new Map<string, Checkpointed>();
  readonly drops: Drops;
  readonly counters = new Counters();
  readonly operator: Operator;
  readonly inputs: { from: GraphNode; port: Port; toPort: string }[] = [];
  /** The nodes that its results go to. What it drops is wrapped, and so has other fields. */
  readonly readers: GraphNode[] = [];
  /** How many records had come in by the checkpoint that was restored. */
  restoredIn = 0;
  /** An edit has changed it or a table in front of it. It ignores changes until it has been rebuilt. */
  isOutdated = false;
  /** By input: where a dead letter goes back in. */
  readonly entrances = new Map<string, Receiver>();
  /** How many have in this run. */
  resent = 0;
  witness: Witness | null = null;
  readonly derivedStores: KeyedStore<unknown>[] = [];
  private readonly stores: KeyedStore<unknown>[] = [];
  readonly checkpoints: boolean;
  private readonly onDrop: EngineOptions["onDrop"];
  private readonly backend: StateBackend;
  private fieldScanner: FieldScanner | undefined;

  constructor(
    readonly plan: PlanNode,
    setup: NodeSetup,
  ) {
    this.definition = definitionOf(plan);
    this.compile = new ExpressionCompiler(
      setup.slots,
      new Watch(plan, this.counters, this.definition.role === "source"),
    );
    this.step = setup.step;
    this.stepCapacity = setup.options.stepCapacity ?? 10_000;
    this.inspectionBytes = setup.inspectionBytes;
    this.clockTimeOf = setup.wallClock.clockTimeOf;
    this.checkpoints = setup.options.checkpoints ?? false;
    this.onDrop = setup.options.onDrop;
    this.backend = setup.options.stateBackend ?? memoryBackend;
    this.drops = new Drops(this.output(DROPPED), plan.id);
    this.operator = this.definition.create(plan, this, setup);
  }

  get received(): number {
    const { source } = this.operator;
    if (source) return (source.used ?? this.given) + source.leftOut + this.drops.total;
    return this.inputs.reduce(
      (sum, { port }) => sum + port.count - port.restoredCount,
      this.restoredIn + this.resent,
    );
  }

  get given(): number {
    if (this.definition.role === "sink") return this.received - this.drops.total;
    let sum = 0;
    for (const [name, port] of this.ports) if (name !== DROPPED) sum += port.count;
    return sum;
  }

  /** The expression that gives this node's key. Null if the record's own is used, or there is one for each input. */
  get keyExpression(): Expression | null {
    const required = this.definition.requiredExpressions(this.plan);
    return required.find(({ gives, port }) => gives === "key" && port === undefined)?.expression ?? null;
  }

  output(name = "out"): Port {
    const port = this.ports.get(name) ?? new Port(this.inspectionBytes > 0 && name !== DROPPED, this.step);
    this.ports.set(name, port);
    return port;
  }

  tableOutput(name = "out"): TableOutput {
    return this.output(name).asTable();
  }

  rowsAt(toPort = "in"): PresentRows {
    const edge = this.plan.inputs.findIndex((input) => input.toPort === toPort);
    const rows = this.inputs[edge]?.from.operator.tables?.rows?.(this.plan.inputs[edge]?.fromPort ?? "out");
    if (rows === undefined) throw new Error(`Node "${this.plan.id}" has no table at its input "${toPort}".`);
    return rows;
  }

  drop(
    record: StreamRecord,
    reason: DropReason,
    details: Record<string, Json> = {},
    input: string | null = defaultInput,
  ): void {
    this.onDrop?.(deadLetterOf(this.plan, record, { reason, details, input }));
    this.witness?.dropped?.(record, reason, details);
    this.drops.add(record, reason, details);
  }

  counter(name: string): Counter {
    return this.counters.named(name);
  }

  store<Value>(name: string, codec: ValueCodec<Value>): KeyedStore<Value> {
    const store = this.backend.keyedStore(codec, this.storeOptions(name));
    this.register(name, store.journal);
    this.stores.push(store);
    return store;
  }

  derivedStore<Value>(name: string, codec: ValueCodec<Value>): KeyedStore<Value> {
    const store = this.store(name, codec);
    this.derivedStores.push(store);
    return store;
  }

  timers(name: string): Timers {
    return new Timers(this.store(name, keyOnlyCodec));
  }

  recordBuffer(name: string, keys: RefCountedKeys): RecordBuffer {
    const buffer = this.backend.recordBuffer(keys, this.storeOptions(name));
    this.register(name, buffer.journal);
    return buffer;
  }

  journal(name: string, codec: RowCodec): Journal {
    const journal = new Journal(codec, this.checkpoints);
    this.register(name, journal);
    return journal;
  }

  scanner(): FieldScanner {
    this.fieldScanner ??= this.makeScanner();
    return this.fieldScanner;
  }

  metrics(): NodeMetrics {
    const { operator, stores } = this;
    const rows = this.plan.gives === "table" ? (operator.tables?.rows?.("out").size ?? null) : null;
    return {
      ...(rows !== null && { rows }),
      ...(stores.length > 0 && { stateRows: stores.reduce((sum, { size }) => sum + size, 0) }),
      in: this.received,
      out: this.given,
      ports: Object.fromEntries(Array.from(this.ports, ([name, port]) => [name, port.count])),
      dropped: { ...this.drops.counts },
      clock: timeOrNull(operator.time?.clock ?? -Infinity),
      stateBytes: 0,
      ...operator.state?.metrics(),
    };
  }

  surprises(inputEnded: boolean): Surprise[] {
    const findings = [
      ...(this.operator.surprises?.(inputEnded) ?? []),
      ...countedFindings(this.plan, this.counters.find, inputEnded),
    ];
    return findings.map((finding) => surpriseAt(this.plan.id, finding));
  }

  /** Frees what the samples of its ports hold on to. */
  settleSamples(budgetBytes: number): void {
    const share = budgetBytes / this.ports.size;
    for (const port of this.ports.values()) {
      port.recent?.settle(share);
      port.recentChanges?.trim(this.inspectionBytes / this.ports.size);
    }
    this.drops.settle(share);
  }

  private storeOptions(name: string): StoreOptions {
    return { node: this.plan.id, name, checkpoints: this.checkpoints };
  }

  private register(name: string, journal: Checkpointed): void {
    if (this.journals.has(name)) throw new Error(`Node "${this.plan.id}" has two stores named "${name}".`);
    this.journals.set(name, journal);
  }

  private makeScanner(): FieldScanner {
    const readers = this.readersOfValues();
    const isSource = this.definition.role === "source";
    const wanted = [...(isSource ? [this] : []), ...readers].flatMap(({ compile }) => [
      ...compile.fieldsRead,
    ]);
    return new FieldScanner([...new Set(wanted)], isSource ? prefetchFor(this, readers) : undefined);
  }

  /** The nodes that get this node's values, up to those that replace them. */
  private readersOfValues(): GraphNode[] {
    const reached = new Set(this.readers);
    for (const node of reached) {
      if (node.operator.passesValues) for (const reader of node.readers) reached.add(reader);
    }
    return [...reached];
  }
}
