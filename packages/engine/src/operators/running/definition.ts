import type { Json, PlanNodeOf } from "@casement/topology";
import type { OperatorDefinition } from "../../operator-interface/definition.ts";
import type { OperatorFactory } from "../../operator-interface/operator.ts";
import type { CompactKey } from "../../records/keys.ts";
import type { StreamRecord } from "../../records/record.ts";
import { savedObject } from "../../state/saved.ts";
import { receiveByGroup } from "../common/by-group.ts";
import { copyOfFields, setNamed } from "../common/dotted-names.ts";
import { TimeOrder } from "../common/time-order.ts";
import { FRAMES, type Frame, Frames } from "./frames.ts";
import { runningLineage } from "./lineage.ts";

const createRunning: OperatorFactory<"running"> = (node, context) => {
  const { rows, sizeMs, current, aggregates, ignoreCase } = node;
  const { step } = context;
  const frames = new Frames(node, context);
  /** One for each group, which frees its frame if no record comes to do that. */
  const expiries = context.timers("expiries");
  const out = context.output();
  const order = new TimeOrder(context, {
    graceMs: node.graceMs,
    closeAfterIdleMs: node.closeAfterIdleMs,
    ...(node.peers ? { gather, release: releasePeer } : { release }),
    timers: { fireNext: (time) => expiries.fireNext(time, expire), nextResultTime: () => Infinity },
  });

  /** The group's frame, less what is too old for this record. Use it in `step.next`. */
  function frameFor(record: StreamRecord, group: CompactKey | null): Frame {
    const frame = frames.of(String(group));
    if (sizeMs !== null) {
      if (frame.next === 0) expiries.set(record.timestamp + sizeMs + 1, frame.group);
      step.repeat(() => frames.removeBefore(frame, record.timestamp - sizeMs));
    }
    return frame;
  }

  function gather(record: StreamRecord, group: CompactKey | null): void {
    const frame = frameFor(record, group);
    step.next(() => {
      frames.add(frame, record);
      frames.put(frame);
      context.witness?.took?.([record.withKey(group)]);
    });
  }

  function releasePeer(record: StreamRecord, group: CompactKey | null): void {
    const results = frames.results(frames.of(String(group)));
    out.send(record.withValue(withResults(record.value, results), group));
  }

  function release(record: StreamRecord, group: CompactKey | null): void {
    const frame = frameFor(record, group);
    step.next(() => {
      const before = current ? null : frames.results(frame);
      frames.add(frame, record);
      if (rows !== null && frame.next - frame.first > rows) frames.removeBefore(frame, Infinity);
      const results = before ?? frames.results(frame);
      frames.put(frame);
      context.witness?.took?.([record.withKey(group)]);
      out.send(record.withValue(withResults(record.value, results), group));
    });
  }

  /** With a size of 10, a record at 100 is in the frame of one at 110, and of none from 111 on. */
  function expire(time: number, group: string): void {
    const frame = frames.of(group);
    const overAt = frame.newestTime + (sizeMs ?? 0) + 1;
    if (overAt > time) expiries.set(overAt, group);
    else empty(frame);
  }

  function empty(frame: Frame): void {
    step.repeat(() => frames.removeBefore(frame, Infinity));
    step.next(() => frames.put(frame));
  }

  function withResults(value: Json, results: Json[]): Json {
    const fields = copyOfFields(value);
    aggregates.forEach(({ as }, index) => {
      setNamed(fields, as, results[index] ?? null, ignoreCase);
    });
    return fields;
  }

  const receive = receiveByGroup(node.groupBy, order, context);
  return {
    input: () => receive,
    time: Object.assign(order, { emitPending: () => step.repeat(() => frames.aggregates.sweep()) }),
    lateness: order.lateness,
    answers: { waiting: () => order.answer() },
    state: {
      save: () => ({ ...order.save(), aggregates: frames.aggregates.save() }),
      load(saved, edit) {
        order.load(saved);
        frames.aggregates.load(savedObject(saved, "aggregates"), edit.aggregates);
      },
      metrics() {
        const held = order.metrics();
        return { ...held, stateBytes: held.stateBytes + frames.bytes + expiries.bytes };
      },
    },
  };
};

export const runningOperator: OperatorDefinition<PlanNodeOf<"running">> = {
  create: createRunning,
  role: "processor",
  keepsHistory: false,
  keepsRecords: false,
  requiredExpressions: ({ groupBy }) => [{ gives: "key", expression: groupBy }],
  explainSilence: (_, facts) => TimeOrder.explainWait(facts),
  lineage: runningLineage,
  letters: null,
  savedState: {
    contents: ({ rows }) => [
      { count: rows(FRAMES), one: "group's totals", many: "groups' totals" },
      TimeOrder.contents(rows),
    ],
    clockIn: TimeOrder.clockIn,
    fromFormat1: null,
  },
};
