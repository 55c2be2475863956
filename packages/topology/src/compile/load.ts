import { checkComponent } from "../components/check.ts";
import type { Plan } from "../model/plan.ts";
import type { Component, Topology } from "../model/topology.ts";
import { isError, type Problem } from "../problems/problem.ts";
import type { Json } from "../values/json/json.ts";
import { parseJson } from "../values/json/text.ts";
import { limits } from "../values/limits.ts";
import { type CheckOptions, compileTopology } from "./compile.ts";
import { readDocument } from "./document/shape.ts";

export interface CheckResult {
  /** Null when the document is too broken to be drawn. */
  topology: Topology | null;
  /** Errors first. */
  problems: Problem[];
  /** Null when there is an error. */
  plan: Plan | null;
}

/** Migrates, validates and compiles a document. It takes anything, and never throws. */
export function checkTopology(document: unknown, options: CheckOptions = {}): CheckResult {
  const found: Problem[] = [];
  const topology = readDocument(document, found);
  const plan = topology && compileTopology(topology, found, options);
  const problems = [...found.filter(isError), ...found.filter((problem) => !isError(problem))];
  return { topology, problems: problems.slice(0, limits.problems), plan };
}

/** Only migrates a document and checks its outline, which is quick. It gives no plan, and problems only if it can't be drawn. */
export function readDraft(document: unknown): CheckResult {
  const problems: Problem[] = [];
  const topology = readDocument(document, problems);
  return { topology, problems: problems.slice(0, limits.problems), plan: null };
}

/** `checkTopology` for the text of a file. */
export function loadTopology(text: string, options: CheckOptions = {}): CheckResult {
  return load(text, "topology", (document) => checkTopology(document, options));
}

/** `readDraft` for the text of a file. */
export function loadDraft(text: string): CheckResult {
  return load(text, "topology", readDraft);
}

/** `checkComponent` for the text of a file. */
export function loadComponent(text: string): { component: Component | null; problems: Problem[] } {
  return { component: null, ...load(text, "component", checkComponent) };
}

function load<Result>(text: string, noun: string, read: (document: Json) => Result): Result | CheckResult {
  if (text.length > limits.documentBytes) {
    const message = `The ${noun} is larger than the limit of ${limits.documentBytes / 1e6} MB.`;
    return refuse("limit", message, "Split it into several, and keep data in files of its own.");
  }
  const json = text.replace(/^\ufeff/, "");
  let document: Json;
  try {
    document = parseJson(json);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const remedy = "Look for a missing or extra comma, quote or bracket.";
    return refuse("bad-json", `The ${noun} is not valid JSON: ${locate(error.message, json)}.`, remedy);
  }
  return read(document);
}

function refuse(code: string, message: string, remedy: string): CheckResult {
  return { topology: null, problems: [{ severity: "error", code, message, remedy }], plan: null };
}

/** Node 20 gives a position in characters, which nobody can find in a file. */
function locate(message: string, text: string): string {
  return message.replace(/\s+/g, " ").replace(/(?: in JSON)? at position (\d+).*/, (_, position) => {
    const lines = text.slice(0, Number(position)).split("\n");
    return ` on line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
  });
}
