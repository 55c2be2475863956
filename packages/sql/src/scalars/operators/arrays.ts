import type { Scalar } from "../../model/types.ts";
import { refuse } from "../code/refuse.ts";
import { allOf, call, infix, item, list, plus, unusedName } from "../code/syntax.ts";
import { strictTest } from "../code/truth.ts";
import { arePresent, derived, numberIn, sharing, unlessNull } from "../code/values.ts";
import { assign, unify, widen } from "../types/casts.ts";
import { isNumber } from "../types/common.ts";
import { describeType, types } from "../types/names.ts";

export function arrayOf(items: Scalar[]): Scalar {
  const { type, values } = unify(items);
  if (type.name === "array") refuse("An array can have only one dimension.", "Use JSONB for nested lists.");
  return derived(list(values.map(({ code }) => code)), { name: "array", of: type }, []);
}

function asIndex(value: Scalar): Scalar {
  return isNumber(value.type) && value.type.name !== "integer"
    ? assign(value, types.integer)
    : widen(value, types.integer);
}

function itemType({ type }: Scalar) {
  if (type.name === "array") return type.of;
  return refuse(
    `A value of type ${describeType(type)} takes no subscript.`,
    "Use substr for a part of text.",
  );
}

export function subscript(array: Scalar, index: Scalar): Scalar {
  const [type, at] = [itemType(array), plus(asIndex(index).code, -1)];
  return { code: array.items?.[Number(at)] ?? item(array.code, at), type, isNullable: true };
}

/** For a position that `slice` must not count from the end. It is 0 for null. */
export function atLeastZero(code: string): string {
  const known = numberIn({ code, type: types.integer, isNullable: false });
  return known === undefined ? call("max", code, 0) : String(Math.max(known, 0));
}

export function subarray(array: Scalar, from: Scalar, to: Scalar | undefined): Scalar {
  itemType(array);
  return sharing([from, to ?? []].flat().map(asIndex), (...bounds) => {
    const positions = bounds.map(({ code }, index) => atLeastZero(plus(code, index - 1)));
    return derived(unlessNull(bounds, call("slice", array.code, ...positions)), array.type, [
      array,
      ...bounds,
    ]);
  });
}

function sharesItems(quantifier: "any" | "all", left: Scalar, right: Scalar): Scalar {
  return sharing(unify([left, right]).values, (whole, part) => {
    const name = unusedName(whole.code);
    const test = call(
      quantifier,
      part.code,
      `${name} => ${name} != null && ${infix(name, "in", whole.code)}`,
    );
    return strictTest([whole, part], allOf([arePresent([whole]), test]));
  });
}

/** For an array on either side. */
export const arrayOperators = new Map<string, (left: Scalar, right: Scalar) => Scalar>([
  ["@>", (left, right) => sharesItems("all", left, right)],
  ["<@", (left, right) => sharesItems("all", right, left)],
  ["&&", (left, right) => sharesItems("any", left, right)],
]);
