import { readFile, stat } from "node:fs/promises";
import {
  type CheckResult,
  checkTopology,
  formatProblem,
  isError,
  loadDraft,
  type Plan,
  readDraft,
  readOverrides,
  type Topology,
  withOverrides,
  withRange,
} from "@casement/topology";
import { codeOf, InputError, messageOf } from "../../platform/errors.ts";
import { decodeSavedText } from "../../platform/saved-text.ts";

/** Far above the format's own limit. It only keeps a data file, named by mistake, from being read whole. */
const MAX_FILE_BYTES = 64 * 1024 * 1024;

const READ_FAILURES: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder",
  EACCES: "permission was denied",
};

/** The flags that make several topologies of one file. */
export interface Variation {
  set?: ReadonlyMap<string, string>;
  name?: string;
  from?: string;
  to?: string;
}

/** Its `topology` has the name and the values that were given, and `written` is as the file has it. */
export async function readTopologyFile(
  path: string,
  { input, ...variation }: Variation & { input?: ReadonlyMap<string, string> } = {},
): Promise<CheckResult & { written: Topology | null }> {
  const text = await readDocumentFile(path, "topology");
  const draft = isSqlFile(path) ? await draftOfSql(path, text, input !== undefined) : loadDraft(text);
  const written = draft.topology;
  return written === null ? { ...draft, written } : { ...checkVaried(written, variation), written };
}

export function checkVaried(written: Topology, { set = new Map(), name, from, to }: Variation): CheckResult {
  const { overrides, problems } = readOverrides(written, Object.fromEntries(set));
  if (problems.length > 0) {
    throw new InputError(problems.map(({ message, remedy }) => `--set: ${message} ${remedy}`).join(" "));
  }
  const varied = withRange(withOverrides(written, overrides), { from, to });
  return checkTopology({ ...varied, name: name ?? written.name });
}

export function isSqlFile(path: string): boolean {
  return /\.sql$/i.test(path);
}

/** Only SQL loads its parser. A file of `--input` may mend what is wrong with a source, so validation then waits. */
export async function draftOfSql(path: string, text: string, hasInputs: boolean): Promise<CheckResult> {
  const { drawSqlFile } = await import("./sql-file.ts");
  return readDraft(await drawSqlFile(path, text, { validation: hasInputs ? "none" : "errors" }));
}

/** The text of a file that is read whole. `kind` names it in an error. */
export async function readDocumentFile(path: string, kind: string): Promise<string> {
  let bytes: Buffer;
  try {
    if ((await stat(path)).size > MAX_FILE_BYTES) throw new Error("it is far too large to be one");
    bytes = await readFile(path);
  } catch (error) {
    const why = READ_FAILURES[codeOf(error) ?? ""] ?? messageOf(error);
    throw new InputError(`The ${kind} ${path} can't be read: ${why}.`, { cause: error });
  }
  return decodeSavedText(bytes);
}

/** Prints every problem, and throws if one is an error. */
export function requirePlan(
  path: string,
  { plan, problems }: CheckResult,
  print: (line: string) => void,
): Plan {
  for (const problem of problems) print(formatProblem(problem));
  if (plan !== null) return plan;
  const errors = problems.filter(isError).length;
  throw new InputError(`${path} has ${errors} ${errors === 1 ? "error" : "errors"}.`);
}
