import { getHeapStatistics } from "node:v8";
import type { Metrics, StateCarryOver } from "@casement/engine";
import { formatSurprise, nodesOfType, surpriseOfNote } from "@casement/topology";
import { traitsOf } from "../../connectors/registry.ts";
import { MemoryError } from "../../engines/builtin/pipeline/memory.ts";
import { Pipeline } from "../../engines/builtin/pipeline/pipeline.ts";
import type { Ending } from "../../engines/builtin/pipeline/pump.ts";
import { plural } from "../../platform/counts.ts";
import { CasementError, describeError } from "../../platform/errors.ts";
import { describeDrops, describeSilence, findClosedTooSoon, findUnusableInput } from "./drops.ts";
import { printFinalRows, sinksOfTables } from "./final-rows.ts";
import { checkNothingIsLost } from "./losses.ts";
import type { RunSetting } from "./options.ts";
import { Progress } from "./progress.ts";
import type { RunOutcome } from "./report.ts";
import { findUndelivered } from "./undelivered.ts";

/** Long enough for a process that was just killed to be gone. */
const LOCK_WAIT_MS = 1000;

export async function runOnBuiltinEngine(setting: RunSetting): Promise<RunOutcome> {
  const { plan, options, rows, reporter, signal } = setting;
  await checkNothingIsLost(setting);
  const finalSinks = options.final ? sinksOfTables(plan) : [];
  const pipeline = new Pipeline({
    plan,
    resolvePath: setting.resolvePath,
    connection: setting.connection,
    live: false,
    state: options.state === undefined ? undefined : { folder: options.state, lockWaitMs: LOCK_WAIT_MS },
    keepsLetters: true,
    checkpointIntervalMs: options.checkpointMs,
    untilCaughtUp: options.untilCaughtUp,
    sinksOff: options.sinksOff,
    memoryLimitBytes: getHeapStatistics().heap_size_limit,
    openTableSink: (node, context) =>
      finalSinks.includes(node) ? null : rows.sinkFor(node.id, context.wake),
    onRestored: (carryOver, metrics) => reporter.say(describeResume(carryOver, metrics)),
    onNote: (note) => {
      if (note.count === undefined) reporter.sayOnce(formatSurprise(surpriseOfNote(note)));
    },
  });
  if (signal.aborted) pipeline.stop();
  signal.addEventListener("abort", () => pipeline.stop());
  if (options.sinksOff) reporter.say("note: Sinks are off: what reaches them is counted, and not written.");

  const progress = new Progress(pipeline, reporter);
  let failure: CasementError | undefined;
  try {
    failure = judge(await pipeline.run(), pipeline, setting);
  } catch (error) {
    if (!(error instanceof CasementError) || !pipeline.status().metrics?.read) throw error;
    if (error instanceof MemoryError)
      error.message += " NODE_OPTIONS=--max-old-space-size=MB sets the limit.";
    failure = error;
  } finally {
    progress.end();
  }

  const { metrics, tasks, deadLetters } = pipeline.status();
  if (metrics === null)
    return { engine: "builtin", read: 0, written: 0, dropped: {}, surprises: [], failure };
  if (!failure) {
    const { engine } = pipeline;
    for (const { id } of finalSinks) await printFinalRows(engine, plan, id, rows);
    for (const line of [...describeDrops(plan, engine), ...describeSilence(plan, engine)]) reporter.say(line);
  }
  if (deadLetters) {
    const kept = plural(deadLetters, "dead letter");
    reporter.say(
      `note: ${options.state} holds ${kept}. See them with \`casement letters TOPOLOGY --state ${options.state}\`.`,
    );
  }
  const undelivered = findUndelivered(tasks, options.state !== undefined);
  if (failure && undelivered) reporter.say(`error: ${describeError(undelivered)}`);
  return { ...metrics, engine: "builtin", failure: failure ?? undelivered };
}

/** Why a run that met no error still counts as failed. */
function judge(ending: Ending, pipeline: Pipeline, { plan, options }: RunSetting): CasementError | undefined {
  if (ending !== "stopped") {
    const closed = options.state && findClosedTooSoon(plan, pipeline.engine, options.state);
    if (closed) return closed;
    const unusable = findUnusableInput(plan, pipeline.engine);
    if (unusable && options.state) unusable.message += ` To read these again, delete ${options.state}.`;
    return unusable;
  }
  // A stream is meant to be stopped, but part of a bounded input's results must not pass for all of them.
  const onlyFiles = nodesOfType(plan, "source")
    .map(traitsOf)
    .every(({ file, unbounded }) => file !== null && unbounded === null);
  const hasEnd = onlyFiles || options.untilCaughtUp || typeof plan.range?.toMs === "number";
  if (!hasEnd) return undefined;
  const resume = options.state === undefined ? "" : " Run the same command to go on.";
  return new CasementError(`Stopped before the end of the input.${resume}`);
}

function describeResume({ fresh, removed }: StateCarryOver, { read }: Metrics): string {
  const list = (nodes: string[]): string => nodes.map((node) => `"${node}"`).join(", ");
  const parts = [`note: Resuming from a checkpoint, after ${read} ${read === 1 ? "record" : "records"}.`];
  if (fresh.length > 0) parts.push(`New or changed, and so starting afresh: ${list(fresh)}.`);
  if (removed.length > 0) parts.push(`Gone, with their state: ${list(removed)}.`);
  return parts.join(" ");
}
