import { writeFile } from "node:fs/promises";
import {
  type Component,
  checkComponent,
  checkTopology,
  componentOf,
  editsOf,
  formatProblem,
  isNewer,
  planUpdate,
  serializeComponent,
  serializeTopology,
  stringifyJson,
} from "@casement/topology";
import type { ComponentSummary } from "../../control/store/components.ts";
import { InputError } from "../../platform/errors.ts";
import { printable } from "../../platform/printable.ts";
import type { ComponentDetails } from "../../server/routes/components.ts";
import { readDocumentFile, readTopologyFile } from "../run/topology-file.ts";
import { callRunner } from "./client.ts";
import type { RemoteOptions } from "./options.ts";
import { columns } from "./text.ts";

type ListOptions = RemoteOptions & { json?: boolean };

const say = (line: string): void => console.log(printable(line));

export async function listComponents(options: ListOptions): Promise<void> {
  const list = await callRunner<ComponentSummary[]>(options, "GET", ["components"]);
  if (options.json) return console.log(stringifyJson(list, 2));
  const rows = list.map(({ name, version, nodeCount, savedBy }) => [
    name,
    `${version}`,
    `${nodeCount}`,
    savedBy,
  ]);
  console.log(columns([["NAME", "VERSION", "NODES", "BY"], ...rows]).join("\n"));
}

export async function listVersions(name: string, options: ListOptions): Promise<void> {
  const details = await callRunner<ComponentDetails>(options, "GET", ["components", name]);
  if (options.json) return console.log(stringifyJson(details, 2));
  const rows = details.versions.map(({ version, savedAt, savedBy }) => [
    String(version),
    new Date(savedAt).toISOString(),
    savedBy,
    details.users.flatMap((user) => (user.versions.includes(version) ? user.name : [])).join(", "),
  ]);
  console.log(columns([["VERSION", "SAVED", "BY", "USED BY"], ...rows]).join("\n"));
}

async function fetchComponent(
  name: string,
  version: number | undefined,
  options: RemoteOptions,
): Promise<Component> {
  const asked = { ...options, query: version === undefined ? undefined : { version } };
  const { component, problems } = checkComponent(
    await callRunner(asked, "GET", ["components", name, "export"]),
  );
  if (component === null) throw new InputError(problems.map(formatProblem).join("\n"));
  return component;
}

export async function pullComponent(
  name: string,
  version: number | undefined,
  options: RemoteOptions,
): Promise<void> {
  console.log(serializeComponent(await fetchComponent(name, version, options)).trimEnd());
}

export async function saveComponent(file: string, options: RemoteOptions): Promise<void> {
  const text = await readDocumentFile(file, "component");
  const { name, version, isNew } = await callRunner<ComponentSummary & { isNew: boolean }>(
    options,
    "POST",
    ["components"],
    text,
  );
  say(isNew ? `Saved version ${version} of "${name}"` : `"${name}" is unchanged, at version ${version}`);
}

export async function deleteComponent(name: string, options: RemoteOptions): Promise<void> {
  await callRunner(options, "DELETE", ["components", name]);
  say(`"${name}" is deleted`);
}

export async function updateFile(
  file: string,
  only: string | undefined,
  options: RemoteOptions & { yes?: boolean },
): Promise<void> {
  const { written, problems } = await readTopologyFile(file);
  if (written === null) throw new InputError(problems.map(formatProblem).join("\n"));
  const uses = (written.uses ?? []).filter(
    (use) => only === undefined || componentOf(written, use).name === only,
  );
  if (uses.length === 0) throw new InputError(`${file} uses no component${only ? ` named "${only}"` : ""}.`);
  const library = await callRunner<ComponentSummary[]>(options, "GET", ["components"]);

  let topology = written;
  for (const use of uses) {
    const used = componentOf(topology, use);
    const latest =
      library.some(({ name }) => name === used.name) && (await fetchComponent(used.name, undefined, options));
    const title = `${use.id}: "${used.name}" version ${used.version}`;
    if (!latest || !isNewer(latest, used)) {
      say(`${title} ${latest ? "is up to date" : "is not in this runner's library"}`);
      continue;
    }
    const update = planUpdate(topology, use, latest);
    say(`${title} → ${latest.version}`);
    for (const { description } of update.changes) say(`  ${description}`);
    for (const { description } of editsOf(topology, use))
      say(`  Discards this file's own edit: ${description}`);
    for (const node of update.disconnected) say(`  Disconnects ${node}, as its port is gone`);
    topology = update.topology;
  }
  if (topology === written) return;
  const checked = checkTopology(topology);
  for (const problem of checked.problems) say(formatProblem(problem));
  if (checked.topology === null) throw new InputError(`${file} was not changed.`);
  if (options.yes) await writeFile(file, serializeTopology(topology));
  say(
    options.yes
      ? `Wrote ${file}. Deploy it to run the new versions.`
      : "Nothing was written. Add --yes to update the file.",
  );
}
