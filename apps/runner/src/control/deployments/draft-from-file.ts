import {
  type Annotation,
  claimId,
  limits,
  ownershipOf,
  type Topology,
  withOwnership,
} from "@casement/topology";
import type { Store } from "../store/store.ts";
import { asWritten } from "../store/versions.ts";
import { behaviourOf } from "./plans.ts";
import type { DeployRequest } from "./takeover.ts";

/** Makes the draft what a deployed file holds. `ran` is the version that the file has replaced. */
export function followFile({ topologies }: Store, id: string, file: Topology, ran: Topology): void {
  const { topology: draft, revision } = topologies.get(id);
  const followed = { ...file };
  for (const part of ["frames", "notes"] as const) {
    const merged = withUnsaved(file[part] ?? [], draft[part] ?? [], ran[part] ?? []);
    if (merged.length > 0) followed[part] = merged;
  }
  topologies.save(id, followed, revision);
}

/** The same at the switch to a rebuild or a shadow, which may come hours after the file. */
export function followFileLate(store: Store, id: string, request: DeployRequest, ran: Topology): void {
  if (request.draftRevision === undefined) return;
  const { topology: draft, revision } = store.topologies.get(id);
  const file = asWritten(request);
  if (revision === request.draftRevision) followFile(store, id, file, ran);
  else if (behaviourOf(draft) === behaviourOf(ran))
    followFile(store, id, { ...withOwnership(file, ownershipOf(draft)), name: draft.name }, ran);
}

/** Text that somebody wrote in the app and that no version holds would be gone for good, so it stays. */
function withUnsaved(inFile: Annotation[], inDraft: Annotation[], inVersion: Annotation[]): Annotation[] {
  const saved = new Set([...inFile, ...inVersion].map(({ text }) => text));
  const unsaved = inDraft.filter(({ text }) => !saved.has(text));
  const wasRewritten = ({ id, text }: Annotation) =>
    unsaved.some((each) => each.id === id) && inVersion.some((each) => each.id === id && each.text === text);
  const kept = inFile.filter((each) => !wasRewritten(each));
  const taken = new Set(kept.map(({ id }) => id));
  const added = unsaved.map((each) => ({ ...each, id: claimId(each.id, taken) }));
  return [...kept, ...added].slice(0, limits.drawnItems);
}
