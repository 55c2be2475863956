import type { FuncCall, Node } from "libpg-query";
import { Refusal } from "../model/refusal.ts";
import { columnExpr, derive, type Expr } from "../plan/expr.ts";
import type { Field, Plan, WindowShape, Windows } from "../plan/plan.ts";
import { describeType, intervalMs, plus, wordsOf } from "../scalars/index.ts";
import { startOf } from "../syntax/tree.ts";
import type { Expressions } from "./expressions.ts";

/** The intervals that each takes after the time column. */
const intervals = new Map([
  ["tumble", ["size"]],
  ["hop", ["slide", "size"]],
  ["session", ["gap"]],
]);

const MAX_WINDOWS_OF_A_ROW = 10_000;

export function isWindowFunction(name: string | undefined): boolean {
  return intervals.has(name ?? "");
}

/** `args` are those of the call after the table, if it names one. */
export function bindWindows(call: FuncCall, args: Node[], input: Plan, expressions: Expressions): Windows {
  const { location = 0 } = call;
  const name = wordsOf(call.funcname).at(-1) ?? "";
  const wanted = intervals.get(name) ?? [];
  const [first] = args;
  const keys = name === "session" && first && "NamedArgExpr" in first ? first.NamedArgExpr.arg : undefined;
  const [column, ...lengths] = args.slice(keys ? 1 : 0);
  const most = wanted.length + (name === "session" ? 0 : 1);
  if (!column || lengths.length < wanted.length || lengths.length > most || "NamedArgExpr" in column) {
    const remedy = `Write ${name.toUpperCase()}(table, time column, ${wanted.join(", ")}).`;
    throw new Refusal(location, `These aren't the arguments of ${name.toUpperCase()}.`, remedy);
  }
  const time = expressions.value(column);
  if (time.type.name !== "timestamp") {
    const cause = `Windows need a timestamp, and this is ${describeType(time.type)}.`;
    throw new Refusal(
      time.location,
      cause,
      "Declare the column as TIMESTAMP, which also reads epoch numbers.",
    );
  }
  const [a = 0, b = 0, c = 0] = lengths.map((node, index) => {
    const ms = intervalMs(node);
    if (ms > 0 || index >= wanted.length) return ms;
    throw new Refusal(startOf(node), `The ${wanted[index]} must be above 0.`, "Write INTERVAL '1 minute'.");
  });
  const partition = keys && ("RowExpr" in keys ? (keys.RowExpr.args ?? []) : [keys]);
  const shape: WindowShape =
    name === "session"
      ? { kind: "session", gapMs: a, partition: partition?.map((key) => expressions.value(key)) }
      : hopping(name === "hop" ? [a, b, c] : [a, a, b], location);
  const [start, end] = [
    { name: "window_start", type: time.type },
    { name: "window_end", type: time.type },
  ];
  return { op: "windows", input, shape, time, start, end, location };
}

function hopping([slideMs, sizeMs, offset]: [number, number, number], location: number): WindowShape {
  if (slideMs > sizeMs)
    throw new Refusal(
      location,
      "The slide is longer than the size.",
      "Write HOP(table, column, slide, size).",
    );
  if (sizeMs / slideMs > MAX_WINDOWS_OF_A_ROW) {
    const cause = `A row would be in more windows than the limit of ${MAX_WINDOWS_OF_A_ROW}.`;
    throw new Refusal(location, cause, "Lengthen the slide.");
  }
  return { kind: "hopping", sizeMs, slideMs, offsetMs: ((offset % slideMs) + slideMs) % slideMs };
}

export function boundsOf({ start, end, location }: Windows): [Field, Field] {
  return [
    { name: start.name, value: columnExpr(start, location) },
    { name: end.name, value: columnExpr(end, location) },
  ];
}

/** Flink's `window_time`: the window's last millisecond. */
export function lastMoment(end: Expr): Expr {
  return derive(end.type, end.location, [end], ([value]) => ({
    code: plus(value.code, -1),
    isNullable: value.isNullable,
  }));
}
