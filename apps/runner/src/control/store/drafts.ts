// The ways to a new draft. A name that is taken gets a number.

import { formatProblem, loadDraft } from "@casement/topology";
import { Refusal } from "../../platform/refusal.ts";
import type { Store } from "./store.ts";
import { type SavedTopology, type TopologyStore, toDraft } from "./topologies.ts";

export function addDraft(topologies: TopologyStore, document: unknown, nameEnding = ""): SavedTopology {
  const draft = toDraft(document);
  return topologies.create({ ...draft, name: topologies.freeName(draft.name, nameEnding) });
}

/** From the text of an exported file. */
export function importDraft(topologies: TopologyStore, text: string): SavedTopology {
  const { topology, problems } = loadDraft(text);
  if (topology === null) throw new Refusal("BAD_REQUEST", problems.map(formatProblem).join("\n"));
  return addDraft(topologies, topology);
}

/** Copies the draft, the uploads and the pinned samples, but not the versions or the deployment. */
export function duplicateDraft(store: Store, id: string): SavedTopology {
  const copy = addDraft(store.topologies, store.topologies.get(id).topology, " copy");
  store.uploads.adopt(copy.id, store.uploads.folderOf(id));
  store.pinnedSamples.copy(id, copy.id);
  return copy;
}
