import type { SqlType } from "../../model/types.ts";
import { refuse } from "../code/refuse.ts";
import { describeType, types } from "./names.ts";

/** Each type converts to those after it without a cast, and without a change to the value. */
const ladders: SqlType["name"][][] = [
  ["integer", "numeric", "double"],
  ["date", "timestamp"],
];

export function isNumber({ name }: SqlType): boolean {
  return name === "integer" || name === "numeric" || name === "double";
}

export function isTime({ name }: SqlType): boolean {
  return name === "date" || name === "timestamp";
}

export function widensTo(from: SqlType, to: SqlType): boolean {
  if (from.name === "array" && to.name === "array") return widensTo(from.of, to.of);
  if (from.name === to.name || from.name === "unknown") return true;
  return ladders.some(
    (ladder) => ladder.includes(from.name) && ladder.indexOf(from.name) < ladder.indexOf(to.name),
  );
}

/** The decimals that Postgres shows, if that is the same for all values. */
export function scaleOf(type: SqlType): number | undefined {
  return type.name === "integer" ? 0 : type.name === "numeric" ? type.scale : undefined;
}

export function numericWith(scale: number | undefined): SqlType {
  return scale === undefined ? types.numeric : { name: "numeric", scale };
}

/** The narrowest type that holds both, if there is one. */
export function widerOf(a: SqlType, b: SqlType): SqlType | undefined {
  if (a.name === "unknown" || b.name === "unknown") return a.name === "unknown" ? b : a;
  if (a.name === "array" && b.name === "array") {
    const of = widerOf(a.of, b.of);
    return of && { name: "array", of };
  }
  if (a.name === "integer" && b.name === "integer") return (a.bits ?? 64) > (b.bits ?? 64) ? a : b;
  const wider = widensTo(a, b) ? b : widensTo(b, a) ? a : undefined;
  if (wider?.name === "numeric") return numericWith(scaleOf(a) === scaleOf(b) ? scaleOf(a) : undefined);
  if (wider?.name !== "timestamp") return wider;
  return [a, b].some((type) => type.name === "timestamp" && type.hasZone)
    ? types.timestamptz
    : types.timestamp;
}

export function commonTypeOf(all: SqlType[]): SqlType {
  const common = all.reduce(
    (a, b) =>
      widerOf(a, b) ??
      refuse(`The types ${describeType(a)} and ${describeType(b)} can't be matched.`, castAdvice(a, b)),
    types.unknown,
  );
  return common.name === "unknown" || common.name === "text" ? types.text : common;
}

export function castAdvice(a: SqlType, b: SqlType): string {
  if ([a, b].some(({ name }) => name === "json")) return "Take text from the JSON with ->>, and cast that.";
  if ([a, b].some(isTime) && [a, b].some(isNumber))
    return "Use to_timestamp(seconds) for a time, or INTERVAL '10 seconds' for a length of time.";
  return `Cast one of them, as in x::${describeType(a.name === "text" || a.name === "unknown" ? b : a)}.`;
}
