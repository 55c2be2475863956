import type { Topology } from "@casement/topology";
import type { Store } from "../store/store.ts";
import type { SourceSample } from "./sample.ts";

export async function takeSamples(
  _store: Store,
  _topology: Topology,
  _options: { nodes?: string[]; limit: number },
): Promise<SourceSample[]> {
  return [];
}
