import { limits } from "../../values/limits.ts";
import { closest, quote } from "../../values/suggest.ts";
import { patternFault } from "../../values/time/pattern.ts";
import { isTimeZone } from "../../values/time/zone.ts";
import type { Ast } from "../syntax/ast.ts";
import { MistakeFound } from "../syntax/mistake.ts";
import { calendarFunctions, unitFault, unitNames } from "./calendar.ts";
import { characterFunctions } from "./characters.ts";
import { conversionFunctions } from "./conversion.ts";
import { dateFunctions } from "./date.ts";
import { encodingFunctions } from "./encoding.ts";
import { conditionParam, type ExpressionFunction, type Run, type WrittenArguments } from "./function.ts";
import { geometryFunctions } from "./geometry.ts";
import { listFunctions } from "./list.ts";
import { numberFunctions } from "./number.ts";
import { regexFault, regexFunctions } from "./regex.ts";
import { textFunctions } from "./text.ts";
import { urlFunctions } from "./url.ts";

export const functionGroups: Record<string, readonly ExpressionFunction[]> = {
  Text: [...textFunctions, ...characterFunctions],
  Numbers: numberFunctions,
  Geometry: geometryFunctions,
  Lists: listFunctions,
  Dates: [...dateFunctions, ...calendarFunctions],
  "Regular expressions": regexFunctions,
  Encodings: encodingFunctions,
  URLs: urlFunctions,
  Conversion: conversionFunctions,
};

export const expressionFunctions: readonly ExpressionFunction[] = Object.values(functionGroups).flat();

const byName = new Map(expressionFunctions.map((entry) => [entry.name.toLowerCase(), entry]));

/** What other languages call the same functions. */
const otherNames = new Map(
  Object.entries({
    lower: "tolowercase lowercase lcase",
    upper: "touppercase uppercase ucase",
    length: "len size count",
    contains: "includes",
    substring: "substr left right",
    number: "tonumber float parseint parsefloat",
    integer: "int",
    text: "string tostring str",
    coalesce: "ifnull nvl isnull",
    matches: "regex regexp test like",
    ln: "log",
    any: "some exists",
    all: "every",
    map: "transform",
    sortBy: "sort orderby",
    toBase64: "base64 btoa",
    fromBase64: "atob",
    distanceKm: "distance haversine",
    parseTime: "date timestamp todate parsedate",
    formatTime: "format formatdate strftime",
  }).flatMap(([name, others]) => others.split(" ").map((other) => [other, name] as const)),
);

export function findFunction(name: string): ExpressionFunction | undefined {
  return byName.get(name.toLowerCase());
}

export function takesCondition(name: string): boolean {
  return findFunction(name)?.params[1] === conditionParam;
}

export function functionSignature(entry: ExpressionFunction): string {
  return `${entry.name}(${entry.params.join(", ")})`;
}

const writtenChecks: Record<keyof WrittenArguments, { fault(text: string): string | null; remedy: string }> =
  {
    regex: { fault: regexFault, remedy: "Use RE2's syntax, which has no back references or look-around." },
    pattern: { fault: patternFault, remedy: 'Use Java\'s letters, as in "yyyy-MM-dd HH:mm:ss".' },
    zone: {
      fault: (zone) => (isTimeZone(zone) ? null : "there is no such time zone"),
      remedy: 'Use an IANA name, such as "Europe/Berlin".',
    },
    unit: { fault: unitFault, remedy: `Use one of ${unitNames.join(", ")}.` },
  };

export function writtenArguments(entry: ExpressionFunction, args: Ast[]): [keyof WrittenArguments, Ast][] {
  return args.flatMap((arg, index) => {
    const name = entry.params[index]?.replace("?", "");
    return name === "regex" || name === "pattern" || name === "zone" || name === "unit" ? [[name, arg]] : [];
  });
}

/** Checks a call, and gives the function's own spelling of its name. */
export function resolveCall(name: string, args: Ast[], range: { from: number; to: number }): string {
  const entry = findFunction(name);
  if (!entry) throw unknownFunction(name, range.from);
  const least = entry.params.filter((param) => !param.endsWith("?")).length;
  const most = entry.params.at(-1)?.startsWith("...") ? limits.listLength : entry.params.length;
  if (args.length < least || args.length > most) {
    const message = `${entry.name} has too ${args.length < least ? "few" : "many"} arguments.`;
    throw new MistakeFound(range, message, `Write ${functionSignature(entry)}.`);
  }
  checkLambdas(entry, args);
  for (const [param, arg] of writtenArguments(entry, args)) {
    if (arg.kind !== "literal" || typeof arg.value !== "string") {
      throw new MistakeFound(arg, `The ${param} of ${entry.name} must be written out.`, "Put it in quotes.");
    }
    const fault = writtenChecks[param].fault(arg.value);
    if (fault) {
      throw new MistakeFound(
        arg,
        `${quote(arg.value)} can't be used: ${fault}.`,
        writtenChecks[param].remedy,
      );
    }
  }
  return entry.name;
}

function checkLambdas(entry: ExpressionFunction, args: Ast[]): void {
  for (const [index, arg] of args.entries()) {
    const isWanted = "overItems" in entry && index === 1;
    if (isWanted === (arg.kind === "lambda")) continue;
    throw isWanted
      ? new MistakeFound(
          arg,
          `${entry.name} needs a function of an item here.`,
          `Name the item, as in ${entry.example[0]}.`,
        )
      : new MistakeFound(
          arg,
          `${entry.name} takes no function of an item here.`,
          `Write ${functionSignature(entry)}.`,
        );
  }
}

function unknownFunction(name: string, from: number): MistakeFound {
  const names = expressionFunctions.map((entry) => entry.name);
  const likely = otherNames.get(name.toLowerCase()) ?? closest(name, names);
  let remedy = likely ? `Did you mean ${quote(likely)}?` : "docs/expressions.md lists the functions.";
  if (name.toLowerCase() === "now")
    remedy = "Results don't depend on the wall clock; $time is the record's time.";
  if (name.toLowerCase() === "if") remedy = "Write condition ? a : b.";
  return new MistakeFound({ from, to: from + name.length }, `There is no function ${quote(name)}.`, remedy);
}

/** The function behind a call that `resolveCall` has passed. */
export function bindFunction(name: string, args: Ast[]): Run {
  const entry = findFunction(name);
  if (!entry || "overItems" in entry) throw new Error(`There is no plain function ${quote(name)}`);
  if ("run" in entry) return entry.run;
  const written: WrittenArguments = {};
  for (const [param, arg] of writtenArguments(entry, args)) {
    if (arg.kind === "literal") written[param] = String(arg.value);
  }
  return entry.prepare(written);
}
