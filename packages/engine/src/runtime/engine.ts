import { flowOf, type Plan } from "@casement/topology";
import type { Engine } from "../api/engine.ts";
import type { AdvanceOptions, AdvanceResult, LanePosition, YieldOptions } from "../api/input.ts";
import type { EngineOptions } from "../operator-interface/engine-options.ts";
import { StreamRecord } from "../records/record.ts";
import { timeOrNull } from "../state/stream-clock.ts";
import { Checkpointer } from "./checkpoints/checkpointer.ts";
import { followClocks } from "./graph/follow-clocks.ts";
import { Graph } from "./graph/graph.ts";
import type { GraphNode } from "./graph/node.ts";
import { IdleCloser } from "./input/idle-closer.ts";
import { Lanes } from "./input/lanes.ts";
import { MergeLog } from "./input/merge-log.ts";
import { redoMerge } from "./input/redo-merge.ts";
import { resend } from "./input/resend.ts";
import { inspect } from "./inspection/inspect.ts";

const yielded = (processed: number): AdvanceResult => ({
  processed,
  stop: "yielded",
  nextTime: null,
  wakeAtMs: null,
});

const graphs = new WeakMap<Engine, Graph>();

/** For the tracer. */
export const graphOf = (engine: Engine): Graph => graphs.get(engine) as Graph;

