// Writes Casement's expressions, with only the parentheses that they need.

import { fieldExpression } from "@casement/topology";

/** From the loosest to the tightest. */
const levels = ["?", "??", "|| or", "&& and", "not", "== != = <>", "< <= > >= in", "+ -", "* / %"];
const levelOf = new Map(levels.flatMap((names, level) => names.split(" ").map((name) => [name, level])));
const unary = levels.length;
const postfix = unary + 1;

const tokens =
  /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`(?:[^`\\]|\\.)*`|\d[\d.]*(?:e[-+]?\d+)?|\.?[\p{ID_Continue}$]+|[?|&]{2}|[<>=!]=|<>|\S/gsu;

/** The level of the loosest operator that stands outside all brackets. */
function bindingOf(code: string): number {
  let [loosest, depth, expectsOperand] = [postfix, 0, true];
  for (const [token] of code.matchAll(tokens)) {
    if ("([{".includes(token)) depth++;
    else if (")]}".includes(token)) depth--;
    if (depth > 0) continue;
    const isPrefix: boolean = expectsOperand && (token === "-" || token === "!");
    const level: number | undefined = isPrefix ? unary : levelOf.get(token);
    loosest = Math.min(loosest, level ?? postfix);
    expectsOperand = level !== undefined;
  }
  return loosest;
}

function atLeast(level: number, code: string): string {
  return bindingOf(code) < level ? `(${code})` : code;
}

export function infix(left: string | number, operator: string, right: string | number): string {
  const level = levelOf.get(operator.replace("not ", "")) ?? unary;
  const isComparison = /[=<>]|in/.test(operator);
  // `a < b == c` would be right, but nobody could read it.
  const [first, second] = isComparison ? [7, 7] : [level, level + 1];
  return `${atLeast(first, String(left))} ${operator} ${atLeast(second, String(right))}`;
}

function chain(operator: string, parts: string[], neutral: string): string {
  const kept = [...new Set(parts)].filter((part) => part !== neutral);
  if (kept.length <= 1) return kept[0] ?? neutral;
  return kept.map((part) => atLeast(levelOf.get(operator) ?? unary, part)).join(` ${operator} `);
}

export function allOf(conditions: string[]): string {
  return conditions.includes("false") ? "false" : chain("&&", conditions, "true");
}

export function anyOf(conditions: string[]): string {
  return conditions.includes("true") ? "true" : chain("||", conditions, "false");
}

export function firstOf(values: string[]): string {
  return chain("??", values, "null");
}

export function not(condition: string): string {
  if (condition === "true" || condition === "false") return String(condition === "false");
  return `!${atLeast(postfix, condition)}`;
}

export function minus(code: string): string {
  return `-${atLeast(postfix, code)}`;
}

export function choose(test: string, whenTrue: string, otherwise: string): string {
  if (test === "true" || test === "false") return test === "true" ? whenTrue : otherwise;
  return `${atLeast(1, test)} ? ${atLeast(1, whenTrue)} : ${otherwise}`;
}

export function call(name: string, ...args: (string | number)[]): string {
  return `${name}(${args.join(", ")})`;
}

export function list(items: string[]): string {
  return `[${items.join(", ")}]`;
}

export function item(whole: string, index: string | number): string {
  return `${atLeast(postfix, whole)}[${index}]`;
}

export function member(whole: string, name: string): string {
  const spelt = fieldExpression(name);
  return spelt === name ? `${atLeast(postfix, whole)}.${name}` : item(whole, quoteText(name));
}

/** Adds a whole number, and works it out if the code is one too. */
export function plus(code: string, amount: number): string {
  if (/^-?\d{1,15}$/.test(code)) return String(Number(code) + amount);
  return amount === 0 ? code : infix(code, amount < 0 ? "-" : "+", Math.abs(amount));
}

/** A name for a lambda's item that hides nothing in this code. */
export function unusedName(code: string): string {
  const used = new Set(code.match(/\bv\d*\b/g));
  let name = "v";
  for (let count = 2; used.has(name); count++) name = `v${count}`;
  return name;
}

export function quoteText(text: string): string {
  // Expressions lack two of JSON's escapes.
  const missing: Record<string, string> = { "\\b": "\\u0008", "\\f": "\\u000c" };
  return JSON.stringify(text).replace(/\\./g, (found) => missing[found] ?? found);
}
