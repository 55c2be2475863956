import { dropReasons, type Json, parseJson, timeUnits } from "@casement/topology";
import { z } from "zod";
import { outboxReport } from "./outbox.ts";

/*
 * What Telemetry.java publishes. Instances of an earlier release may still be reporting, so a field may be added
 * here as optional, and any other change needs a new format.
 */

const json = z.custom<Json>((value) => value !== undefined);
const fields = z.record(z.string(), json);
const record = z.object({ key: z.string().nullable(), timestamp: z.number(), value: json });
const bySide = z.tuple([z.number(), z.number()]);
const envelope = z.object({ format: z.literal(1), version: z.string().nullable() });

/** Since one process started. */
const nodeTotals = z.object({
  ports: z.record(z.string(), z.object({ count: z.number(), latest: z.array(record) })),
  dropped: z.partialRecord(z.enum(dropReasons), z.number()),
  drops: z.array(record.extend({ reason: z.enum(dropReasons), details: fields })),
  /** How many late records needed each grace, in milliseconds. */
  graceNeeded: z.record(z.string(), z.number()),
  /** What surprises are made from, by the names that the built-in engine has for its counters. */
  counters: z.record(z.string(), z.object({ count: z.number(), example: json })).optional(),
  /** The `settingsDigest` that the counters hold under. The test driver gives none. */
  countedUnder: z.string().nullish(),
  guesses: z
    .object({
      unit: z.enum(timeUnits).nullable(),
      dateOrder: z.enum(["day-first", "month-first"]).nullable(),
    })
    .nullable(),
});

const instanceReport = envelope.extend({
  type: z.literal("instance"),
  /** Names one process. */
  run: z.string(),
  name: z.string(),
  /** A state of `KafkaStreams`, or PAUSED. */
  state: z.string(),
  heapBytes: z.number(),
  tasks: z.array(z.object({ partition: z.number(), topics: z.array(z.string()), standby: z.boolean() })),
  restoring: z.array(
    z.object({ store: z.string(), partition: z.number(), done: z.number(), total: z.number() }),
  ),
  /** Every partition that the application reads, on whichever instance. */
  lanes: z.array(z.object({ topic: z.string(), partition: z.number(), at: z.number(), end: z.number() })),
  nodes: z.record(z.string(), nodeTotals),
});

/** A followed key, with what has changed since the task's last report. */
const keyReport = z.object({
  key: z.string(),
  seen: z.number(),
  incomplete: z.boolean(),
  records: z.array(record),
  windows: z.array(z.object({ start: z.number(), end: z.number(), count: z.number(), aggregates: fields })),
});

/** Since the task's last report. */
const joinReport = z.object({
  seen: bySide,
  matched: bySide,
  unmatched: bySide,
  pairs: z.number(),
  latestUnmatched: z.array(
    record.extend({
      side: z.enum(["left", "right"]),
      nearest: z.object({ timestamp: z.number(), missedByMs: z.number() }).nullable(),
      /** It met rows of its key, and none passed `where`. */
      refused: z.boolean().optional(),
    }),
  ),
});

const scriptReport = z.object({
  /** Since the task's last report, oldest first. */
  logs: z.array(
    z.object({
      level: z.enum(["log", "warn", "error"]),
      message: z.string(),
      timestamp: z.number(),
      line: z.number().nullable(),
    }),
  ),
  /** Whether the task has had to leave lines out. */
  trimmed: z.boolean(),
  /** Of the store, with its first entries. */
  size: z.number(),
  entries: z.array(z.object({ key: z.string(), value: json, expiresAt: z.number().optional() })),
  /** How many are pending, with those that fire first. */
  timers: z
    .object({ size: z.number(), entries: z.array(z.object({ key: z.string(), time: z.number() })) })
    .optional(),
});

/** One partition's share of a node that has state. */
const taskReport = envelope.extend({
  type: z.literal("task"),
  node: z.string(),
  partition: z.number(),
  fingerprint: z.string(),
  /** The id of the task's assignment, which changes when it moves or starts again. Running applications send it under this name. */
  tenure: z.string().optional(),
  clock: z.number().nullable().optional(),
  open: z.number().optional(),
  closed: z.number().optional(),
  keys: z.array(keyReport).optional(),
  join: joinReport.optional(),
  script: scriptReport.optional(),
  waiting: bySide.optional(),
  outbox: outboxReport.optional(),
  /** The store's estimate. */
  tableSize: z.number().optional(),
  /** Of the table that it gives. */
  rows: z.number().optional(),
  /** For a join of two tables: the rows of each side, the left ones that have no partner, and the pairs. */
  sides: bySide.optional(),
  alone: z.number().optional(),
  pairs: z.number().optional(),
  /** For a pattern, by step: the attempts that have got past it. */
  passed: z.array(z.number()).optional(),
});

const report = z.discriminatedUnion("type", [instanceReport, taskReport]);

/** Reports from which a view comes out as it was. */
export const savedViewSchema = z.object({
  runs: z.array(z.object({ run: z.string(), nodes: instanceReport.shape.nodes })),
  tasks: z.array(taskReport),
});

export type SavedView = z.infer<typeof savedViewSchema>;
export type NodeTotals = z.infer<typeof nodeTotals>;
export type InstanceReport = z.infer<typeof instanceReport>;
export type TaskReport = z.infer<typeof taskReport>;
export type KeyReport = z.infer<typeof keyReport>;
export type TelemetryReport = z.infer<typeof report>;

/** Null for whatever else may stand in the topic. */
export function readReport(text: string): TelemetryReport | null {
  try {
    return report.safeParse(parseJson(text)).data ?? null;
  } catch (error) {
    if (error instanceof SyntaxError) return null;
    throw error;
  }
}
