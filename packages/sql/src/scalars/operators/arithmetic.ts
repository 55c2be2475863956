import type { Scalar, SqlType } from "../../model/types.ts";
import { refuse } from "../code/refuse.ts";
import { call, choose, infix, minus, plus } from "../code/syntax.ts";
import { constant, derived, invalid, numberIn, orInvalid, sharing, textIn } from "../code/values.ts";
import { cast, unify, widen } from "../types/casts.ts";
import { isNumber, isTime, numericWith, scaleOf } from "../types/common.ts";
import { describeType, types } from "../types/names.ts";
import { dayMs, withoutMonths } from "../types/time-literals.ts";
import { movedBy, unchecked, withinYears } from "../types/time-range.ts";
import { refuseOperands } from "./comparison.ts";

export const arithmeticOperators = new Set(["+", "-", "*", "/", "%", "^"]);

/** Its operands and its result may be intervals with months. */
export function calculate(operator: string, left: Scalar, right: Scalar): Scalar {
  const [a, b] = [settle(operator, left, right), settle(operator, right, left)];
  const result = isNumber(a.type) && isNumber(b.type) ? onNumbers(operator, a, b) : onTimes(operator, a, b);
  return result ?? refuseOperands(operator, a, b);
}

/** Gives a quoted literal the type that Postgres would. */
function settle(operator: string, value: Scalar, { type: other }: Scalar): Scalar {
  if (value.type.name !== "unknown" || other.name === "unknown" || other.name === "text") return value;
  if (other.name === "timestamp" && operator === "+") return cast(value, types.interval);
  if (other.name === "interval" && (operator === "*" || operator === "/")) return widen(value, types.double);
  return other.name === "interval" && textIn(value) !== undefined ? cast(value, other) : widen(value, other);
}

function onNumbers(operator: string, a: Scalar, b: Scalar): Scalar | undefined {
  const { type } = unify([a, b]);
  if (operator === "^") return power(a, b);
  if (operator === "%" && type.name === "double") return undefined;
  const result = type.name === "numeric" ? numericWith(scaleAfter(operator, a, b)) : type;
  const write = (x: string, y: string) =>
    operator === "/" && type.name === "integer" ? call("div", x, y) : infix(x, operator, y);
  return operator === "/" || operator === "%"
    ? dividing(a, b, result, write)
    : derived(write(a.code, b.code), result, [a, b]);
}

function scaleAfter(operator: string, a: Scalar, b: Scalar): number | undefined {
  const [x, y] = [scaleOf(a.type), scaleOf(b.type)];
  if (x === undefined || y === undefined || operator === "/") return undefined;
  return operator === "*" ? x + y : Math.max(x, y);
}

export function dividing(
  a: Scalar,
  b: Scalar,
  type: SqlType,
  write: (a: string, b: string) => string,
): Scalar {
  if (numberIn(b)) return derived(write(a.code, b.code), type, [a]);
  return sharing([a, b], (x, y) => ({
    code: choose(infix(y.code, "==", 0), invalid("Division by zero", x), write(x.code, y.code)),
    type,
    isNullable: true,
  }));
}

export function power(base: Scalar, exponent: Scalar): Scalar {
  const type = unify([base, exponent]).type.name === "numeric" ? types.numeric : types.double;
  return sharing([base, exponent], (x, y) => ({
    code: orInvalid(call("pow", x.code, y.code), "A power was undefined or too large", x, y),
    type,
    isNullable: true,
  }));
}

function onTimes(operator: string, a: Scalar, b: Scalar): Scalar | undefined {
  const [x, y] = [a.type, b.type];
  const isSwapped = operator === "+" ? isTime(y) && !isTime(x) : operator === "*" && isNumber(x);
  if (isSwapped) return onTimes(operator, b, a);
  if (x.name === "interval" && isNumber(y)) return scaled(operator, a, b);
  if (operator !== "+" && operator !== "-") return undefined;

  const result = (type: SqlType, left = a, right = b.code) =>
    derived(right === "0" ? left.code : infix(left.code, operator, right), type, [left, b]);
  const sign = operator === "-" ? -1 : 1;
  const months = (b.months ?? 0) * sign;
  const amount = numberIn(b);
  const shifted = (type: SqlType, time: Scalar, by?: string) =>
    amount === 0
      ? result(type, time, by)
      : withinYears(result(type, unchecked(time), by), time.unchecked ? undefined : amount && amount * sign);
  if (x.name === "interval" && y.name === "interval") {
    const [first, second] = [numberIn(a), numberIn(b)];
    const sum =
      first === undefined || second === undefined
        ? result(x)
        : constant(plus(a.code, operator === "-" ? -second : second), x);
    return { ...sum, months: (a.months ?? 0) + months };
  }
  if (isTime(x) && y.name === "interval") {
    const type = x.name === "timestamp" && x.hasZone ? types.timestamptz : types.timestamp;
    return shifted(type, months === 0 ? a : movedBy((code) => call("addMonths", code, months), a));
  }
  if (x.name === "date" && y.name === "integer") return shifted(x, a, infix(b.code, "*", dayMs));
  if (operator === "+" || !isTime(x) || !isTime(y)) return undefined;
  if (x.name === "timestamp" || y.name === "timestamp") return result(types.interval);
  return derived(call("div", infix(a.code, "-", b.code), dayMs), types.integer, [a, b]);
}

function scaled(operator: string, interval: Scalar, factor: Scalar): Scalar | undefined {
  const { type, months } = interval;
  const isWhole = factor.type.name === "integer";
  const [ms, times] = [numberIn(interval), numberIn(factor)];
  if (
    operator === "*" &&
    isWhole &&
    ms !== undefined &&
    times !== undefined &&
    Number.isSafeInteger(ms * times)
  )
    return { ...constant(ms * times, type), months: (months ?? 0) * times };
  withoutMonths(interval);
  if (operator === "/") return dividing(interval, factor, type, (a, b) => call("round", infix(a, "/", b)));
  const product = infix(factor.code, "*", interval.code);
  return operator === "*"
    ? derived(isWhole ? product : call("round", product), type, [interval, factor])
    : undefined;
}

export function prefix(operator: string, value: Scalar): Scalar {
  const { code, type, months = 0 } = value;
  if (operator === "+" && isNumber(type)) return value;
  if (operator === "-" && (isNumber(type) || type.name === "interval"))
    return { ...derived(minus(code), type, [value]), months: -months };
  return refuse(
    `There is no operator ${operator} for ${describeType(type)}.`,
    operator === "-" || operator === "+" ? "Cast it to a number." : "Use a function, such as abs or sqrt.",
  );
}
