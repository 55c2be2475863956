import { type Json, nestingOf, parseJson } from "@casement/topology";
import { notJson } from "../errors.ts";
import { Refusal } from "../store/refusal.ts";
import { runnerLimits } from "./limits.ts";

/** Reads a request's JSON, and refuses what is nested too deeply to be written out again. */
export function readRequestJson(text: string): Json {
  if (nestingOf(text) > runnerLimits.requestDepth) {
    throw new Refusal("BAD_REQUEST", `The request is nested more than ${runnerLimits.requestDepth} deep.`);
  }
  try {
    return parseJson(text);
  } catch (error) {
    throw new Refusal("BAD_REQUEST", `The request is ${notJson(error)}.`);
  }
}
