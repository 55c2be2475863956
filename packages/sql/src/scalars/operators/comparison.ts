import type { Scalar } from "../../model/types.ts";
import { refuse } from "../code/refuse.ts";
import { allOf, call, infix, list, unusedName } from "../code/syntax.ts";
import { certain, conjunction, disjunction, is, negation, strictTest, uncertain } from "../code/truth.ts";
import { arePresent, derived, sharing } from "../code/values.ts";
import { unify, widen } from "../types/casts.ts";
import { castAdvice, widerOf } from "../types/common.ts";
import { describeType, types } from "../types/names.ts";
import { unchecked } from "../types/time-range.ts";

const opposites = { "=": "<>", "<>": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<" } as const;
export type Comparison = keyof typeof opposites;

export function isComparison(operator: string): operator is Comparison {
  return Object.hasOwn(opposites, operator);
}

export function refuseOperands(operator: string, a: Scalar, b: Scalar): never {
  const isJoining =
    operator === "+" && [a, b].every(({ type }) => type.name === "text" || type.name === "unknown");
  return refuse(
    `There is no operator ${describeType(a.type)} ${operator} ${describeType(b.type)}.`,
    isJoining ? "Join text with ||." : castAdvice(a.type, b.type),
  );
}

function alike(operator: string, a: Scalar, b: Scalar): Scalar[] {
  return widerOf(a.type, b.type) ? unify([a, b]).values : refuseOperands(operator, a, b);
}

/** A value that `<` puts in Postgres' order. */
export function orderable(value: Scalar): Scalar {
  const { name } = value.type;
  if (name === "json" || name === "array")
    refuse(
      `Values of type ${describeType(value.type)} can't be put in order.`,
      "Compare one of their parts.",
    );
  return name === "boolean" ? derived(call("number", value.code), types.integer, [value]) : value;
}

export function compare(operator: Comparison, left: Scalar, right: Scalar): Scalar {
  const operands = alike(operator, unchecked(left), unchecked(right));
  return sharing(operator === "=" || operator === "<>" ? operands : operands.map(orderable), (a, b) =>
    strictTest([a, b], plainly(operator, a, b), {
      isTrue: holds(operator, a, b),
      isFalse: holds(opposites[operator], a, b),
    }),
  );
}

function plainly(operator: Comparison, a: Scalar, b: Scalar): string {
  return infix(a.code, operator === "=" ? "==" : operator === "<>" ? "!=" : operator, b.code);
}

/** Casement's `<` is false for null already, but its null equals null and differs from all else. */
function holds(operator: Comparison, a: Scalar, b: Scalar): string {
  if (a.code === "null" || b.code === "null") return "false";
  const guarded = operator === "<>" ? [a, b] : operator === "=" && b.isNullable ? [a] : [];
  return allOf([plainly(operator, a, b), arePresent(guarded)]);
}

export function isNotDistinct(left: Scalar, right: Scalar): Scalar {
  const [a = left, b = right] = alike("=", left, right);
  return certain(plainly("=", a, b), plainly("<>", a, b));
}

export function between(value: Scalar, low: Scalar, high: Scalar, isSymmetric: boolean): Scalar {
  return sharing([value, low, high].map(unchecked), (x, a, b) => {
    const within = (from: Scalar, to: Scalar) => conjunction([compare(">=", x, from), compare("<=", x, to)]);
    return isSymmetric ? disjunction([within(a, b), within(b, a)]) : within(a, b);
  });
}

export function isAmong(value: Scalar, candidates: Scalar[]): Scalar {
  const [sought = value, ...items] = unify([value, ...candidates]).values;
  const mayHoldNull = items.some(({ isNullable }) => isNullable);
  const whole = derived(list(items.map(({ code }) => code)), { name: "array", of: sought.type }, []);
  return sharing([sought, whole], (x, all) => {
    const [found, missing] = [infix(x.code, "in", all.code), infix(x.code, "not in", all.code)];
    if (!mayHoldNull)
      return strictTest([x], found, { isTrue: found, isFalse: allOf([missing, arePresent([x])]) });
    return uncertain(
      allOf([found, arePresent([x])]),
      allOf([missing, arePresent([x]), infix("null", "not in", all.code)]),
    );
  });
}

/** `x = ANY (array)`, or ALL. */
export function compareWithItems(
  operator: Comparison,
  quantifier: "any" | "all",
  value: Scalar,
  array: Scalar,
): Scalar {
  if (quantifier === "all") return negation(compareWithItems(opposites[operator], "any", value, array));
  const whole =
    array.type.name === "unknown" ? widen(array, { name: "array", of: unify([value]).type }) : array;
  if (whole.type.name !== "array")
    refuse(
      `ANY and ALL need an array, and this is ${describeType(whole.type)}.`,
      "Write x = ANY (ARRAY[1, 2]) or x IN (1, 2).",
    );
  const type = whole.type.of;
  return sharing([value, whole], (x, items) => {
    const name = unusedName(x.code);
    const test = compare(operator, x, { code: name, type, isNullable: true });
    return uncertain(
      call("any", items.code, `${name} => ${is(true, test)}`),
      call("all", items.code, `${name} => ${is(false, test)}`),
    );
  });
}
