import type { Scalar } from "../../model/types.ts";
import { anyOf, choose, infix } from "../code/syntax.ts";
import { invalid, orInvalid, sharing } from "../code/values.ts";

/** The times that the functions of expressions take. For any other they give a null that nothing counts. */
export const [firstMs, endMs] = [Date.UTC(1000, 0), Date.UTC(10_000, 0)];

const reason = "A time was moved outside the years 1000 to 9999";

/** A sum of a time and a shift, as a counted null outside those years. A shift that is known can pass only one end. */
export function withinYears(sum: Scalar, shiftMs: number | undefined): Scalar {
  const checked = sharing([sum], (time) => {
    const isOutside = anyOf([
      shiftMs === undefined || shiftMs < 0 ? infix(time.code, "<", firstMs) : "false",
      shiftMs === undefined || shiftMs > 0 ? infix(time.code, ">=", endMs) : "false",
    ]);
    return { code: choose(isOutside, invalid(reason, time), time.code), type: sum.type, isNullable: true };
  });
  return { ...checked, unchecked: { code: sum.code, isNullable: sum.isNullable } };
}

/** For a function that moves a time, and gives null by itself outside those years. */
export function movedBy(move: (code: string) => string, time: Scalar, type = time.type): Scalar {
  return sharing([time], (own) => ({ code: orInvalid(move(own.code), reason, own), type, isNullable: true }));
}

export function unchecked(value: Scalar): Scalar {
  return value.unchecked ? { ...value.unchecked, type: value.type } : value;
}
