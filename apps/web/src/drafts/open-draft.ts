import type { SavedTopology } from "@casement/runner/api";
import { loadTopology, parseJson, serializeTopology } from "@casement/topology";
import { create } from "zustand";
import { api, errorCode, queryClient } from "../api/index.ts";
import { positioned } from "../editor/layout.ts";
import { closeTopology, openTopology, useEditor } from "../editor/store.ts";
import { errorMessage } from "../widgets/index.ts";
import { readBackup, writeBackup } from "./backup.ts";
import { Saver, type SaveState, type Unsaved } from "./saver.ts";

export const useSaveState = create<SaveState>(() => ({ kind: "saved" }));

let current: Saver | null = null;

function explain(error: unknown): SaveState {
  const code = errorCode(error);
  if (code === "CONFLICT") return { kind: "conflict" };
  if (code === "NOT_FOUND") return { kind: "deleted" };
  const passes = code === undefined || code === "TOO_MANY_REQUESTS" || code === "UNAUTHORIZED";
  return passes ? { kind: "waiting" } : { kind: "refused", message: errorMessage(error) };
}

/** Puts a draft into the editor, with any edits that this browser still holds, and saves it until closed. */
export function openDraft({ id, revision, topology }: SavedTopology, readOnly: boolean): () => void {
  const backup = readOnly ? null : readBackup(id);
  const recovered = backup && loadTopology(backup.latest).topology;
  openTopology(id, positioned(recovered ?? topology), readOnly);

  let held: Unsaved | null = null;
  const saver: Saver = new Saver({
    revision,
    explain,
    async send(draft, baseRevision) {
      return (await api.topologies.save.mutate({ id, baseRevision, topology: parseJson(draft) })).revision;
    },
    report(state, unsaved) {
      held = unsaved;
      writeBackup(id, unsaved);
      if (saver === current) useSaveState.setState(state, true);
    },
  });
  current = saver;
  useSaveState.setState(saver.state, true);
  if (backup && recovered) saver.resume(backup);

  const unsubscribe = useEditor.subscribe((state, before) => {
    if (state.topology !== before.topology) saver.change(serializeTopology(state.topology));
  });
  // Written again, since another tab that saved this topology has cleared the backup.
  const onLeave = (event: BeforeUnloadEvent): void => {
    if (held && !writeBackup(id, held)) event.preventDefault();
  };
  addEventListener("beforeunload", onLeave);
  return () => {
    unsubscribe();
    closeTopology();
    removeEventListener("beforeunload", onLeave);
    void saver.close().then(() => queryClient.invalidateQueries({ queryKey: ["topologies"] }));
  };
}

/** Resolves once the runner has the draft that is on screen, and gives its revision. */
export async function saveNow(): Promise<number> {
  const saver = current;
  await saver?.flush();
  if (saver?.state.kind !== "saved")
    throw new Error("This needs the draft to be saved, and it can't be just now.");
  return saver.revision;
}

/** Gives up the edits that are not saved, and shows the runner's draft. */
export async function loadNewerDraft(id: string): Promise<void> {
  const saved = await api.topologies.get.query({ id });
  writeBackup(id, null);
  queryClient.setQueryData(["draft", id], saved);
}
