import type { Plan, PlanEdge, PlanNode } from "@casement/topology";
import { InspectionError } from "../../api/inspection.ts";
import type { DropCounts, DropReason, Metrics } from "../../api/output.ts";
import { FieldSlots } from "../../expressions/compiler.ts";
import type { OperatorDefinition } from "../../operator-interface/definition.ts";
import { DEFAULT_INSPECTION_BYTES, type EngineOptions } from "../../operator-interface/engine-options.ts";
import type { Taps } from "../../operator-interface/observer.ts";
import type { Receiver } from "../../operator-interface/operator.ts";
import { Step } from "../../operator-interface/step.ts";
import type { ChangeReceiver } from "../../operator-interface/table.ts";
import { definitionOf } from "../../operators/registry.ts";
import { DROPPED, GraphNode } from "./node.ts";
import { observe, tapped } from "./observe.ts";
import { Settler } from "./settler.ts";
import { WallClock } from "./wall-clock.ts";

/** A node that has no more than this is left alone when memory is short. */
const LEAST_INSPECTION_BYTES = 64 * 1024;
/** Of the inspection budget, this goes to the latest records of ports, and the rest to nodes with state. */
const PORT_SHARE = 0.125;
const SETTLE_EVERY_MS = 1000;

const keepsHistory = (node: PlanNode) =>
  definitionOf(node).keepsHistory || (node.gives === "table" && definitionOf(node).role !== "sink");

/** Stands between an edge and the operator that it leads to. */
export interface EdgeTap {
  changes(receive: ChangeReceiver): ChangeReceiver;
  /** `guard` may hold an event back until the tables have settled. */
  events(receive: Receiver, guard: (receive: Receiver) => Receiver): Receiver;
}

/** The plan's nodes, made and wired. */
export class Graph {
  /** Upstream first. */
  readonly nodes: GraphNode[];
  readonly wallClock: WallClock;
  readonly step: Step;
  /** Null if there is no table, so that a step ends with its last event. */
  readonly settler: Settler | null;
  private readonly byId: Map<string, GraphNode>;
  private sampleBytes: number;
  private settledAtMs = -Infinity;

  constructor(
    readonly plan: Plan,
    options: EngineOptions,
  ) {
    const budget =
      options.inspection === false ? 0 : (options.inspection?.budgetBytes ?? DEFAULT_INSPECTION_BYTES);
    const historyBytes = (budget * (1 - PORT_SHARE)) / Math.max(1, plan.nodes.filter(keepsHistory).length);
    this.sampleBytes = (budget * PORT_SHARE) / plan.nodes.length;

    this.wallClock = new WallClock(plan);
    this.step = new Step(options.chancesPerQuestion);
    const slots = new FieldSlots();
    this.nodes = plan.nodes.map(
      (node) =>
        new GraphNode(node, {
          slots,
          wallClock: this.wallClock,
          step: this.step,
          inspectionBytes: keepsHistory(node) ? historyBytes : this.sampleBytes,
          options,
          plan,
        }),
    );
    this.byId = new Map(this.nodes.map((node) => [node.plan.id, node]));

    this.settler = plan.nodes.some(({ gives }) => gives === "table")
      ? new Settler(this.nodes, this.step)
      : null;

    const { observer } = options;
    const taps = new Map(observer && this.nodes.map((node) => [node, observe(node, observer)]));
    for (const { fromPort, toPort, ...edge } of plan.edges) {
      const [from, to] = [this.node(edge.from), this.node(edge.to)];
      to.inputs.push({ from, port: from.output(fromPort), toPort });
      if (fromPort !== DROPPED) from.readers.push(to);
    }
    this.wire(() => null, taps);
  }

  /** For a tracer, between steps: connects the nodes anew, with taps on the edges that it watches and no observer. */
  rewire(tapOf: (edge: PlanEdge) => EdgeTap | null): void {
    for (const node of this.nodes) for (const port of node.ports.values()) port.disconnect();
    this.wire(tapOf, new Map());
  }

