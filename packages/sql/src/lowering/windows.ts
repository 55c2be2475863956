import { formatDuration, type JsonObject } from "@casement/topology";
import { Refusal } from "../model/refusal.ts";
import {
  booleanType,
  type Column,
  columnExpr,
  derive,
  type Expr,
  integerType,
  MAX_INLINED_SIZE,
  substitute,
  usesAny,
  usesOnly,
} from "../plan/expr.ts";
import type { Aggregate, Call, WindowShape, Windows } from "../plan/plan.ts";
import { partsOfCall } from "../plan/walk.ts";
import { allOf, whenTrue } from "../scalars/index.ts";
import { locationsOf, lowerGroups } from "./aggregates.ts";
import { lowerCalls } from "./calls.ts";
import { type Context, graceOf, through } from "./context.ts";
import { filter } from "./rows.ts";
import { fieldValue, plainValue, type Stream, type Value, valueFrom } from "./stream.ts";
import { moved } from "./window-columns.ts";

/** An aggregate by windows, with its expressions over the columns in front of those. */
interface Windowed {
  windows: Windows;
  groups: [Column, Expr][];
  calls: Call[];
  /** The conditions between the two. */
  conditions: Expr[];
}

function windowedOf(aggregate: Aggregate, context: Context): Windowed | undefined {
  let groups = [...aggregate.groups];
  let calls = aggregate.calls.filter(({ column }) => context.needed.has(column));
  let conditions: Expr[] = [];
  let plan = aggregate.input;
  for (; plan.op === "project" || plan.op === "filter"; plan = plan.input) {
    if (plan.op === "filter") conditions.push(...plan.conditions);
    if (plan.op === "filter") continue;
    const { values } = plan;
    const inline = (expr: Expr) => substitute(expr, values);
    groups = groups.map(([column, value]) => [column, inline(value)]);
    calls = calls.map((call) => ({
      ...call,
      of: call.of && inline(call.of),
      where: call.where && inline(call.where),
    }));
    conditions = conditions.map(inline);
  }
  if (plan.op !== "windows") return undefined;
  const bounds = new Set([plan.start, plan.end]);
  const [keys, others] = [groups.map(([, value]) => value), [...calls.flatMap(partsOfCall), ...conditions]];
  const fits =
    keys.some(({ column }) => column && bounds.has(column)) &&
    keys.every((key) => !usesAny(key, bounds) || usesOnly(key, bounds)) &&
    !others.some((expr) => usesAny(expr, bounds)) &&
    [...keys, ...others].every(({ size }) => size <= 10 * MAX_INLINED_SIZE);
  return fits ? { windows: plan, groups, calls, conditions } : undefined;
}

function shapeOptions(shape: WindowShape): JsonObject {
  if (shape.kind === "session") return { kind: "session", gap: formatDuration(shape.gapMs) };
  const { sizeMs, slideMs, offsetMs } = shape;
  const size = formatDuration(sizeMs);
  const offset = offsetMs > 0 && { offset: formatDuration(offsetMs) };
  return {
    ...(sizeMs === slideMs
      ? { kind: "tumbling", size }
      : { kind: "hopping", size, advance: formatDuration(slideMs) }),
    ...offset,
  };
}

/** The rows that WHERE removes still hold a session together, so its aggregates pass over them instead. */
function skipping(calls: Call[], conditions: Expr[], location: number): { calls: Call[]; kept: Expr[] } {
  if (conditions.length === 0) return { calls, kept: [] };
  const both = (own?: Expr) =>
    derive(booleanType, location, own ? [...conditions, own] : conditions, (parts) => ({
      code: allOf(parts.map(whenTrue)),
      isNullable: true,
    }));
  const column = { name: "rows", type: integerType };
  const hasRows = derive(booleanType, location, [columnExpr(column, location)], ([{ code }]) => ({
    code: `${code} > 0`,
    isNullable: false,
  }));
  return {
    calls: [...calls, { column, fn: "count", location } satisfies Call].map((call: Call) => ({
      ...call,
      where: both(call.where),
    })),
    kept: [hasRows],
  };
}

/** A window node, if the aggregate is by windows that can close. Otherwise it is left to be drawn as a table. */
export function lowerWindowed(aggregate: Aggregate, context: Context): Stream | undefined {
  const windowed = windowedOf(aggregate, context);
  if (!windowed) return undefined;
  const { windows, groups, conditions } = windowed;
  const { shape, start, end, location } = windows;
  const source = context.lower(windows.input);
  const time = plainValue(windows.time, source);
  if (shape.kind !== "session" && (source.time?.value !== time || (source.time?.graceMs ?? null) === null)) {
    const isOfCanvas = [...source.tables].some((table) => typeof table === "string");
    const remedy = isOfCanvas
      ? "To close them, make them by the event_time of events, and set Grace below."
      : "To close them, make them by the time column of events, and give that table a grace, as in WITH (time = 'at', grace = '10s').";
    context.remark(
      location,
      "These windows never close. Their rows are a table that keeps changing.",
      remedy,
    );
    return undefined;
  }
  const graceMs = graceOf(source, time, { what: "SESSION", location }, context);
  const bounds = new Set([start, end]);
  const keys = groups.filter(([, value]) => !usesAny(value, bounds));
  if (shape.kind === "session" && shape.partition) {
    const [own, wanted] = [keys.map(([, value]) => value), shape.partition].map((list) =>
      list.map((key) => plainValue(key, source)),
    );
    if (!own?.every((key) => key && wanted?.includes(key)) || !wanted?.every((key) => own.includes(key))) {
      const remedy = "Group by the same columns as in PARTITION BY, with window_start and window_end.";
      throw new Refusal(
        aggregate.location,
        "These groups aren't those that the sessions are made for.",
        remedy,
      );
    }
  }
  const isSession = shape.kind === "session";
  const input = isSession ? source : filter(source, conditions, context);
  const { calls, kept } = skipping(windowed.calls, isSession ? conditions : [], location);
  const fields = ["windowStart", "windowEnd", "retracted"];
  const { groupBy, values: groupValues } = lowerGroups(keys, input, fields);
  const { aggregates, values: results } = lowerCalls(calls, input, fields, false);
  const config = { ...shapeOptions(shape), groupBy, aggregates, grace: formatDuration(graceMs) };
  const name = `${input.name}_${isSession ? "sessions" : "windows"}`;
  const [first, last] = [
    fieldValue(["windowStart"], start.type, false),
    fieldValue(["windowEnd"], end.type, false),
  ];
  const result: Stream = {
    ...through(
      input,
      { type: "window", name, config, locations: [location, ...locationsOf(aggregate)] },
      context,
    ),
    fields,
    isBare: false,
    time: undefined,
    isKeyed: false,
    // As in Flink, a session ends a gap after its last row.
    values: new Map([
      [start, first],
      [end, isSession ? moved(last, shape.gapMs, location) : last],
    ]),
  };
  const own = groups.map(([column, value]): [Column, Value] => [
    column,
    groupValues.get(column) ?? valueFrom(value, result),
  ]);
  return filter(
    { ...result, values: new Map([...own, ...results]), unique: own.map(([, value]) => value) },
    kept,
    context,
  );
}
