import type { ReactNode } from "react";
import { useEditor } from "../editor/store.ts";
import { createTopology } from "../home/topology-actions.ts";
import { Banner } from "../shell/banner.tsx";
import { Button, toastError } from "../widgets/index.ts";
import { writeBackup } from "./backup.ts";
import { loadNewerDraft, saveNow, useSaveState } from "./open-draft.ts";

async function keepAsCopy(): Promise<void> {
  const { topologyId, topology } = useEditor.getState();
  await createTopology({ ...topology, name: `${topology.name} copy` });
  writeBackup(topologyId, null);
}

/** Says why the draft is not being saved, and offers the ways out. */
export function SavingBanner(): ReactNode {
  const state = useSaveState();
  const id = useEditor((editor) => editor.topologyId);
  if (state.kind === "refused") {
    const retry = <Button onClick={() => saveNow().catch(toastError)}>Try again</Button>;
    return (
      <Banner tone="error" action={retry}>
        <strong>The draft is not saved.</strong> {state.message}
      </Banner>
    );
  }
  if (state.kind !== "conflict" && state.kind !== "deleted") return null;
  const actions = (
    <>
      <Button onClick={() => keepAsCopy().catch(toastError)}>Keep mine as a copy</Button>
      {state.kind === "conflict" && (
        <Button onClick={() => loadNewerDraft(id).catch(toastError)}>Discard mine and load the newer</Button>
      )}
    </>
  );
  return (
    <Banner tone="error" action={actions}>
      <strong>This topology was {state.kind === "conflict" ? "changed" : "deleted"} elsewhere.</strong> Your
      edits here are not saved, and have overwritten nothing.
    </Banner>
  );
}
