import type { Scalar } from "../../model/types.ts";
import { call, choose, firstOf, infix, item, list } from "../code/syntax.ts";
import { whenTrue } from "../code/truth.ts";
import { derived, sharing } from "../code/values.ts";
import { unify, widen } from "../types/casts.ts";
import { types } from "../types/names.ts";
import { compare, orderable } from "./comparison.ts";

/** `results` has one more than `tests`, for ELSE. With a `subject`, the tests are values that it may equal. */
export function firstCase(subject: Scalar | undefined, tests: Scalar[], results: Scalar[]): Scalar {
  const { type, values } = unify(results);
  return sharing(subject ? unify([subject]).values : [], (shared?: Scalar) => {
    const conditions = tests.map((test) =>
      whenTrue(shared ? compare("=", shared, test) : widen(test, types.boolean)),
    );
    const code = values
      .map((value) => value.code)
      .reduceRight((otherwise, value, index) => choose(conditions[index] ?? "true", value, otherwise));
    return derived(code, type, values);
  });
}

export function coalesce(operands: Scalar[]): Scalar {
  const { type, values } = unify(operands);
  return {
    code: firstOf(values.map(({ code }) => code)),
    type,
    isNullable: values.every(({ isNullable }) => isNullable),
  };
}

export function nullIf(left: Scalar, right: Scalar): Scalar {
  const { type, values } = unify([left, right]);
  // Postgres compares whole numbers of two widths as they are, and widens all else.
  const isKept = type.name === "integer" && left.type.name === "integer";
  return sharing(values, (a, b) => ({
    code: choose(infix(a.code, "==", b.code), "null", a.code),
    type: isKept ? left.type : a.type,
    isNullable: true,
  }));
}

/** GREATEST and LEAST skip nulls. */
export function extreme(which: "min" | "max", operands: Scalar[]): Scalar {
  const { type, values } = unify(operands);
  const codes = values.map((value) => orderable(value).code);
  const isNullable = values.every((value) => value.isNullable);
  if (type.name === "boolean") return { code: call("boolean", call(which, ...codes)), type, isNullable };
  if (type.name !== "text") return { code: call(which, ...codes), type, isNullable };
  const sorted = call("sortBy", call("filter", list(codes), "v => v != null"), "v => v");
  return { code: item(which === "min" ? sorted : call("reverse", sorted), 0), type, isNullable };
}
