import { ceil, floor, negated, round, wholeQuotient } from "../../values/json/arithmetic.ts";
import { isNumeric, type Numeric, toDouble } from "../../values/json/decimal.ts";
import type { Json } from "../../values/json/json.ts";
import { compareNumbers, toExact } from "../../values/json/numbers.ts";
import { finite } from "../operators.ts";
import { type ExpressionFunction, isWhole } from "./function.ts";

const exactly = (apply: (x: Numeric) => Json) => (x: Json) => (isNumeric(x) ? apply(x) : null);

const onDouble = (apply: (x: number) => number) => exactly((x) => finite(apply(toDouble(x))));

/** The lowest for a sign of -1, and the highest for 1. */
const extreme =
  (sign: number) =>
  (...values: Json[]) => {
    let best: Numeric | null = null;
    for (const value of values.flat()) {
      if (isNumeric(value) && (best === null || compareNumbers(value, best) * sign > 0)) best = value;
    }
    return best;
  };

function formatNumber(x: Json, digits?: Json): Json {
  if (!isNumeric(x)) return null;
  if (digits === undefined) return toExact(x).toFixed();
  if (!isWhole(digits) || digits < 0 || digits > 100) return null;
  return toExact(round(x, digits)).toFixed(digits);
}

const onOne = (
  name: string,
  help: string,
  example: [string, number],
  run: (x: Json) => Json,
): ExpressionFunction => ({ name, params: ["number"], returns: "number", help, example, run });

export const numberFunctions: ExpressionFunction[] = [
  onOne(
    "abs",
    "The number without its sign.",
    ["abs(-3)", 3],
    exactly((x) => (compareNumbers(x, 0) < 0 ? negated(x) : x)),
  ),
  onOne("floor", "The next whole number down.", ["floor(2.7)", 2], exactly(floor)),
  onOne("ceil", "The next whole number up.", ["ceil(2.1)", 3], exactly(ceil)),
  {
    name: "round",
    params: ["number", "digits?"],
    returns: "number",
    help: "Rounds to this many decimals (0 to 15; by default 0). A half goes away from zero.",
    example: ["round(1.005, 2)", 1.01],
    run: (x, digits = 0) =>
      isNumeric(x) && isWhole(digits) && digits >= 0 && digits <= 15 ? round(x, digits) : null,
  },
  onOne(
    "trunc",
    "The number without its fraction.",
    ["trunc(-2.7)", -2],
    exactly((x) => (compareNumbers(x, 0) < 0 ? ceil(x) : floor(x))),
  ),
  onOne(
    "sign",
    "-1, 0 or 1, for a number below, at or above zero.",
    ["sign(-3)", -1],
    exactly((x) => Math.sign(compareNumbers(x, 0))),
  ),
  {
    name: "div",
    params: ["x", "y"],
    returns: "number",
    help: "x divided by y, without the fraction. It is exact, and % gives what is left.",
    example: ["div(-7, 2)", -3],
    run: (x, y) => (isNumeric(x) && isNumeric(y) ? wholeQuotient(x, y) : null),
  },
  {
    name: "formatNumber",
    params: ["number", "digits?"],
    returns: "text",
    help: "The number as text with no exponent, and with exactly this many decimals (0 to 100) if you give them.",
    example: ["formatNumber(7.5, 2)", "7.50"],
    run: formatNumber,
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
      isNumeric(base) && isNumeric(exponent) ? finite(toDouble(base) ** toDouble(exponent)) : null,
  },
  {
    name: "min",
    params: ["...numbers"],
    returns: "number",
    help: "The lowest of the numbers, also of those in a list. Skips what isn't a number.",
    example: ["min(3, null, 2)", 2],
    run: extreme(-1),
  },
  {
    name: "max",
    params: ["...numbers"],
    returns: "number",
    help: "The highest of the numbers, also of those in a list. Skips what isn't a number.",
    example: ["max([3, 8], 5)", 8],
    run: extreme(1),
  },
];
