// What the runner makes of the reports of each type of node.

import {
  type DropsAnswer,
  type InspectionAnswer,
  type InspectionQuery,
  LatenessHistogram,
  type NodeMetrics,
  type SilenceAnswer,
} from "@casement/engine";
import { explainQuietAlert, type NodeType, type PlanNode, type PlanNodeOf } from "@casement/topology";
import { plural, sum } from "../../../platform/counts.ts";
import { JoinTally } from "./join-tally.ts";
import type { TaskReport } from "./reports.ts";
import { SampledWindows } from "./sampled-windows.ts";
import { ScriptReports } from "./script-reports.ts";
import type { Totals } from "./totals.ts";
import { seriesOf, timelineOf, windowOf } from "./window-answers.ts";

/** What has been heard of one node. */
export class NodeReports {
  /** The last report of each partition. */
  readonly tasks = new Map<number, TaskReport>();
  readonly join = new JoinTally();
  readonly script = new ScriptReports();
  windows: SampledWindows | undefined;

  /** The tasks share it. This is as the last of them to hear of a move has it. */
  get clock(): number | null {
    const clocks = [...this.tasks.values()].flatMap(({ clock }) => clock ?? []);
    return clocks.length > 0 ? Math.min(...clocks) : null;
  }

  total(figure: (task: TaskReport) => number | undefined): number {
    return sum([...this.tasks.values()].map((task) => figure(task) ?? 0));
  }

  /** Reports that lead to the same again. A task's clock comes ahead of its windows, as it tells which are closed. */
  save(): TaskReport[] {
    return [...this.tasks.values()].flatMap(({ keys: _keys, join, script, ...task }, index) => [
      {
        ...task,
        ...(join && index === 0 && { join: this.join.save() }),
        ...(script && { script: { ...script, ...(index === 0 ? this.script.save() : { logs: [] }) } }),
      },
      ...(this.windows ? [{ ...task, keys: this.windows.save(task.partition) }] : []),
    ]);
  }

  windowsOf(node: PlanNodeOf<"window">): SampledWindows {
    this.windows ??= new SampledWindows(node);
    this.windows.node = node;
    return this.windows;
  }
}

export type NodeListing = "groups" | "alone" | "attempts" | "alerts";

export interface NodeTelemetry<Node = PlanNode> {
  /** What it would lose with its store, by the figures that its processor keeps beside its clock. Null for nothing. */
  describeStore(figures: number[]): string | null;
  accept(node: Node, reports: NodeReports, report: TaskReport): void;
  metrics(reports: NodeReports, node: Node): Partial<NodeMetrics>;
  /** What its store can be asked for, besides a table's rows and the records that wait their turn. */
  listings(node: Node): NodeListing[];
  /** Undefined for a query that is not its own. */
  answer(
    node: Node,
    reports: NodeReports,
    query: InspectionQuery,
    totals: Totals,
  ): InspectionAnswer | undefined;
  /** `kept` is how many records it didn't drop. */
  lateness(node: Node, kept: number, totals: Totals): DropsAnswer["lateness"];
  /** Why it has given out nothing of these `records`, such as "3 records". Null for a general answer. */
  explainSilence(
    node: Node,
    records: string,
    metrics: NodeMetrics,
  ): Omit<NonNullable<SilenceAnswer["cause"]>, "node"> | null;
}

const rowsOf = (reports: NodeReports) => ({ rows: reports.total((task) => task.rows) });
const waitingOf = (reports: NodeReports) => ({ waiting: reports.total((task) => sum(task.waiting ?? [])) });

const countsOnly: NodeTelemetry = {
  describeStore: () => null,
  accept() {},
  metrics: () => ({}),
  listings: () => [],
  answer: () => undefined,
  lateness: () => null,
  explainSilence: () => null,
};

const window: NodeTelemetry<PlanNodeOf<"window">> = {
  describeStore: ([opened = 0, closed = 0]) =>
    opened > closed ? plural(opened - closed, "open window") : null,
  listings: () => [],
  accept: (node, reports, report) => reports.windowsOf(node).accept(report),
  metrics: (reports) => ({
    openWindows: reports.total((task) => task.open),
    closedWindows: reports.total((task) => task.closed),
  }),
  answer(node, reports, query, totals) {
    const windows = reports.windowsOf(node);
    if (query.type === "timeline")
      return timelineOf(windows, query, { clock: reports.clock, drops: totals.drops(node.id) });
    if (query.type === "window") return windowOf(windows, query);
    return query.type === "series" ? seriesOf(windows, query) : undefined;
  },
  lateness({ id, graceMs }, kept, totals) {
    const lateness = new LatenessHistogram(graceMs);
    // Instances measure only the late records, so the others count as having needed all of the grace.
    if (kept > 0) lateness.kept(graceMs, kept);
    for (const [neededMs, records] of totals.graceNeeded(id)) lateness.late(neededMs, records);
    return lateness.answer();
  },
  explainSilence: ({ label }, records) => ({
    code: "still-open",
    message: `"${label}" holds ${records} in windows that its clock has not closed yet.`,
  }),
};

