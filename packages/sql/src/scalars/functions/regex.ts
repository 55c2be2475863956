import type { Scalar } from "../../model/types.ts";
import { refuse } from "../code/refuse.ts";
import { call, choose, list, quoteText } from "../code/syntax.ts";
import { constant, derived, writtenText } from "../code/values.ts";
import { subscript } from "../operators/arrays.ts";
import { matchesRegex, regexCode, regexOf } from "../patterns/regex.ts";
import { types } from "../types/names.ts";
import { type Definition, define } from "./definition.ts";

const flagsIn = (flags?: Scalar) => (flags ? writtenText(flags, "flags") : "");

function extracting(text: Scalar, pattern: Scalar, flags?: Scalar) {
  const regex = regexOf(pattern, flagsIn(flags), "text");
  const code = regexCode(regex.flags + regex.source);
  const groups = regex.groups === 0 ? [0] : Array.from({ length: regex.groups }, (_, index) => index + 1);
  return { code, groups: groups.map((group) => call("extract", text.code, code, group)) };
}

function regexpMatch(text: Scalar, pattern: Scalar, flags?: Scalar): Scalar {
  const { code, groups } = extracting(text, pattern, flags);
  const type = { name: "array", of: types.text } as const;
  return {
    code: choose(call("matches", text.code, code), list(groups), "null"),
    type,
    isNullable: true,
    items: groups,
  };
}

function regexpReplace(text: Scalar, pattern: Scalar, replacement: Scalar, flags?: Scalar): Scalar {
  const isGlobal = flagsIn(flags).includes("g");
  const regex = regexOf(pattern, flagsIn(flags).replace("g", ""), "text");
  const template = writtenText(replacement, "replacement");
  // To replace only the first match, all before it is matched too, and put back.
  const shift = isGlobal ? 0 : 1;
  const isWholeUsed = !isGlobal && template.includes("\\&");
  const source = isGlobal ? regex.source : `^((?s:.*?))(${isWholeUsed ? "" : "?:"}${regex.source})`;
  const rewritten = template.replace(/\$|\\[1-9&\\]/g, (mark) => {
    if (mark === "$" || mark === "\\\\") return mark === "$" ? "$$" : "\\";
    if (mark === "\\&") return isGlobal ? "$0" : "$2";
    const group = Number(mark[1]) + shift + Number(isWholeUsed);
    return group <= 9
      ? `$${group}`
      : refuse(`The group ${mark} is too far on.`, "Write (?:…) for groups that you don't use.");
  });
  const code = call(
    "replaceRegex",
    text.code,
    regexCode(regex.flags + source),
    quoteText((isGlobal ? "" : "$1") + rewritten),
  );
  return derived(code, types.text, [text]);
}

export const regexFunctions: Definition[] = [
  define(
    "regexp_match(text, regex, flags?)",
    ["text", "text", "text"],
    "The groups of the first match as an array, or the whole match if it has none.",
    regexpMatch,
  ),
  define(
    "regexp_like(text, regex, flags?)",
    ["text", "text", "text"],
    "Whether the regular expression is found.",
    (text, pattern, flags?: Scalar) => matchesRegex(text, pattern, flagsIn(flags)),
  ),
  define(
    "regexp_replace(text, regex, replacement, flags?)",
    ["text", "text", "text", "text"],
    "Replaces the first match, or with 'g' all. \\1 stands for a group, and \\& for the match.",
    regexpReplace,
  ),
  define("regexp_substr(text, regex)", ["text", "text"], "The first match.", (text, pattern) => ({
    code: call("extract", text.code, extracting(text, pattern).code, 0),
    type: types.text,
    isNullable: true,
  })),
  define(
    "substring(text FROM regex)",
    ["text", "text"],
    "The first group of the first match, or the whole match if it has none.",
    (text, pattern) => subscript(regexpMatch(text, pattern), constant(1, types.integer)),
  ),
];
