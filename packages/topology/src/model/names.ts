import type { Topology } from "./topology.ts";

/** "filter", then "filter2", "filter3" and so on. */
export function freeId(wanted: string, taken: ReadonlySet<string>): string {
  if (!taken.has(wanted)) return wanted;
  const stem = wanted.replace(/\d+$/, "");
  let number = 2;
  while (taken.has(`${stem}${number}`)) number++;
  return `${stem}${number}`;
}

/** `freeId`, which is then taken too. */
export function claimId(wanted: string, taken: Set<string>): string {
  const id = freeId(wanted, taken);
  taken.add(id);
  return id;
}

/** The ids that a new node can't be given: a node that had one first would be taken for it at the next deploy. */
export function reservedIds({ nodes }: Pick<Topology, "nodes">): Set<string> {
  return new Set(nodes.flatMap(({ id, renamedFrom }) => [id, renamedFrom ?? id]));
}

/** For a use's `nodes` or `parameters`, when the topology's own get new names. */
export function withValuesRenamed(
  record: Record<string, string>,
  names: ReadonlyMap<string, string>,
): Record<string, string> {
  return Object.fromEntries(Object.entries(record).map(([key, name]) => [key, names.get(name) ?? name]));
}
