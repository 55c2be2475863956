import type { ValueType } from "../expressions/functions/function.ts";
import { findFunction } from "../expressions/functions/index.ts";
import { type CounterLookup, shortened } from "../problems/counters.ts";
import { countOfRecords, type Finding } from "../problems/surprise.ts";
import { quote } from "../values/suggest.ts";
import { readUsualDate } from "../values/time/spellings.ts";
import { zoneNamed } from "../values/time/zone.ts";
import { LONGEST_PART, rewriteParts, textOfPart } from "./rewrite.ts";
import type { FieldRead, Operand, OperandUse } from "./watchlist.ts";

export const spokenTypes: Record<ValueType, string> = {
  null: "null",
  text: "text",
  number: "a number",
  boolean: "a boolean",
  list: "a list",
  object: "an object",
};

const wrongTypes = ["text", "number", "boolean", "list", "object"] as const;

/**
 * What is counted for an operand: the records in which it had each wrong type, and those in which a conversion
 * could not read it. "numeric" only says that `min` or `max` has had a number from it. "mixed" counts the records
 * in which a list that is summed held something else, and "invalid" those that a call of `invalid` was given.
 */
export const operandCounts = [...wrongTypes, "unreadable", "numeric", "mixed", "invalid"] as const;
export type OperandCount = (typeof operandCounts)[number];

export function operandCounter({ input, name }: Operand, what: OperandCount): string {
  return `${input} ${what} ${name}`;
}

/** `wasFound` tells whether any record had a field. Until one has, its missing-field finding says what is wrong. */
export function wrongTypeFindings(
  operand: Operand,
  counters: CounterLookup,
  wasFound: (field: FieldRead) => boolean,
): Finding[] {
  const hadNumbers = counters(operandCounter(operand, "numeric")).count > 0;
  const findings: Finding[] = wrongTypes.flatMap((found): Finding | [] => {
    const { count, example } = counters(operandCounter(operand, found));
    if (count === 0) return [];
    const rejecting = operand.uses.filter((use) => rejects(use, found, hadNumbers));
    const uses = (rejecting.length > 0 ? rejecting : operand.uses.filter(dependsOnWhole)).filter(
      ({ leadsTo }) => leadsTo === undefined || wasFound(leadsTo),
    );
    const [first] = uses;
    if (first === undefined) return [];
    const shown = String(example);
    const { remedy, fix } = remedyFor(operand, uses, found, conversionFor(first, found, shown));
    const message = `${operand.name} was ${spokenTypes[found]} in ${countOfRecords(count)}, so ${outcomeOf(first)}. ${remedy}`;
    return {
      ...about(operand, count, found === "text" ? quote(shown) : shown),
      level: "warning",
      message,
      fix,
    };
  });
  findings.push(...mixedListFindings(operand, counters), ...invalidFindings(operand, counters));

  const { count, example } = counters(operandCounter(operand, "unreadable"));
  const use = operand.uses.find(({ demand }) => demand.rule === "readable");
  if (count === 0 || use === undefined) return findings;
  // Whoever converts a field may well know that some of it is "n/a".
  const message = `${operand.name} could not be converted in ${countOfRecords(count)}, so ${outcomeOf(use)}.`;
  return [...findings, { ...about(operand, count, quote(String(example))), level: "info", message }];
}

function mixedListFindings(operand: Operand, counters: CounterLookup): Finding[] {
  const { count, example } = counters(operandCounter(operand, "mixed"));
  if (count === 0) return [];
  const uses = operand.uses.filter(({ demand }) => demand.rule === "types" && demand.ofNumbers);
  const message = `${operand.name} held an item that is no number in ${countOfRecords(count)}, so sum skipped it. Convert the items with number.`;
  const fix = {
    label: "Convert the items",
    changes: rewriteParts(uses, (list) => `map(${list}, n => number(n))`),
  };
  const isFixable =
    Number.isFinite(Number(example)) && uses.every(({ part }) => part.to - part.from <= LONGEST_PART);
  return [
    { ...about(operand, count, String(example)), level: "warning", message, ...(isFixable && { fix }) },
  ];
}

function invalidFindings(operand: Operand, counters: CounterLookup): Finding[] {
  const { count, example } = counters(operandCounter(operand, "invalid"));
  if (count === 0) return [];
  const message = `${operand.name} in ${countOfRecords(count)}, so the result was null.`;
  return [{ ...about(operand, count, String(example)), kind: "invalid", level: "warning", message }];
}

