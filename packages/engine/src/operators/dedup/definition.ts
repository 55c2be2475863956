import { type PlanNodeOf, repeatsPort, tooOldCounter } from "@casement/topology";
import type { OperatorDefinition } from "../../operator-interface/definition.ts";
import type { OperatorFactory } from "../../operator-interface/operator.ts";
import type { StreamRecord } from "../../records/record.ts";
import { jsonCodec } from "../../state/keyed-store.ts";
import { savedTime } from "../../state/saved.ts";
import { timeOrNull } from "../../state/stream-clock.ts";
import { dedupLineage } from "./lineage.ts";

const createDedup: OperatorFactory<"dedup"> = (node, context) => {
  const keyOf = context.compile.key(node.by);
  /** The timestamp of the record that passed. */
  const seen = context.store("seen", jsonCodec);
  const expiries = context.timers("expiries");
  const tooOld = context.counter(tooOldCounter);
  const [out, repeats] = [context.output(), context.output(repeatsPort)];
  const forget = (_: number, key: string) => seen.delete(key);
  const forgetNext = () => expiries.fireNext(clock, forget);
  const { step } = context;
  let clock = -Infinity;

  function receive(record: StreamRecord): void {
    clock = Math.max(clock, context.clockTimeOf(record.timestamp));
    step.repeat(forgetNext);
    if (step.yielded) step.defer(judge.bind(null, record));
    else judge(record);
  }

  function judge(record: StreamRecord): void {
    const key = keyOf(record);
    if (key !== null && seen.get(key) !== undefined) {
      repeats.send(record);
      return;
    }
    // Within 10, a record at 100 is remembered while the clock is at 110, and forgotten at 111.
    const forgetAt = record.timestamp + node.withinMs + 1;
    if (key !== null && forgetAt > clock) {
      seen.put(key, record.timestamp);
      expiries.set(forgetAt, key);
    } else if (key !== null) {
      tooOld.count++;
    }
    out.send(record);
  }

  return {
    passesValues: true,
    input: () => receive,
    state: {
      save: () => ({ clock: timeOrNull(clock) }),
      load(saved) {
        clock = savedTime(saved, "clock");
      },
      metrics: () => ({ clock: timeOrNull(clock), stateBytes: seen.bytes + expiries.bytes }),
    },
  };
};

export const dedupOperator: OperatorDefinition<PlanNodeOf<"dedup">> = {
  create: createDedup,
  role: "processor",
  keepsHistory: false,
  keepsRecords: true,
  requiredExpressions: () => [],
  explainSilence: () => null,
  lineage: dedupLineage,
  letters: null,
  savedState: {
    contents: ({ rows }) => [{ count: rows("seen"), one: "remembered record", many: "remembered records" }],
    clockIn: () => null,
    fromFormat1: null,
  },
};
