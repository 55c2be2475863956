import type { TopologySummary } from "@casement/runner/api";
import { type ReactNode, useState } from "react";
import { api, queryClient } from "../../api/index.ts";
import { OwnershipFields, usableTags } from "../../shared/ownership-fields.tsx";
import { ConfirmDialog } from "../../widgets/index.ts";

export function OwnershipDialog({
  topology,
  onClose,
}: {
  topology: TopologySummary;
  onClose: () => void;
}): ReactNode {
  const [text, setText] = useState({ owner: topology.owner ?? "", tags: topology.tags.join(", ") });
  async function save(): Promise<void> {
    await api.topologies.setOwnership.mutate({
      id: topology.id,
      owner: text.owner,
      tags: usableTags(text.tags),
    });
    await queryClient.invalidateQueries({ queryKey: ["topologies"] });
  }
  return (
    <ConfirmDialog
      title="Owner and tags"
      description="The lists can be searched by them. They need no deploy."
      confirmLabel="Save"
      onConfirm={save}
      onClose={onClose}
    >
      <OwnershipFields {...text} onChange={setText} />
      {/* Enter submits a form of two fields only if it has a button. */}
      <button type="submit" hidden />
    </ConfirmDialog>
  );
}
