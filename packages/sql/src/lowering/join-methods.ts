import { formatDuration, type JsonObject, quote } from "@casement/topology";
import { Refusal } from "../model/refusal.ts";
import type { Expr } from "../plan/expr.ts";
import type { Join } from "../plan/plan.ts";
import { asTable, type Context, graceOf } from "./context.ts";
import { hasOnePartner, intervalOf, type KeyPart, keyPartsOf } from "./join-conditions.ts";
import { projected } from "./rows.ts";
import { historyOf } from "./sources.ts";
import { combined, plainValue, type Stream, valueAt } from "./stream.ts";

/** Which of the join node's ways gives SQL's rows, with the least state. */
export interface Method {
  left: Stream;
  right: Stream;
  options: JsonObject;
  keys: KeyPart[];
  /** The conditions that the options take care of. */
  settled?: Expr[];
  /** What the result has of its own. */
  gives: Pick<Stream, "kind" | "pace" | "time">;
}

const DEFAULT_HISTORY_MS = 86_400_000;

export function methodOf(join: Join, context: Context): Method {
  const { kind, conditions, asOf, location } = join;
  let left = context.lower(join.left);
  if (asOf && left.kind === "table") {
    const remedy = "Leave it out, and the result follows both sides.";
    throw new Refusal(
      asOf.location,
      "FOR SYSTEM_TIME AS OF needs events on the left, and these rows can change.",
      remedy,
    );
  }
  if (asOf?.time) return asOfTime(join, asOf.time, left, context);
  let right = context.lower(join.right);
  const keys = keyPartsOf(conditions, left, right);
  const { pace } = combined([left, right]);

  // A file that is read to its end first is the same for every event.
  const isFixed =
    left.pace === "live" &&
    right.pace === "static" &&
    ![...right.tables].some((table) => left.tables.has(table));
  if (asOf || (left.kind === "events" && kind !== "outer" && isFixed)) {
    const options = { with: "table", ...(isFixed && { loadFirst: true }) };
    const gives = { kind: left.kind, pace: isFixed ? left.pace : "mixed", time: left.time } as const;
    return { left, right: asTable(right, location, context), options, keys, gives };
  }
  if (left.kind === "events" && right.kind === "events") {
    const gives = { kind: "events", pace, time: undefined } as const;
    const within = kind === "semi" ? undefined : withinInterval(join, left, right, context);
    if (within) return { left, right, keys, gives, ...within };
    if (kind === "inner") return { left, right, options: { with: "stream", within: "forever" }, keys, gives };
  }
  [left, right] = [asTable(left, location, context), asTable(right, location, context)];
  return { left, right, options: { with: "table" }, keys, gives: { kind: "table", pace, time: undefined } };
}

function withinInterval(
  join: Join,
  left: Stream,
  right: Stream,
  context: Context,
): Pick<Method, "options" | "settled"> | undefined {
  const interval = intervalOf(join.conditions, left, right);
  if (!interval || !left.time || !right.time || left.time.isHeld || right.time.isHeld) return undefined;
  if (left.time.graceMs === null || right.time.graceMs === null) {
    const remedy = "Give both tables one, as in WITH (grace = '10s').";
    context.remark(
      join.location,
      "This join keeps every row, as without a grace a partner may come at any time.",
      remedy,
    );
    return undefined;
  }
  const { fromMs, toMs } = interval;
  const [before, after] = [formatDuration(Math.max(0, -fromMs)), formatDuration(Math.max(0, toMs))];
  const grace = formatDuration(Math.max(left.time.graceMs, right.time.graceMs));
  return {
    options: { with: "stream", ...(before === after ? { within: before } : { before, after }), grace },
    settled: fromMs <= 0 && toMs >= 0 ? interval.conditions : [],
  };
}

function asOfTime(join: Join, time: Expr, left: Stream, context: Context): Method {
  const location = join.asOf?.location ?? join.location;
  const step = { what: "FOR SYSTEM_TIME AS OF", location };
  const leftGraceMs = graceOf(left, plainValue(time, left), step, context);
  const use = join.right;
  const table = use.op === "project" && use.input.op === "scan" ? use.input.table : undefined;
  const history = table && historyOf(table, context);
  if (use.op !== "project" || !table || !history?.time || table.primaryKey.length === 0) {
    const remedy =
      "Declare it with a PRIMARY KEY and a time, or write AS OF PROCTIME() for its present rows.";
    throw new Refusal(location, "The right side keeps no versions by time.", remedy);
  }
  const unique = table.primaryKey.map((column) => valueAt(history, column));
  const right = projected(use, { ...history, unique }, context);
  const isOfKey = (part: KeyPart) =>
    !part.isNullSafe && unique.some((value) => value === plainValue(part.right, right));
  const all = keyPartsOf(join.conditions, left, right).filter(isOfKey);
  const keys = all.filter(
    (part, index) => all.findIndex((other) => other.right.column === part.right.column) === index,
  );
  if (!hasOnePartner(keys, right)) {
    const remedy = `Compare ${table.primaryKey.map(({ name }) => name).join(" and ")} with = in ON.`;
    throw new Refusal(
      location,
      `The versions of ${quote(table.name)} are found by its whole primary key.`,
      remedy,
    );
  }
  // One more millisecond, so that a version of the very same time is still waited for.
  const graceMs = Math.max(leftGraceMs, graceOf(history, history.time.value, step, context)) + 1;
  const options = {
    with: "table",
    asOf: true,
    grace: formatDuration(graceMs),
    ...(2 * graceMs > DEFAULT_HISTORY_MS && { history: formatDuration(2 * graceMs) }),
  };
  return {
    left,
    right,
    options,
    keys,
    gives: { kind: "events", pace: "live", time: left.time && { ...left.time, graceMs, isHeld: true } },
  };
}
