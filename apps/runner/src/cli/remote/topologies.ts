import { serializeTopology, stringifyJson, type Topology } from "@casement/topology";
import type { VersionSummary } from "../../control/store/versions.ts";
import { InputError } from "../../platform/errors.ts";
import { printable } from "../../platform/printable.ts";
import type { ListedTopology } from "../../server/routes/topologies.ts";
import { readDocumentFile } from "../run/topology-file.ts";
import { callRunner } from "./client.ts";
import type { ListOptions, RemoteOptions } from "./options.ts";
import { columns, printList } from "./text.ts";

export async function listTopologies(options: ListOptions): Promise<void> {
  const query = { owner: options.owner, tag: options.tag };
  const topologies = await callRunner<ListedTopology[]>({ ...options, query }, "GET", ["topologies"]);
  printList(
    topologies,
    options,
    ["ID", "NAME", "STATE", "OWNER", "TAGS"],
    ({ id, name, deployment, owner, tags }) => [
      id,
      name,
      deployment?.state ?? "not deployed",
      owner ?? "-",
      tags.join(",") || "-",
    ],
  );
}

export async function listVersions(name: string, options: RemoteOptions & { json?: boolean }): Promise<void> {
  const asked = { ...options, query: { limit: 10_000 } };
  const versions = await callRunner<VersionSummary[]>(asked, "GET", ["topologies", name, "versions"]);
  if (options.json) return console.log(stringifyJson(versions, 2));
  const rows = versions.map(({ number, deployedAt, deployedBy, rollbackOf, sinksOff, reset }) => [
    String(number),
    new Date(deployedAt).toISOString(),
    deployedBy,
    [rollbackOf && `rollback to ${rollbackOf}`, sinksOff && "sinks off", reset && "reset"]
      .filter(Boolean)
      .join(", "),
  ]);
  console.log(columns([["VERSION", "DEPLOYED", "BY", "NOTE"], ...rows]).join("\n"));
}

export async function pull(name: string, version: number | undefined, options: RemoteOptions): Promise<void> {
  const asked = { ...options, query: version === undefined ? undefined : { version } };
  const topology = await callRunner<Topology>(asked, "GET", ["topologies", name, "export"]);
  console.log(serializeTopology(topology).trimEnd());
}

export async function importFile(path: string, options: RemoteOptions): Promise<void> {
  const text = await readDocumentFile(path, "topology");
  const { id, name } = await callRunner<ListedTopology>(options, "POST", ["topologies"], text);
  console.log(printable(`"${name}" (${id}) is saved as a draft`));
}

export async function rename(wanted: string, newName: string, options: RemoteOptions): Promise<void> {
  const body = stringifyJson({ name: newName });
  const { id, name } = await callRunner<ListedTopology>(options, "PATCH", ["topologies", wanted], body);
  console.log(printable(`"${wanted}" (${id}) is renamed to "${name}"`));
}

export async function deleteTopology(
  wanted: string,
  options: RemoteOptions & { allowLoss?: boolean },
): Promise<void> {
  const { id, name, deployment } = await callRunner<ListedTopology>(options, "GET", ["topologies", wanted]);
  if (!options.allowLoss) {
    const loss = deployment
      ? `is ${deployment.state}, and would lose its versions and all its state`
      : "is a draft";
    throw new InputError(
      printable(`Nothing was deleted. "${name}" (${id}) ${loss}. Add --allow-loss to agree.`),
    );
  }
  await callRunner(options, "DELETE", ["topologies", id]);
  console.log(printable(`"${name}" (${id}) is deleted`));
}
