import { groupNames } from "../aggregates/grouping.ts";
import { type Origin, windowBounds } from "../analysis/graph/origin.ts";
import { walkAst } from "../expressions/syntax/ast.ts";
import { nodesOfType, type Plan } from "../model/plan.ts";
import type { Json } from "../values/json/json.ts";

const IDENTIFIER = /(^|_)(id|ID|year|zip)$|[a-z](Id|ID)$/;
/** Seconds, milliseconds, microseconds and nanoseconds, for each millisecond. */
const TIME_UNITS = [0.001, 1, 1000, 1_000_000];
/** In 1973. Times before it are too small to be told from amounts. */
const EARLIEST_MS = 1e11;
const NEAR_MS = 90 * 86_400_000;

/** The fields that say when a row happened, or whose it is. */
export function labelFieldsOf(plan: Plan, origin: Origin | null): string[] {
  const fields = [...windowBounds];
  for (const { time, key } of nodesOfType(plan, "source")) {
    if (time) walkAst(time.ast, (part) => part.kind === "field" && fields.push(part.name));
    if (key?.ast.kind === "field") fields.push(key.ast.name);
  }
  if (!origin) return [...new Set(fields)];
  if ("groupFields" in origin.node) fields.push(...groupNames(origin.node));
  const names = [...new Set(fields)].map((field) => origin.nameOf(field) ?? field);
  return names.filter((name) => !origin.aggregates.some(({ as }) => as === name));
}

/** Whether a number says how much, and is no time, key or id. `timestamp` is that of its row. */
export function isQuantity(name: string, value: Json, timestamp: number, labelFields: string[]): boolean {
  const lower = name.toLowerCase();
  if (IDENTIFIER.test(name) || labelFields.some((field) => field.toLowerCase() === lower)) return false;
  if (timestamp < EARLIEST_MS || (typeof value !== "number" && typeof value !== "bigint")) return true;
  return TIME_UNITS.every((unit) => Math.abs(Number(value) / unit - timestamp) > NEAR_MS);
}
