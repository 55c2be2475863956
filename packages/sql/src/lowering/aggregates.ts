import { formatDuration, type JsonObject } from "@casement/topology";
import { Refusal } from "../model/refusal.ts";
import { type Column, type Expr, integerType } from "../plan/expr.ts";
import type { Aggregate, Rank, Running } from "../plan/plan.ts";
import { lowerCalls } from "./calls.ts";
import { type Context, graceOf, through } from "./context.ts";
import { fieldValue, newField, partitionCode, plainValue, type Stream, type Value, write } from "./stream.ts";

/** Named groups, in which null is a group like any other. Their names are added to `fields`. */
export function lowerGroups(groups: [Column, Expr][], input: Stream, fields: string[]) {
  const groupBy: JsonObject = {};
  const values = new Map<Column, Value>();
  for (const [column, expr] of groups) {
    const { code, isNullable } = write(expr, input);
    const name = newField(column.name, fields);
    groupBy[name] = code;
    values.set(column, fieldValue([name], column.type, isNullable));
  }
  return { groupBy, values };
}

export function locationsOf({ location, calls }: Aggregate | Running): number[] {
  return [location, ...calls.map((call) => call.location)];
}

export function lowerAggregate(aggregate: Aggregate, context: Context): Stream {
  const input = context.lower(aggregate.input);
  const fields: string[] = [];
  const isTotal = aggregate.groups.size === 0;
  const groups = lowerGroups([...aggregate.groups], input, fields);
  const calls = aggregate.calls.filter(({ column }) => context.needed.has(column));
  const by = fields.length > 2 ? "groups" : `by_${fields.join("_")}`;
  const name = `${input.name}_${isTotal ? "total" : calls.length === 0 ? "distinct" : by}`;
  const { aggregates, values } = lowerCalls(calls, input, fields, isTotal);
  const config = { groupBy: groups.groupBy, aggregates, ...(isTotal && { keepEmpty: true }) };
  return {
    ...through(input, { type: "aggregate", name, config, locations: locationsOf(aggregate) }, context),
    kind: "table",
    values: new Map([...groups.values, ...values]),
    fields,
    isBare: true,
    time: undefined,
    unique: [...groups.values.values()],
    isKeyed: true,
    hasGroupKey: true,
    // The row over no input is there only after the first step, too late for an event that looks it up.
    pace: isTotal ? "mixed" : input.pace,
  };
}

export function lowerRank(
  { input: plan, partition, order, hasTies, column, limit, location }: Rank,
  context: Context,
): Stream {
  const input = context.lower(plan);
  if (!context.needed.has(column) && limit === undefined) return input;
  if (limit === undefined) {
    const remedy =
      "Select it in a subquery and filter that, as in WHERE place <= 10. To number events, use count(*) OVER (ORDER BY time ROWS UNBOUNDED PRECEDING).";
    throw new Refusal(
      location,
      `${column.name.toUpperCase()} needs a highest place, as each new row may move all others.`,
      remedy,
    );
  }
  const orderBy = order.map(({ by, isDescending, areNullsFirst }) => {
    const { code, isNullable } = write(by, input);
    return {
      by: code,
      ...(isDescending && { descending: true }),
      ...(areNullsFirst && isNullable && { nullsFirst: true }),
    };
  });
  const [fields, values] = [[...input.fields], new Map(input.values)];
  const config: JsonObject = { n: limit, orderBy: orderBy.length > 0 ? orderBy : [{ by: "0" }] };
  if (partition.length > 0) config.groupBy = partitionCode(partition.map((part) => write(part, input)));
  if (hasTies) config.ties = true;
  if (context.needed.has(column)) {
    config.rankAs = newField(column.name, fields);
    values.set(column, fieldValue([config.rankAs], integerType, false));
  }
  const keys = partition.map((part) => plainValue(part, input));
  const isOneEach = limit === 1 && !hasTies && keys.every((key) => key !== undefined);
  const locations = [location, ...order.map(({ by }) => by.location)];
  const top = through(input, { type: "top", name: `${input.name}_top`, config, locations }, context);
  return {
    ...top,
    kind: "table",
    fields,
    values,
    time: undefined,
    unique: isOneEach ? keys : input.unique,
    isKeyed: false,
  };
}

export function lowerRunning(running: Running, context: Context): Stream {
  const { partition, time, frame, location } = running;
  const input = context.lower(running.input);
  const calls = running.calls.filter(({ column }) => context.needed.has(column));
  if (calls.length === 0) return input;
  const graceMs = graceOf(input, plainValue(time, input), { what: "OVER with ORDER BY", location }, context);
  const fields = [...input.fields];
  const { aggregates, values } = lowerCalls(calls, input, fields, !frame.hasCurrent);
  const config = {
    groupBy: partitionCode(partition.map((part) => write(part, input))),
    ...(frame.rows !== undefined && { rows: frame.rows }),
    ...(frame.sizeMs !== undefined && { size: formatDuration(frame.sizeMs) }),
    ...(!frame.hasCurrent && { current: false }),
    ...(frame.hasPeers && { peers: true }),
    aggregates,
    ...(graceMs > 0 && { grace: formatDuration(graceMs) }),
  };
  const name = `${input.name}_running`;
  return {
    ...through(input, { type: "running", name, config, locations: locationsOf(running) }, context),
    fields,
    values: new Map([...input.values, ...values]),
    time: input.time && { ...input.time, isHeld: true },
  };
}
