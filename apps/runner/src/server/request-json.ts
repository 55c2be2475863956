import { type Json, parseJson } from "@casement/topology";
import { notJson } from "../errors.ts";
import { Refusal } from "../store/refusal.ts";
import { runnerLimits } from "./limits.ts";

/** Reads a request's JSON, and refuses what is nested too deeply to be written out again. */
export function readRequestJson(text: string): Json {
  if (isDeeperThan(text, runnerLimits.requestDepth)) {
    throw new Refusal("BAD_REQUEST", `The request is nested more than ${runnerLimits.requestDepth} deep.`);
  }
  try {
    return parseJson(text);
  } catch (error) {
    throw new Refusal("BAD_REQUEST", `The request is ${notJson(error)}.`);
  }
}

export function isDeeperThan(text: string, limit: number): boolean {
  let depth = 0;
  let inString = false;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') inString = !inString;
    else if (inString) at += character === "\\" ? 1 : 0;
    else if (character === "]" || character === "}") depth--;
    else if ((character === "[" || character === "{") && ++depth > limit) return true;
  }
  return false;
}