export function createEngine(plan: Plan, options: EngineOptions = {}): Engine {
  const graph = new Graph(plan, options);
  const { step, settler, wallClock } = graph;
  const { onDecision: note } = options;
  const mergeLog = note ? new MergeLog(note) : null;
  const lanes = new Lanes(graph, options.idleMs, mergeLog);
  const checkpointer = new Checkpointer(graph, lanes);
  const idleClosers = graph.nodes.flatMap((node) => {
    const { time } = node.operator;
    return time && time.closeAfterIdleMs !== null && !options.isFollower
      ? [new IdleCloser(node, time, time.closeAfterIdleMs, settler, note)]
      : [];
  });
  const view = { graph, lanes, idleClosers, nowMs: 0, finished: false };

  const positions = (): LanePosition[] =>
    lanes.save().map(({ source, partition, next, hint }) => ({ source, partition, next, hint }));

  // A row that is there over no input comes out in the same way.
  let unsettled = plan.nodes.some((node) => flowOf(node).hasRowAtStart);
  /** What an edit makes due comes out with the first step, as the sinks aren't ready during a restore. */
  const settleEdits = (): void => {
    if (!unsettled) return;
    unsettled = false;
    note?.({ op: "edits", nowMs: wallClock.nowMs });
    settler?.rebuild(graph.highestRead);
    // Downstream first, or a result could close a window whose update is still pending.
    step.each(graph.nodes.toReversed(), ({ operator }) => operator.time?.emitPending?.());
    step.each(graph.nodes, ({ operator }) => operator.time?.applyGrace());
    settler?.settle(graph.highestRead);
  };

  /** Each is a step of its own, and so waits for the one that has yielded. */
  const rejections: (() => void)[] = [];
  /** Completes the step that has yielded, if there is one. False if it yields again. */
  const resume = ({ shouldYield }: YieldOptions): boolean => {
    if (step.resume(shouldYield)) step.each(rejections.splice(0), (drop) => drop());
    return !step.yielded;
  };

  const advance = (options: AdvanceOptions): AdvanceResult => {
    const { nowMs } = options;
    // Not before now, as all of a step sees the same wall clock.
    view.nowMs = nowMs;
    wallClock.nowMs = nowMs;
    // Before an edit's rebuild, which would otherwise tell the sinks that a table which is read afresh is empty.
    if (unsettled && lanes.awaitsSnapshot && graph.nodes.some(({ isOutdated }) => isOutdated)) {
      const result = lanes.readSnapshots(options);
      return step.yielded ? yielded(result.processed) : { ...result, wakeAtMs: null };
    }
    settleEdits();
    if (step.yielded) return yielded(0);
    const result = lanes.process(options);
    const timers: number[] = [];
    // Input that only a limit holds back is not caught up.
    if (lanes.allOpen && result.stop !== "limit" && !step.yielded) {
      for (const closer of idleClosers) step.next(() => timers.push(closer.run(lanes.open, nowMs)));
    }
    if (step.yielded) return yielded(result.processed);
    return { ...result, wakeAtMs: timeOrNull(Math.min(lanes.wakeAtMs(nowMs), ...timers)) };
  };

  let finishing = false;
  const finish = (): void => {
    finishing = true;
    settleEdits();
    note?.({ op: "finish", nowMs: wallClock.nowMs });
    const close = ({ operator }: GraphNode) => {
      operator.time?.closeAll();
      step.next(() => operator.finish?.());
    };
    if (settler === null) step.each(graph.nodes, close);
    else settler.finish(graph.highestRead, close);
    step.next(() => {
      finishing = false;
      view.finished = true;
    });
  };

  const reject: Engine["reject"] = (sink, { key, timestamp, value }, details) => {
    const drop = () => {
      note?.({ op: "reject", nowMs: wallClock.nowMs, sink, record: { key, timestamp, value }, details });
      graph.node(sink).drop(new StreamRecord(key, timestamp, value), "failed", details);
    };
    const dropAndSettle = () => {
      drop();
      settler?.settle(timestamp);
    };
    if (!step.yielded) dropAndSettle();
    // Only a sink is sure not to be in the middle of something.
    else if (graph.dropsOnlyToSinks(sink)) drop();
    else rejections.push(dropAndSettle);
  };

  const engine: Engine = {
    positions,
    restore(snapshot, known) {
      unsettled = true;
      return checkpointer.restore(snapshot, known);
    },
    openLane: (lane) => lanes.openLane(lane),
    metrics: () => graph.metrics(view.finished),
    inspect: (query) => inspect(view, query),

    get midStep() {
      return step.yielded;
    },

    resume(options = {}) {
      resume(options);
      step.leave();
      graph.tick(view.nowMs);
      return !step.yielded;
    },

    shrinkInspection: () => graph.shrinkInspection(view.nowMs),

    advance(options) {
      const result = resume(options) ? advance(options) : yielded(0);
      step.leave();
      graph.tick(options.nowMs);
      return result;
    },

    finish(options = {}) {
      const isBegun = finishing;
      if (resume(options) && !isBegun) finish();
      step.leave();
      return !step.yielded;
    },

    reject,

    get isLoading() {
      return lanes.isLoading;
    },

    resend(letter, { nowMs, shouldYield }) {
      if (step.yielded) throw new Error("No letter can be sent in the middle of a step.");
      view.nowMs = wallClock.nowMs = nowMs;
      step.resume(shouldYield);
      settleEdits();
      note?.({ op: "resend", nowMs, letter });
      step.next(() => resend(graph, letter));
      step.leave();
    },

    redo(action, ownLanes) {
      view.nowMs = wallClock.nowMs = action.nowMs;
      if (action.op === "merge") redoMerge(action, ownLanes, graph);
      else if (action.op === "idle")
        idleClosers.find(({ node }) => node.plan.id === action.node)?.move(action.move);
      else if (action.op === "reject") reject(action.sink, action.record, action.details);
      else if (action.op === "resend") resend(graph, action.letter);
      else if (action.op === "edits") settleEdits();
      else finish();
    },

    followClocks: (clocks, how) => followClocks(graph, clocks, how),

    checkpoint() {
      if (!options.checkpoints) throw new Error("The engine was created without checkpoints.");
      if (step.yielded) throw new Error("No checkpoint can be taken in the middle of a step.");
      mergeLog?.introduceAgain();
      return { ...checkpointer.take(), positions: positions() };
    },

    dispose() {
      for (const node of graph.nodes) node.operator.dispose?.();
      options.stateBackend?.close();
    },
  };
  graphs.set(engine, graph);
  return engine;
}
