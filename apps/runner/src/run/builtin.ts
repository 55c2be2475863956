import { getHeapStatistics } from "node:v8";
import { nodesOfType, type Plan } from "@casement/topology";
import type { Surroundings } from "../connectors/types.ts";
import { CasementError } from "../errors.ts";
import { Pipeline } from "../pipeline/pipeline.ts";
import { describeDrops, findUnusableInput } from "./drops.ts";
import type { RunOptions, RunOutcome } from "./options.ts";
import { progressLine, type Reporter } from "./report.ts";
import type { RowPrinter } from "./row-printer.ts";

export interface RunSetting extends Surroundings {
  plan: Plan;
  options: RunOptions;
  rows: RowPrinter;
  reporter: Reporter;
  signal: AbortSignal;
}

const PROGRESS_INTERVAL_MS = 250;
/** Long enough for a process that was just killed to be gone. */
const LOCK_WAIT_MS = 1000;

export async function runOnBuiltinEngine(setting: RunSetting): Promise<RunOutcome> {
  const { plan, options, rows, reporter, signal } = setting;
  const pipeline = new Pipeline({
    plan,
    resolvePath: setting.resolvePath,
    connection: setting.connection,
    live: false,
    state: options.state === undefined ? undefined : { folder: options.state, lockWaitMs: LOCK_WAIT_MS },
    untilCaughtUp: options.untilCaughtUp,
    memoryLimitBytes: getHeapStatistics().heap_size_limit,
    openTableSink: (node, context) => rows.sinkFor(node.id, context.wake),
    onNote: ({ level, node, message }) =>
      reporter.say(`${level === "info" ? "note" : level}: node "${node}": ${message}`),
  });
  if (signal.aborted) pipeline.stop();
  signal.addEventListener("abort", () => pipeline.stop());

  const watcher = watch(pipeline, reporter);
  const ending = await pipeline.run().finally(() => {
    clearInterval(watcher);
    reporter.clearProgress();
  });

  const { metrics } = pipeline.status();
  if (metrics === null) return { engine: "builtin", read: 0, written: 0, dropped: {} };
  for (const { node, message } of metrics.notices) reporter.sayOnce(noticeLine(node, message));

  let failure: CasementError | undefined;
  if (ending !== "stopped") failure = findUnusableInput(plan, pipeline.engine);
  else if (nodesOfType(plan, "source").every(({ connector }) => connector.kind === "file")) {
    const resume = options.state === undefined ? "" : " Run the same command to go on.";
    // A stream is meant to be stopped, but part of a file's results must not pass for all of them.
    failure = new CasementError(`Stopped before the end of the input.${resume}`);
  }
  if (!failure) for (const line of describeDrops(plan, pipeline.engine)) reporter.say(line);
  return { ...metrics, engine: "builtin", failure };
}

function noticeLine(node: string, message: string): string {
  return `note: node "${node}": ${message}`;
}

function watch(pipeline: Pipeline, reporter: Reporter): NodeJS.Timeout {
  let outage: string | null = null;
  let earlier: { read: number; atMs: number } | null = null;
  return setInterval(() => {
    const status = pipeline.status();
    const problem = status.state === "outage" ? (status.problem?.message ?? null) : null;
    if (problem !== null && problem !== outage) reporter.say(`warning: ${problem} Trying again.`);
    if (outage !== null && status.state === "running") reporter.say("note: The outage is over.");
    outage = problem;

    const { metrics } = status;
    for (const { node, message } of metrics?.notices ?? []) reporter.sayOnce(noticeLine(node, message));
    const now = metrics && { read: metrics.read, atMs: performance.now() };
    const perSecond = now && earlier ? (1000 * (now.read - earlier.read)) / (now.atMs - earlier.atMs) : 0;
    earlier = now;
    reporter.showProgress(progressLine(status, Math.max(0, perSecond)));
  }, PROGRESS_INTERVAL_MS);
}
