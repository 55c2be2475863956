import { type Expr, isEquality, orient, usesOnly } from "../plan/expr.ts";
import { keyCode, plainValue, type Stream, write } from "./stream.ts";

export interface KeyPart {
  left: Expr;
  right: Expr;
  isNullSafe: boolean;
  condition: Expr;
}

function sidesOf(condition: Expr, left: Stream, right: Stream): Expr["comparison"] {
  const isOf =
    ({ values }: Stream) =>
    (side: Expr) =>
      side.uses.size > 0 && usesOnly(side, values);
  return orient(condition, isOf(left), isOf(right));
}

/** The equalities between the sides, in the order of the right side's own key if they cover it. */
export function keyPartsOf(conditions: Expr[], left: Stream, right: Stream): KeyPart[] {
  const parts = conditions.flatMap((condition) => {
    const sides = sidesOf(condition, left, right);
    return sides && isEquality(sides.operator)
      ? { ...sides, isNullSafe: sides.operator === "same", condition }
      : [];
  });
  const own: unknown[] = right.unique ?? [];
  const place = (part: KeyPart) => own.indexOf(plainValue(part.right, right));
  return parts.toSorted((a, b) => place(a) - place(b));
}

export function keyOf(parts: KeyPart[], side: "left" | "right", stream: Stream): string {
  return keyCode(
    parts.map((part) => write(part[side], stream)),
    parts.map(({ isNullSafe }) => isNullSafe),
  );
}

/** Whether a left row can have one partner at most. */
export function hasOnePartner(parts: KeyPart[], right: Stream): boolean {
  return (
    right.unique?.every((value) => parts.some((part) => plainValue(part.right, right) === value)) ?? false
  );
}

/** Whether the right rows are kept under the join's key anyway. */
export function isOwnKey(parts: KeyPart[], right: Stream): boolean {
  const isWhole =
    right.isKeyed === true && hasOnePartner(parts, right) && parts.length === right.unique?.length;
  const [only, second] = parts;
  if (!only || second) return isWhole;
  const mayDiffer = right.hasGroupKey && ["text", "array"].includes(only.right.type.name);
  return isWhole && !only.isNullSafe && !mayDiffer;
}

export interface Interval {
  /** The least and the most by which the right time may be later than the left. Both are included. */
  fromMs: number;
  toMs: number;
  /** The conditions that say so. */
  conditions: Expr[];
}

/** How far apart the conditions let the times of two streams of events be, if they bound that both ways. */
export function intervalOf(conditions: Expr[], left: Stream, right: Stream): Interval | undefined {
  const interval: Interval = { fromMs: -Infinity, toMs: Infinity, conditions: [] };
  const shiftOf = ({ offset }: Expr, { time, values }: Stream) =>
    time && offset?.from && values.get(offset.from) === time.value ? offset.by : Number.NaN;
  for (const condition of conditions) {
    const sides = sidesOf(condition, left, right);
    const apart = sides ? shiftOf(sides.left, left) - shiftOf(sides.right, right) : Number.NaN;
    if (!sides || Number.isNaN(apart)) continue;
    const { operator } = sides;
    if (!operator.startsWith("<"))
      interval.toMs = Math.min(interval.toMs, operator === ">" ? apart - 1 : apart);
    if (!operator.startsWith(">"))
      interval.fromMs = Math.max(interval.fromMs, operator === "<" ? apart + 1 : apart);
    interval.conditions.push(condition);
  }
  return Number.isFinite(interval.toMs - interval.fromMs) ? interval : undefined;
}