const join: NodeTelemetry<PlanNodeOf<"join">> = {
  describeStore([arrivals = 0, waitingLeft = 0, waitingRight = 0]) {
    const waiting = waitingLeft + waitingRight;
    if (waiting > 0) return `${plural(waiting, "record")} with no partner yet`;
    return arrivals > 0 ? "the records that it remembers" : null;
  },
  listings: (node) => (node.with === "two-tables" ? ["alone"] : []),
  accept: (_node, reports, report) => reports.join.accept(report),
  metrics: (reports, node) => (node.gives === "table" ? rowsOf(reports) : waitingOf(reports)),
  answer: (node, { join, tasks, clock }, query) =>
    query.type === "join" ? join.answer(node, [...tasks.values()], clock, query.search) : undefined,
  lateness: () => null,
  explainSilence: ({ label }, records) => ({
    code: "no-match",
    message: `"${label}" has found no pair among ${records}.`,
  }),
};

const table: NodeTelemetry = {
  ...countsOnly,
  describeStore: ([rows = 0]) => (rows > 0 ? plural(rows, "row") : null),
  metrics: rowsOf,
};

function inTimeOrder(noun: string): NodeTelemetry {
  return {
    ...countsOnly,
    describeStore([waiting = 0, _arrivals, held = 0]) {
      const parts = [held > 0 && plural(held, noun), waiting > 0 && plural(waiting, "waiting record")];
      return parts.filter(Boolean).join(" and ") || null;
    },
    metrics: waitingOf,
    explainSilence: ({ label }, records, { waiting = 0 }) =>
      waiting === 0
        ? null
        : {
            code: "still-open",
            message: `"${label}" has had ${records}, and holds ${plural(waiting, "record")} back for its grace, in case earlier ones still come.`,
          },
  };
}

const script: NodeTelemetry = {
  ...countsOnly,
  describeStore: ([entries = 0, , timers = 0]) =>
    [entries > 0 && plural(entries, "stored value"), timers > 0 && plural(timers, "pending timer")]
      .filter(Boolean)
      .join(" and ") || null,
  accept: (_node, reports, report) => reports.script.accept(report),
  answer: (_node, reports, query) =>
    query.type === "script" ? reports.script.answer([...reports.tasks.values()], query) : undefined,
};

const byType: { [Type in NodeType]: NodeTelemetry<PlanNodeOf<Type>> } = {
  source: { ...countsOnly, metrics: (reports, { gives }) => (gives === "table" ? rowsOf(reports) : {}) },
  filter: {
    ...countsOnly,
    explainSilence: ({ where }, records) => ({
      code: "never-true",
      message: `${where.text} was true for none of ${records}.`,
    }),
  },
  map: countsOnly,
  route: countsOnly,
  flatten: countsOnly,
  dedup: {
    ...countsOnly,
    describeStore: ([remembered = 0]) => (remembered > 0 ? plural(remembered, "remembered record") : null),
  },
  window,
  join,
  sink: {
    ...countsOnly,
    describeStore: ([queued = 0]) => (queued > 0 ? plural(queued, "unsent task") : null),
  },
  latest: table,
  aggregate: table,
  top: { ...table, listings: () => ["groups"] },
  union: countsOnly,
  changes: countsOnly,
  running: inTimeOrder("frame"),
  pattern: {
    ...inTimeOrder("open attempt"),
    listings: () => ["attempts"],
    metrics: (reports) => ({ ...waitingOf(reports), openAttempts: reports.total((task) => task.open) }),
  },
  alert: {
    ...countsOnly,
    describeStore: ([firing = 0]) =>
      firing > 0 ? `${plural(firing, "firing alert")}, which will not be resolved` : null,
    listings: () => ["alerts"],
    metrics: (reports) => ({ firing: reports.total((task) => task.open) }),
    explainSilence: (node, records) => ({ code: "never-true", message: explainQuietAlert(node, records) }),
  },
  script,
};

export function telemetryOf(type: NodeType): NodeTelemetry {
  return byType[type] as NodeTelemetry;
}