function about({ name }: Operand, count: number, example: string) {
  return { kind: "wrong-type", field: name, count, example } as const;
}

function rejects({ demand }: OperandUse, found: ValueType, hadNumbers: boolean): boolean {
  if (demand.rule === "types") return !demand.types.includes(found);
  if (demand.rule === "readable" || dependsOnWhole({ demand }) || found === "number") return false;
  return demand.rule === "alike" || found !== "text" || hadNumbers;
}

/** No type is wrong in itself for such a use. It goes by what is searched or indexed. */
function dependsOnWhole({ demand }: Pick<OperandUse, "demand">): boolean {
  return demand.rule === "searched" || demand.rule === "index";
}

function outcomeOf({ expression, parent, demand, aggregate }: OperandUse): string {
  if (aggregate) return `${aggregate} skipped it${demand.rule === "unmixed" ? " among the numbers" : ""}`;
  if (parent === null)
    return demand.rule === "unmixed" ? "it was ranked after every number" : "it counted as false";
  const whole = textOfPart(expression, parent);
  const site = `"${shortened(whole, 80)}"`;
  const counted = `it counted as false in ${site}`;
  switch (parent.kind) {
    case "call":
      if (parent.name === "min" || parent.name === "max") return `${site} skipped it`;
      return `${site} was ${findFunction(parent.name)?.returns === "boolean" ? "false" : "null"}`;
    case "member":
    case "index":
      return `${site} was null`;
    case "unary":
      return parent.operator === "!" ? counted : `${site} was null`;
    case "binary": {
      const { operator, left, right } = parent;
      if (operator === "&&" || operator === "||") return counted;
      if ("+-*/%".includes(operator)) return `${site} was null`;
      return `${site} was ${operator === "!=" || /not/i.test(expression.text.slice(left.to, right.from))}`;
    }
    default:
      return counted;
  }
}

function wantedOf({ demand }: OperandUse, found: ValueType): ValueType {
  if (demand.rule === "types") return demand.types[0] ?? "number";
  return dependsOnWhole({ demand }) && found !== "text" ? "text" : "number";
}

/** The function that turns a value such as the example into what the use asks for, if there is one. */
function conversionFor(use: OperandUse, found: ValueType, example: string): string | null {
  const { demand } = use;
  const isTruth = /^\s*(?:true|false|yes|no|0|1)\s*$/i.test(example);
  const isBoolean = demand.rule === "alike" && !demand.ordered && /^(?:true|false)$/i.test(example);
  const wanted = isBoolean ? "boolean" : wantedOf(use, found);
  if (found === "list" || found === "object") return null;
  if (wanted === "list" || wanted === "object")
    return found === "text" && /^\s*[[{]/.test(example) ? "parseJson" : null;
  if (wanted === "boolean") return isTruth ? "boolean" : null;
  if (wanted === "text") return "text";
  const isDate = Number.isNaN(Number(example)) && readUsualDate(example, zoneNamed("UTC"), null) >= 0;
  return isDate ? "parseTime" : "number";
}

function remedyFor(
  { name }: Operand,
  uses: OperandUse[],
  found: ValueType,
  convert: string | null,
): { remedy: string; fix?: Finding["fix"] } {
  const [first] = uses;
  if (first === undefined || convert === null) {
    const wanted = first ? wantedOf(first, found) : "number";
    const advice = wanted === "boolean" ? `, as in ${name} != null` : "";
    return { remedy: `It needs to be ${spokenTypes[wanted]}${advice}.` };
  }
  const mended = uses.filter((use) => wantedOf(use, found) === wantedOf(first, found));
  const label = `Use ${convert}(${name})`;
  const isSum = first.parent?.kind === "binary" && first.parent.operator === "+" && convert === "number";
  const remedy = `${label}${mended.length > 1 ? ` in ${mended.length} places` : ""}.${isSum ? " To join text, use concat." : ""}`;
  if (first.part.to - first.part.from > LONGEST_PART) return { remedy };
  const changes = rewriteParts(mended, (text) => `${convert}(${text})`);
  return { remedy, fix: { label: shortened(label, 40), changes } };
}
