// Which topology of the runner each file continues. A wrong "none" would send everything a second time, and a wrong
// partner would replace somebody's topology, so where the evidence fits several, the user is asked.

import type { Traits } from "../../control/deployments/traits.ts";
import type { Applied } from "../../control/store/applied.ts";
import { InputError } from "../../platform/errors.ts";

export interface Local {
  name: string;
  file: string;
  traits: Traits;
}

export interface Remote {
  id: string;
  name: string;
  applied: Applied | null;
  /** Of the deployed version, if there is one. */
  traits: Traits | null;
}

type Evidence = (local: Local, remote: Remote) => boolean;

/** It writes to the same places, from a source that the two seem to share. */
export const hasSameEnds: Evidence = ({ traits }, { traits: other }) =>
  traits.outputs !== null &&
  traits.outputs === other?.outputs &&
  traits.sources.some((source) => other.sources.includes(source));

export function pair<L extends Local>(
  locals: L[],
  remotes: Remote[],
  { group, rename = new Map() }: { group: string; rename?: ReadonlyMap<string, string> },
): Map<L, Remote> {
  for (const [before, after] of rename) {
    if (!locals.some(({ name }) => name === after))
      throw new InputError(`--rename: No file has a topology named "${after}".`);
    // If it has the new name, this is the same command once more.
    if (!remotes.some(({ id, name }) => [id, name].includes(before) || name === after))
      throw new InputError(`--rename: The runner has no topology "${before}".`);
  }
  const isOurs = (remote: Remote): boolean => remote.applied?.group === group;
  const sameName: Evidence = (local, remote) => local.name === remote.name;
  const sameFile: Evidence = (local, remote) => isOurs(remote) && local.file === remote.applied?.file;
  const sameBehaviour: Evidence = (local, remote) => local.traits.behaviour === remote.traits?.behaviour;
  const strongestFirst: Evidence[] = [
    (local, { id, name }) => (rename.get(id) ?? rename.get(name)) === local.name,
    (local, remote) => sameName(local, remote) && sameBehaviour(local, remote),
    (local, remote) => sameFile(local, remote) && sameBehaviour(local, remote),
    sameName,
    sameFile,
    (local, remote) => isOurs(remote) && sameBehaviour(local, remote),
    (local, remote) => isOurs(remote) && hasSameEnds(local, remote),
    (local, remote) => sameBehaviour(local, remote) && local.traits.outputs !== null,
  ];

  const pairs = new Map<L, Remote>();
  const free = new Set(remotes);
  for (const fits of strongestFirst) {
    const open = locals.filter((local) => !pairs.has(local));
    for (const local of open) {
      const [remote, ...more] = [...free].filter((each) => fits(local, each));
      if (remote === undefined) continue;
      const files = open.filter((each) => fits(each, remote));
      if (more.length > 0 || files.length > 1) throw unclear(files, [remote, ...more]);
      pairs.set(local, remote);
      free.delete(remote);
    }
  }
  return pairs;
}

function unclear(locals: Local[], remotes: Remote[]): InputError {
  const files = locals.map(({ file }) => file).join(" or ");
  const topologies = remotes.map(({ id, name }) => `"${name}" (${id})`).join(" or ");
  return new InputError(
    `Nothing was changed, as ${files} may continue ${topologies}. Say which with --rename ID=NEW_NAME.`,
  );
}
