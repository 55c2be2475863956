import { expressionFunctions } from "@casement/topology";
import type { Dice } from "./dice.ts";

export const texts = [
  ...[
    "",
    "a",
    "b",
    "ab",
    " A b ",
    "a,b,,c",
    "007",
    "1.50",
    "-3e2",
    "yes",
    "Straße",
    "İI",
    "ΟΔΟΣ",
    "😀x",
    "\u00a0x\t",
  ],
  ...[
    'say "hi"\\u000a */',
    "line\nbreak",
    '{"b":[1,2.5],"a":null}',
    "1h30m",
    "order-17",
    "9007199254740993",
    "$1-$$",
  ],
];

export const dates = [
  ...[
    "2023-11-14T22:13:20Z",
    "2026-03-29 02:30:00",
    "2026-10-25T02:30",
    "2001/01/31",
    "31/01/2001 10:15",
    "02/03/2001",
  ],
  ...[
    "31/Jan/2001:10:15:00 +0100",
    "Wed, 31 Jan 2001 10:15:00 GMT",
    "January 31, 2001 3:04 PM",
    "2001-02-30",
    "20010131T101500Z",
  ],
];

export const numbers = [
  ...[
    "0",
    "1",
    "2",
    "3",
    "-1",
    "-7",
    "10",
    "0.5",
    "2.5",
    "1.005",
    "-0.25",
    "1e21",
    "1e-7",
    "123456.789",
    "1700000000123",
  ],
  ...["9007199254740992", "9007199254740993", "-9007199254740995", "1e308"],
  ...[
    "0.1",
    "19.99",
    "-0.07",
    "0.30000000000000004",
    "99999999999999.99",
    "-0.1234567890123456789012345678901234567",
  ],
  ...["1000000000000000000000", "12345678901234567890.5", "1.25e-320", "9007199254740991"],
];

export const zones = ["UTC", "Europe/Berlin", "America/New_York", "Asia/Kolkata", "Australia/Lord_Howe"];

const written = {
  regex: ["^a", "(\\d+)", "(?i)A|(b)", "[^,]*", "\\s+$", "(\\w)-(\\w)?", "\\pL+", "."],
  pattern: [
    "yyyy-MM-dd HH:mm:ss",
    "dd/MM/yyyy[ HH:mm]",
    "MMMM d, yyyy h:mm a",
    "EEE, dd MMM yy",
    "yyyyMMdd'T'HHmmssX",
    "yyyy-DDD SSS XXX",
  ],
  zone: zones,
  unit: ["second", "minute", "hour", "day", "week", "month", "quarter", "year"],
};

const fields = {
  number: ["n", "x", "odd", "o.a", "list[0]", "left.n", "right.x", "v0", "windowStart", "$time"],
  text: ["s", "k", "g", "$key", "o.b", "`unit price`", "left.s", "reason"],
  time: ["date", "$time", "odd"],
  list: ["list", "split(s, ',')"],
  any: [
    "odd",
    "$value",
    "o",
    "flag",
    "missing",
    "missing.deep",
    "$value['s']",
    "$offset",
    "$partition",
    "$headers",
  ],
};

type Kind = keyof typeof fields | "boolean";

const kindsOfParams: Record<string, Kind> = {
  ...Object.fromEntries(
    "text part separator replacement filler textOrList url name characters"
      .split(" ")
      .map((name) => [name, "text"]),
  ),
  ...Object.fromEntries(
    "number numbers base exponent x y lat1 lon1 lat2 lon2".split(" ").map((name) => [name, "number"]),
  ),
  time: "time",
  list: "list",
};

/** Mostly of the wanted kind, so that functions get to work, and sometimes of any other. */
export function randomExpression(dice: Dice, wanted: Kind, depth = 3): string {
  const kind = dice.chance(0.12) ? dice.pick<Kind>(["number", "text", "boolean", "list", "any"]) : wanted;
  const inner = (of: Kind) => randomExpression(dice, of, depth - 1);
  if (depth <= 0 || dice.chance(0.15)) return leaf(dice, kind);
  if (dice.chance(0.08)) return `(${inner("boolean")} ? ${inner(kind)} : ${inner(kind)})`;
  if (dice.chance(0.05)) return `(${inner(kind)} ?? ${inner(kind)})`;
  if (dice.chance(0.55)) return call(dice, kind, depth);
  const compared = dice.pick<Kind>(["number", "text", "any"]);
  const forms = {
    number: [
      () => `(${inner("number")} ${dice.pick([..."+-*/%"])} ${inner("number")})`,
      () => `-(${inner("number")})`,
    ],
    text: [() => `(${inner("text")} + ${inner("text")})`],
    boolean: [
      () => `(${inner(compared)} ${dice.pick(["==", "!=", "<", "<=", ">", ">="])} ${inner(compared)})`,
      () => `(${inner("boolean")} ${dice.pick(["&&", "||", "and", "or"])} ${inner("boolean")})`,
      () => `!(${inner("boolean")})`,
      () => `(${inner(compared)} ${dice.pick(["in", "not in"])} ${inner("list")})`,
    ],
    list: [() => `[${dice.some(0, 3, () => inner(compared)).join(", ")}]`],
    time: [() => leaf(dice, "time")],
    any: [
      () => `(${inner("list")})[${dice.pick(["0", "1", "-1", "0.5", "n"])}]`,
      () => `$value[${inner("text")}]`,
      () => `{ a: ${inner(compared)}, "b c": ${inner("any")} }`,
    ],
  };
  return dice.pick(forms[kind])();
}

function leaf(dice: Dice, kind: Kind): string {
  if (kind === "boolean") return dice.pick(["flag", "true", "false", "(n > 0)", "null"]);
  if (kind === "any" || kind === "list" || dice.chance(0.6)) return dice.pick(fields[kind]);
  if (kind === "number") return `(${dice.pick(numbers)})`;
  return JSON.stringify(dice.pick(kind === "time" ? dates : texts));
}

/** Taken from the table of functions, so that a new one is tried without a change here. */
function call(dice: Dice, kind: Kind, depth: number): string {
  const fitting = expressionFunctions.filter(({ returns }) => returns === kind);
  const { name, params } = dice.pick(fitting.length > 0 ? fitting : expressionFunctions);
  const count = dice.int(params.filter((param) => !param.endsWith("?")).length, params.length);
  const args = params.slice(0, count).flatMap((param) => {
    const plain = param.replace(/\W/g, "");
    if (plain in written) return JSON.stringify(dice.pick(written[plain]));
    if (param.includes("=>")) {
      const other = randomExpression(dice, dice.pick<Kind>(["number", "text"]), depth - 1);
      const forms = param.endsWith("condition")
        ? ["i > @", "i != @", "i.a == @", "i"]
        : ["i + @", "{ i: i, v: @ }", "i.a ?? @", "i"];
      return `i => ${dice.pick(forms).replace("@", () => other)}`;
    }
    const isCount =
      ["digits", "group", "length", "count", "bits"].includes(plain) ||
      (/^(?:substring|slice)$/.test(name) && /^(?:start|end)$/.test(plain));
    if (isCount) return dice.pick(["0", "1", "2", "5", "-2", "n", "x"]);
    const of = name === "parseTime" ? "time" : (kindsOfParams[plain] ?? dice.pick<Kind>(["text", "any"]));
    return dice.some(1, param.startsWith("...") ? 3 : 1, () => randomExpression(dice, of, depth - 1));
  });
  return `${name}(${args.join(", ")})`;
}
