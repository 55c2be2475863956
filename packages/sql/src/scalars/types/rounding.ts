import { call, choose, infix } from "../code/syntax.ts";

/** The most decimals that `round` takes. */
const mostDigits = 15;

/** Applies a function for whole numbers at another decimal place. Multiplying is exact, where dividing is not. */
export function atPlace(name: "round" | "trunc", code: string, digits: number): string {
  if (digits === 0) return call(name, code);
  if (name === "round" && digits > 0 && digits <= mostDigits) return call(name, code, digits);
  return infix(call(name, infix(code, "*", Number(`1e${digits}`))), "*", Number(`1e${-digits}`));
}

/** Postgres rounds a double's half to the even neighbour. */
export function roundToEven(code: string): string {
  const isHalf = infix(call("abs", infix(code, "%", 1)), "==", 0.5);
  return choose(isHalf, infix(call("round", infix(code, "*", 0.5)), "*", 2), call("round", code));
}
