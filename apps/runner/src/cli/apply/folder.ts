import { type Dirent, readdirSync } from "node:fs";
import { dirname, join, posix, resolve } from "node:path";
import {
  formatProblem,
  isError,
  isJsonObject,
  loadDraft,
  type Plan,
  parseJson,
  type Topology,
} from "@casement/topology";
import { filesOf, inputFilesOf } from "../../control/deployments/review/file-uses.ts";
import { CasementError, InputError, messageOf } from "../../platform/errors.ts";
import { relativeTo } from "../../platform/paths.ts";
import { checkVaried, draftOfSql, isSqlFile, readDocumentFile } from "../run/topology-file.ts";

export interface TopologyFile {
  /** From the folder, with forward slashes. */
  file: string;
  path: string;
  written: Topology;
  /** With the values of `parameters`. */
  topology: Topology;
  plan: Plan;
  parameters: Record<string, string>;
}

export interface Folder {
  topologies: TopologyFile[];
  /** The JSON files that are no topologies. */
  others: string[];
}

/** A file that may be a topology and can't be read fails it all, or its deployment would count as removed. */
export async function readFolder(folder: string, set: ReadonlyMap<string, string>): Promise<Folder> {
  const topologies: TopologyFile[] = [];
  const faults = new Map<string, string>();
  const files = filesIn(folder, "");
  for (const file of files) {
    try {
      const topology = await readIfTopology(folder, file, set);
      if (topology) topologies.push(topology);
    } catch (error) {
      if (!(error instanceof CasementError)) throw error;
      faults.set(resolve(folder, file), error.message);
    }
  }
  for (const { path, plan } of topologies) {
    const resolvePath = relativeTo(dirname(path));
    for (const data of [...inputFilesOf(plan, resolvePath), ...filesOf(plan, "sink")])
      faults.delete(resolvePath(data.path));
  }
  if (faults.size > 0) throw new InputError(`Nothing was changed. ${[...faults.values()].join("\n")}`);
  if (topologies.length === 0) throw new InputError(`There is no topology in ${folder}.`);
  checkNames(topologies);
  const unused = [...set.keys()].find(
    (name) => !topologies.some((each) => Object.hasOwn(each.parameters, name)),
  );
  if (unused !== undefined) throw new InputError(`--set: No topology has a parameter "${unused}".`);
  const read = new Set(topologies.map(({ file }) => file));
  return { topologies, others: files.filter((file) => !read.has(file)) };
}

function filesIn(folder: string, within: string): string[] {
  let entries: Dirent[];
  try {
    entries = readdirSync(join(folder, within), { withFileTypes: true });
  } catch (error) {
    throw new InputError(`The folder ${join(folder, within)} can't be read: ${messageOf(error)}`);
  }
  return entries
    .filter(({ name }) => !name.startsWith(".") && name !== "node_modules")
    .flatMap((entry) => {
      const file = posix.join(within, entry.name);
      if (entry.isDirectory()) return filesIn(folder, file);
      return /(?<!\.test)\.json$/i.test(file) || isSqlFile(file) ? [file] : [];
    })
    .sort();
}

async function readIfTopology(
  folder: string,
  file: string,
  set: ReadonlyMap<string, string>,
): Promise<TopologyFile | null> {
  const path = join(folder, file);
  const text = await readDocumentFile(path, "topology");
  if (!isSqlFile(file) && isOtherJson(file, text)) return null;
  const draft = isSqlFile(file) ? await draftOfSql(path, text, false) : loadDraft(text);
  const written = draft.topology;
  const own = new Map([...set].filter(([name]) => Object.hasOwn(written?.parameters ?? {}, name)));
  const { topology, plan, problems } = written ? checkVaried(written, { set: own }) : draft;
  if (written && topology && plan)
    return { file, path, written, topology, plan, parameters: Object.fromEntries(own) };
  throw new InputError(
    [`${path} can't be deployed:`, ...problems.filter(isError).map(formatProblem)].join("\n"),
  );
}

function isOtherJson(file: string, text: string): boolean {
  try {
    const document = parseJson(text);
    if (!isJsonObject(document)) return true;
    const isComponent = /\.component\.json$/i.test(file) && ("inputs" in document || "outputs" in document);
    return isComponent || !("nodes" in document || "edges" in document);
  } catch {
    return false;
  }
}

function checkNames(topologies: TopologyFile[]): void {
  const files = new Map<string, string>();
  for (const { file, plan } of topologies) {
    const other = files.get(plan.name);
    if (other) throw new InputError(`${other} and ${file} are both named "${plan.name}". Rename one.`);
    files.set(plan.name, file);
  }
}
