import type { Scalar } from "../../model/types.ts";
import { refuse } from "../code/refuse.ts";
import { call, infix } from "../code/syntax.ts";
import { derived, numberIn } from "../code/values.ts";
import { calculate, dividing, power } from "../operators/arithmetic.ts";
import { numericWith } from "../types/common.ts";
import { types } from "../types/names.ts";
import { atPlace, roundToEven } from "../types/rounding.ts";
import { type Definition, define, giving, partial, sameAs } from "./definition.ts";

const { double, numeric } = types;
const whole = numericWith(0);

function toDigits(name: "round" | "trunc") {
  return (number: Scalar, digits: Scalar): Scalar => {
    const count = numberIn(digits);
    if (count === undefined || Math.abs(count) > 100)
      refuse(`The digits of ${name} must be written out, from -100 to 100.`, `Write ${name}(x, 2).`);
    return derived(atPlace(name, number.code, count), numericWith(Math.max(0, count)), [number]);
  };
}

/** Postgres has these for numeric and for double precision, and takes the second for a whole number. */
function forBoth(
  signature: string,
  help: string,
  translate: (type: Scalar["type"]) => Definition["translate"],
  exact = whole,
) {
  return define(signature, ["double"], help, (number) =>
    translate(number.type.name === "numeric" ? exact : double)(number),
  );
}

const inexact = (name: string, own: string, help: string) =>
  forBoth(
    `${name}(number)`,
    help,
    (type) => partial(type, `A number was out of range for ${name}`, (x) => call(own, x)),
    numeric,
  );

export const numberFunctions: Definition[] = [
  define("abs(number)", ["double"], "The number without its sign.", (x) => sameAs("abs", x.type)(x)),
  forBoth("sign(number)", "-1, 0 or 1.", (type) => sameAs("sign", type)),
  forBoth("floor(number)", "The next whole number down.", (type) => sameAs("floor", type)),
  ...["ceil", "ceiling"].map((name) =>
    forBoth(`${name}(number)`, "The next whole number up.", (type) => sameAs("ceil", type)),
  ),
  define(
    "round(number)",
    ["double"],
    "The nearest whole number. A half goes away from zero, but a double's to the even neighbour.",
    (x) =>
      (x.type.name === "double"
        ? giving(double, roundToEven)
        : sameAs("round", x.type.name === "numeric" ? whole : double))(x),
  ),
  define("round(number, digits)", ["double", "integer"], "Rounds to this many decimals.", toDigits("round")),
  forBoth("trunc(number)", "The number without its fraction.", (type) => sameAs("trunc", type)),
  define(
    "trunc(number, digits)",
    ["double", "integer"],
    "Cuts off after this many decimals.",
    toDigits("trunc"),
  ),
  define("mod(x, y)", ["numeric", "numeric"], "The remainder, with the sign of x.", (x, y) =>
    calculate("%", x, y),
  ),
  define("div(x, y)", ["numeric", "numeric"], "The quotient without its fraction.", (x, y) =>
    dividing(x, y, whole, (a, b) => call("div", a, b)),
  ),
  ...["power", "pow"].map((name) =>
    define(`${name}(base, exponent)`, ["double", "double"], "The base to this power.", power),
  ),
  inexact("sqrt", "sqrt", "The square root."),
  inexact("exp", "exp", "e to this power."),
  inexact("ln", "ln", "The natural logarithm."),
  ...["log", "log10"].map((name) => inexact(name, "log10", "The logarithm to base 10.")),
  define(
    "log(base, numeric)",
    ["numeric", "numeric"],
    "The logarithm to this base.",
    partial(numeric, "A number was out of range for log", (base, x) =>
      infix(call("ln", x), "/", call("ln", base)),
    ),
  ),
  define("pi()", [], "The number π.", sameAs("pi", double)),
  ...Object.entries({ sin: "sine", cos: "cosine", tan: "tangent" }).flatMap(([name, word]) => [
    define(`${name}(radians)`, ["double"], `The ${word}.`, sameAs(name, double)),
    define(
      `a${name}(number)`,
      ["double"],
      `The angle with this ${word}, in radians.`,
      name === "tan"
        ? sameAs("atan", double)
        : partial(double, `A number was out of range for a${name}`, (x) => call(`a${name}`, x)),
    ),
  ]),
  define(
    "atan2(y, x)",
    ["double", "double"],
    "The angle from the x axis to a point, in radians.",
    sameAs("atan2", double),
  ),
  define("radians(degrees)", ["double"], "Degrees as radians.", sameAs("radians", double)),
  define("degrees(radians)", ["double"], "Radians as degrees.", sameAs("degrees", double)),
];
