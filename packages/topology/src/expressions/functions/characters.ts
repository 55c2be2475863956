import type { Json } from "../../values/json/json.ts";
import { limits } from "../../values/limits.ts";
import { type ExpressionFunction, isWhole, onText } from "./function.ts";

const surrogate = /[\ud800-\udfff]/;

/** Something to count and cut by characters. Most text has only those of one unit, and serves as it is. */
const charactersOf = (text: string): string | string[] => (surrogate.test(text) ? [...text] : text);

function slice(whole: Json, start: Json, end: Json = Number.MAX_SAFE_INTEGER): Json {
  if (!isWhole(start) || !isWhole(end)) return null;
  if (typeof whole !== "string") return Array.isArray(whole) ? whole.slice(start, end) : null;
  const part = charactersOf(whole).slice(start, end);
  return typeof part === "string" ? part : part.join("");
}

function trimming(name: string, side: "start" | "end", expected: string): ExpressionFunction {
  return {
    name,
    params: ["text", "characters"],
    returns: "text",
    help: `The text without any of these characters at its ${side}.`,
    example: [`${name}("00700", "0")`, expected],
    run: (text, characters) => {
      if (typeof text !== "string" || typeof characters !== "string") return null;
      const [all, unwanted] = [charactersOf(text), new Set(characters)];
      let [start, end] = [0, all.length];
      if (side === "start") while (start < end && unwanted.has(all[start] as string)) start++;
      else while (start < end && unwanted.has(all[end - 1] as string)) end--;
      return slice(text, start, end);
    },
  };
}

/** Text functions that go by Unicode characters, of which an emoji is one. */
export const characterFunctions: ExpressionFunction[] = [
  {
    name: "charCount",
    params: ["text"],
    returns: "number",
    help: "The number of Unicode characters.",
    example: ['charCount("a😀")', 2],
    run: onText((text) => charactersOf(text).length),
  },
  {
    name: "position",
    params: ["text", "part"],
    returns: "number",
    help: "At which Unicode character the part first stands, from 1, or 0.",
    example: ['position("a@b", "@")', 2],
    run: (text, part) => {
      if (typeof text !== "string" || typeof part !== "string") return null;
      const at = text.indexOf(part);
      return at < 0 ? 0 : charactersOf(text.slice(0, at)).length + 1;
    },
  },
  {
    name: "slice",
    params: ["textOrList", "start", "end?"],
    returns: "any",
    help: "As substring, but by Unicode characters, or by the items of a list.",
    example: ["slice([4, 5, 6], 1)", [5, 6]],
    run: slice,
  },
  {
    name: "reverse",
    params: ["textOrList"],
    returns: "any",
    help: "The characters or items in the opposite order.",
    example: ['reverse(split("a/b/c", "/"))[0]', "c"],
    run: (whole) => {
      if (typeof whole === "string") return [...whole].reverse().join("");
      return Array.isArray(whole) ? whole.toReversed() : null;
    },
  },
  {
    name: "repeat",
    params: ["text", "count"],
    returns: "text",
    help: "The text this many times over. Empty for a count below 1.",
    example: ['repeat("ab", 2)', "abab"],
    run: (text, count) =>
      typeof text === "string" && isWhole(count) && text.length * count <= limits.textLength
        ? text.repeat(Math.max(0, count))
        : null,
  },
  trimming("trimStart", "start", "700"),
  trimming("trimEnd", "end", "007"),
];
