// SQL's three truth values. Most places ask only whether a condition is TRUE, which takes the least code.

import type { Scalar } from "../../model/types.ts";
import { allOf, anyOf, choose, infix, not, unusedName } from "./syntax.ts";
import { arePresent, derived, naming, unlessNull } from "./values.ts";

const type = { name: "boolean" } as const;

/** Code that is true when the value is, and otherwise false or null. */
export function whenTrue(value: Scalar): string {
  return value.tests?.isTrue ?? value.code;
}

/** Code that is never null. */
export function is(wanted: boolean, value: Scalar): string {
  if (value.tests) return wanted ? value.tests.isTrue : value.tests.isFalse;
  if (value.code === "null") return "false";
  if (value.isNullable) return infix(value.code, "==", String(wanted));
  return wanted ? value.code : not(value.code);
}

/** A condition that is never NULL. */
export function certain(isTrue: string, isFalse = not(isTrue)): Scalar {
  return { code: isTrue, type, isNullable: false, tests: { isTrue, isFalse } };
}

/** A condition that is NULL when neither test holds. */
export function uncertain(isTrue: string, isFalse: string): Scalar {
  const code = choose(isTrue, "true", choose(isFalse, "false", "null"));
  return { code, type, isNullable: true, tests: { isTrue, isFalse } };
}

/** A condition that is NULL when an operand is, from code that is then false. */
export function strictTest(operands: Scalar[], code: string, tests?: Scalar["tests"]): Scalar {
  return {
    ...derived(unlessNull(operands, code), type, operands),
    tests: tests ?? { isTrue: code, isFalse: allOf([arePresent(operands), not(code)]) },
  };
}

export function negation(value: Scalar): Scalar {
  const tests = { isTrue: is(false, value), isFalse: is(true, value) };
  if (!value.isNullable) return certain(tests.isTrue, tests.isFalse);
  const name = "v";
  const code = isShort(tests)
    ? uncertain(tests.isTrue, tests.isFalse).code
    : naming(value.code, name, choose(`${name} == null`, "null", not(name)));
  return { code, type, isNullable: true, tests };
}

export const conjunction = (parts: Scalar[]) => junction(false, parts);
export const disjunction = (parts: Scalar[]) => junction(true, parts);

/** One part that is `decisive` settles the whole. */
function junction(decisive: boolean, parts: Scalar[]): Scalar {
  if (parts.length === 1 && parts[0]) return parts[0];
  const [some, every] = decisive ? [anyOf, allOf] : [allOf, anyOf];
  const truths = parts.map(whenTrue);
  const joined = some(truths);
  const tests = {
    // A lone part that is left over may be null.
    isTrue: truths.includes(joined) ? some(parts.map((part) => is(true, part))) : joined,
    isFalse: every(parts.map((part) => is(false, part))),
  };
  if (parts.every(({ isNullable }) => !isNullable)) return certain(tests.isTrue, tests.isFalse);
  const code = isShort(tests) ? uncertain(tests.isTrue, tests.isFalse).code : inHalves(decisive, parts);
  return { code, type, isNullable: true, tests };
}

/** Both tests together hold each operand twice, so only short ones may stand for the value. */
function isShort({ isTrue, isFalse }: NonNullable<Scalar["tests"]>): boolean {
  return isTrue.length + isFalse.length <= 200;
}

/** Holds each part once, and skips those after the decisive one, which may have guarded them. */
function inHalves(decisive: boolean, parts: Scalar[]): string {
  if (parts.length === 1 && parts[0]) return parts[0].code;
  const middle = parts.length >> 1;
  const [first, second] = [
    inHalves(decisive, parts.slice(0, middle)),
    inHalves(decisive, parts.slice(middle)),
  ];
  const a = unusedName(second);
  const b = unusedName(a);
  const rest = naming(second, b, `${b} == ${!decisive} ? ${a} : ${b}`);
  return naming(first, a, `${a} == ${decisive} ? ${decisive} : ${rest}`);
}