  private wire(tapOf: (edge: PlanEdge) => EdgeTap | null, observed: Map<GraphNode, Taps>): void {
    for (const edge of this.plan.edges) {
      const [port, to, tap] = [this.node(edge.from).output(edge.fromPort), this.node(edge.to), tapOf(edge)];
      const { arrives, changes, forgets } = observed.get(to) ?? {};
      if (edge.carries === "table") {
        if (changes) port.changeReceivers.push(changes);
        if (forgets) port.forgetReceivers.push(forgets);
        const own = to.operator.tables?.changes?.(edge.toPort) as ChangeReceiver;
        const receive = tap?.changes(own) ?? own;
        port.changeReceivers.push((change) => to.isOutdated || receive(change));
        port.forgetReceivers.push((row) => to.operator.tables?.forget?.(row, edge.toPort));
      } else {
        const input = tapped(to.operator.input(edge.toPort), arrives);
        const guard = (inner: Receiver) => this.settler?.guard(to, inner) ?? inner;
        const receiver = tap?.events(input, guard) ?? guard(input);
        port.receivers.push(receiver);
        const isWatched = arrives !== undefined || receiver !== input;
        port.scannedReceiver = isWatched ? null : (to.operator.scannedInput ?? null);
        to.entrances.set(edge.toPort, receiver);
        const { passDelete } = to.operator;
        if (edge.toTable)
          port.deleteReceivers.push(
            passDelete ? (tap?.events(passDelete, (inner) => inner) ?? passDelete) : receiver,
          );
      }
    }
  }

  node(id: string): GraphNode {
    const node = this.byId.get(id);
    if (node === undefined) throw new InspectionError(`There is no node "${id}".`);
    return node;
  }

  /** The highest timestamp that any source has given out, or 0. */
  get highestRead(): number {
    const sources = this.nodes.filter(({ definition }) => definition.role === "source");
    return Math.max(0, ...sources.map(({ operator }) => operator.state?.metrics().clock ?? 0));
  }

  /** Upkeep that changes no result. */
  tick(nowMs: number): void {
    for (const node of this.nodes) node.operator.tick?.(nowMs);
    if (Math.abs(nowMs - this.settledAtMs) < SETTLE_EVERY_MS) return;
    this.settledAtMs = nowMs;
    for (const node of this.nodes) node.settleSamples(this.sampleBytes);
  }

  shrinkInspection(nowMs: number): boolean {
    const large = this.nodes.filter((node) => node.inspectionBytes > LEAST_INSPECTION_BYTES);
    for (const node of large) node.inspectionBytes /= 4;
    if (this.sampleBytes > LEAST_INSPECTION_BYTES) this.sampleBytes /= 4;
    this.settledAtMs = -Infinity;
    this.tick(nowMs);
    return large.length > 0;
  }

  dropsOnlyToSinks(id: string): boolean {
    const port = this.node(id).output(DROPPED);
    return this.nodes.every(
      ({ definition, inputs }) => definition.role === "sink" || inputs.every((input) => input.port !== port),
    );
  }

  metrics(inputEnded: boolean): Metrics {
    const total = (role: OperatorDefinition["role"], count: (node: GraphNode) => number) =>
      this.nodes.reduce((sum, node) => (node.definition.role === role ? sum + count(node) : sum), 0);
    const dropped: DropCounts = {};
    for (const node of this.nodes) {
      for (const [reason, count] of Object.entries(node.drops.counts) as [DropReason, number][]) {
        dropped[reason] = (dropped[reason] ?? 0) + count;
      }
    }
    return {
      nodes: Object.fromEntries(this.nodes.map((node) => [node.plan.id, node.metrics()])),
      edges: this.plan.edges.map(({ from, fromPort, to, toPort }) => {
        return { from, fromPort, to, toPort, count: this.node(from).output(fromPort).count };
      }),
      read: total("source", (node) => node.received),
      written: total("sink", (node) => node.given),
      dropped,
      surprises: this.nodes.flatMap((node) => node.surprises(inputEnded)),
    };
  }
}

/** The node, and all from which records can reach it. */
export function upstreamOf(node: GraphNode): GraphNode[] {
  const reached = new Set([node]);
  for (const other of reached) for (const { from } of other.inputs) reached.add(from);
  return [...reached];
}

export function sourcesOf(node: GraphNode): Set<string> {
  return new Set(
    upstreamOf(node).flatMap(({ plan, definition }) => (definition.role === "source" ? [plan.id] : [])),
  );
}
