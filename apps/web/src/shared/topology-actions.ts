import type { SampleRecord } from "@casement/engine";
import type { SavedTopology } from "@casement/runner/api";
import { fileStem, limits, serializeTopology, type Topology } from "@casement/topology";
import { navigate } from "wouter/use-browser-location";
import { api, errorCode } from "../api/index.ts";
import { download, formatBytes } from "../widgets/index.ts";
import { topologyPath } from "./paths.ts";

function show({ id }: SavedTopology): void {
  navigate(topologyPath(id));
}

export async function createTopology(topology?: Topology): Promise<void> {
  show(await api.topologies.create.mutate({ topology }));
}

/** Saves a drawing as a new topology, with the pins given and what else the runner still has of the original. */
export async function saveAsCopy(
  id: string,
  drawing: Topology,
  pins: { node: string; records: SampleRecord[] }[],
): Promise<void> {
  const ending = " copy";
  const topology = {
    ...drawing,
    name: `${drawing.name.slice(0, limits.nameLength - ending.length)}${ending}`,
  };
  const copy = await api.topologies.duplicate.mutate({ id }).catch((error: unknown) => {
    if (errorCode(error) !== "NOT_FOUND") throw error;
    return api.topologies.create.mutate({ topology });
  });
  // The runner has found a free name for the copy, which serves if the drawing's own is taken.
  const isTaken = (await api.topologies.list.query()).some(({ name }) => name === topology.name);
  await api.topologies.save.mutate({
    id: copy.id,
    baseRevision: copy.revision,
    topology: isTaken ? { ...topology, name: copy.topology.name } : topology,
  });
  for (const pin of pins) await api.samples.pin.mutate({ id: copy.id, ...pin });
  show(copy);
}

export async function duplicateTopology(id: string): Promise<void> {
  show(await api.topologies.duplicate.mutate({ id }));
}

export function isSqlFile({ name }: File): boolean {
  return /\.k?sql$/i.test(name);
}

export async function importTopology(file: File): Promise<void> {
  if (file.size > limits.documentBytes) {
    throw new Error(
      `${file.name} is ${formatBytes(file.size)}, too large for a topology. To read a data file, upload it in a source.`,
    );
  }
  show(await api.topologies.import.mutate({ text: await file.text() }));
}

export function exportTopology(topology: Topology): void {
  download(`${fileStem(topology)}.json`, serializeTopology(topology));
}
