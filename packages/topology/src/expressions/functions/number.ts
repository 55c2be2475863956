import { isNumeric, type Json } from "../../json/json.ts";
import { finite, negate } from "../operators.ts";
import { type ExpressionFunction, isWhole } from "./function.ts";

const onDouble = (apply: (x: number) => number) => (x: Json) =>
  isNumeric(x) ? finite(apply(Number(x))) : null;

/** An integer past 2^53 is whole already, and keeps its digits. */
const toWhole = (apply: (x: number) => number) => (x: Json) =>
  typeof x === "bigint" ? x : onDouble(apply)(x);

/** Rounds the shortest decimal text of `x`, so that 1.005 gives 1.01, as Java's BigDecimal.valueOf does. */
function round(x: number, digits: number): number {
  const shift = (value: number, places: number) => {
    const [mantissa, exponent] = value.toExponential().split("e");
    return Number(`${mantissa}e${Number(exponent) + places}`);
  };
  const scaled = digits === 0 ? Math.abs(x) : shift(Math.abs(x), digits);
  if (scaled >= 2 ** 52) return x;
  const rounded = digits === 0 ? Math.round(scaled) : shift(Math.round(scaled), -digits);
  return x < 0 ? 0 - rounded : rounded;
}

const extreme =
  (beats: (a: number | bigint, b: number | bigint) => boolean) =>
  (...values: Json[]) => {
    let best: number | bigint | null = null;
    for (const value of values.flat()) {
      if (isNumeric(value) && (best === null || beats(value, best))) best = value;
    }
    return best;
  };

const onOne = (
  name: string,
  help: string,
  example: [string, number],
  run: (x: Json) => Json,
): ExpressionFunction => ({ name, params: ["number"], returns: "number", help, example, run });

export const numberFunctions: ExpressionFunction[] = [
  onOne("abs", "The number without its sign.", ["abs(-3)", 3], (x) =>
    isNumeric(x) ? (x < 0 ? negate(x) : x) : null,
  ),
  onOne("floor", "The next whole number down.", ["floor(2.7)", 2], toWhole(Math.floor)),
  onOne("ceil", "The next whole number up.", ["ceil(2.1)", 3], toWhole(Math.ceil)),
  {
    name: "round",
    params: ["number", "digits?"],
    returns: "number",
    help: "Rounds to this many decimals (0 to 15; by default 0). A half goes away from zero.",
    example: ["round(1.005, 2)", 1.01],
    run: (x, digits = 0) =>
      isWhole(digits) && digits >= 0 && digits <= 15 ? toWhole((value) => round(value, digits))(x) : null,
  },
  onOne("sqrt", "The square root.", ["sqrt(9)", 3], onDouble(Math.sqrt)),
  onOne("exp", "e to this power.", ["exp(0)", 1], onDouble(Math.exp)),
  onOne("ln", "The natural logarithm.", ["ln(1)", 0], onDouble(Math.log)),
  onOne("log10", "The logarithm to base 10.", ["log10(1000)", 3], onDouble(Math.log10)),
  {
    name: "pow",
    params: ["base", "exponent"],
    returns: "number",
    help: "The base to this power.",
    example: ["pow(2, 10)", 1024],
    run: (base, exponent) =>
      isNumeric(base) && isNumeric(exponent) ? finite(Number(base) ** Number(exponent)) : null,
  },
  {
    name: "min",
    params: ["...numbers"],
    returns: "number",
    help: "The lowest of the numbers, also of those in a list. Skips what isn't a number.",
    example: ["min(3, null, 2)", 2],
    run: extreme((a, b) => a < b),
  },
  {
    name: "max",
    params: ["...numbers"],
    returns: "number",
    help: "The highest of the numbers, also of those in a list. Skips what isn't a number.",
    example: ["max([3, 8], 5)", 8],
    run: extreme((a, b) => a > b),
  },
];
