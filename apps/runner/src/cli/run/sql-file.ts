import { basename } from "node:path";
import { setFlagsFromString } from "node:v8";
import { drawSql, formatSqlProblem, type SqlProblem } from "@casement/sql";
import type { Topology } from "@casement/topology";
import { InputError } from "../../platform/errors.ts";
import { Reporter } from "./report.ts";

const SHOWN_CHARACTERS = 100;

export interface SqlFileOptions {
  name?: string;
  /** Which of validation's problems to print with their lines. The caller may validate the topology again, and print the rest. */
  validation: "all" | "errors" | "none";
}

/** Draws the SQL of a file and prints its problems. It throws if one of those is an error. */
export async function drawSqlFile(path: string, text: string, options: SqlFileOptions): Promise<Topology> {
  const { name = basename(path).replace(/\.sql$/i, ""), validation } = options;
  const { topology, problems } = await withoutOptimising(() => drawSql(text, { name }));
  const shown = problems.filter(
    ({ node, severity }) =>
      node === undefined || validation === "all" || (validation === "errors" && severity === "error"),
  );
  const { say } = new Reporter(process.stderr);
  const lines = text.split(/\r\n?|\n/);
  for (const problem of shown) say(`${formatSqlProblem(problem)}\n${excerpt(lines, problem)}`);
  const errors = shown.filter(({ severity }) => severity === "error").length;
  if (topology && errors === 0) return topology;
  throw new InputError(`${path} has ${errors} ${errors === 1 ? "error" : "errors"}.`);
}

/** V8 would go on to optimise the parser's huge WebAssembly functions, for longer than the rest of the start takes. */
async function withoutOptimising<Result>(work: () => Promise<Result>): Promise<Result> {
  setFlagsFromString("--no-wasm-dynamic-tiering --no-wasm-tier-up");
  try {
    return await work();
  } finally {
    setFlagsFromString("--wasm-dynamic-tiering --wasm-tier-up");
  }
}

/** The problem's line, with a mark below its column. */
function excerpt(lines: string[], { line, column }: SqlProblem): string {
  const skipped = Math.max(0, column - SHOWN_CHARACTERS + 20);
  const shown = [...(lines[line - 1] ?? "")].slice(skipped, skipped + SHOWN_CHARACTERS).join("");
  return `  ${shown}\n  ${" ".repeat(column - 1 - skipped)}^`;
}
