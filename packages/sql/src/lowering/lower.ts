import type { Remark } from "../model/range.ts";
import type { Optimised } from "../optimising/optimise.ts";
import type { Plan } from "../plan/plan.ts";
import { countReaders } from "../plan/walk.ts";
import { lowerAggregate, lowerRank, lowerRunning } from "./aggregates.ts";
import type { Context } from "./context.ts";
import { lowerJoin } from "./joins.ts";
import { lowerFilter, lowerFlatten, lowerProject, lowerUnion } from "./rows.ts";
import { lowerOutput } from "./sinks.ts";
import { Sketch } from "./sketch.ts";
import { lowerScan, lowerTap } from "./sources.ts";
import type { Stream } from "./stream.ts";
import { lowerWindows } from "./window-columns.ts";
import { lowerWindowed } from "./windows.ts";

/** Turns the plans of all results into nodes. */
export function lower({ outputs, needed }: Optimised, remark: Remark): Sketch {
  const readers = countReaders(outputs.map(({ plan }) => plan));
  const streams = new Map<Plan, Stream>();
  const context: Context = {
    sketch: new Sketch(),
    needed,
    sources: new Map(),
    remark,
    isShared: (plan) => (readers.get(plan) ?? 0) > 1,
    lower(plan) {
      const stream = streams.get(plan) ?? lowerStep(plan, context);
      streams.set(plan, stream);
      return stream;
    },
  };
  for (const output of outputs) lowerOutput(output, context);
  context.sketch.dropIdle();
  return context.sketch;
}

function lowerStep(plan: Plan, context: Context): Stream {
  switch (plan.op) {
    case "scan":
      return lowerScan(plan, context);
    case "tap":
      return lowerTap(plan, context);
    case "filter":
      return lowerFilter(plan, context);
    case "project":
      return lowerProject(plan, context);
    case "join":
      return lowerJoin(plan, context);
    case "aggregate":
      return lowerWindowed(plan, context) ?? lowerAggregate(plan, context);
    case "windows":
      return lowerWindows(plan, context);
    case "rank":
      return lowerRank(plan, context);
    case "running":
      return lowerRunning(plan, context);
    case "flatten":
      return lowerFlatten(plan, context);
    case "union":
      return lowerUnion(plan, context);
  }
}
