import type { TileQuery } from "@casement/engine";
import { stringifyJson } from "@casement/topology";
import { LRUCache } from "lru-cache";
import type { Instance } from "../../../engines/interface/engine.ts";

/** A page asks within a second of a change, so by then all have had their answer. */
const KEPT_MS = 2000;

const answers = new WeakMap<Instance, LRUCache<string, Promise<string>>>();

/**
 * Pages that show the same tile share one answer, as working it out holds up the deployment's records. `progress`
 * must change whenever a page would ask again.
 */
export function sharedTile(
  instance: Instance,
  query: TileQuery,
  progress: string,
  ask: () => Promise<string>,
): Promise<string> {
  const known = answers.get(instance) ?? new LRUCache({ max: 200, ttl: KEPT_MS, ttlAutopurge: true });
  answers.set(instance, known);
  const key = stringifyJson([query.node, query.spec, progress]);
  const shared = known.get(key);
  if (shared) return shared;
  const answer = ask();
  known.set(key, answer);
  answer.catch(() => known.delete(key));
  return answer;
}
