import type { TopologySummary } from "@casement/runner/api";
import { CopyPlus, Download, Ellipsis, Pencil, Tags, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api, queryClient, useCanEdit } from "../../api/index.ts";
import { duplicateTopology, exportTopology } from "../../shared/topology-actions.ts";
import {
  ConfirmDialog,
  Field,
  IconButton,
  Menu,
  MenuItem,
  MenuSeparator,
  toastError,
} from "../../widgets/index.ts";
import { DeleteDialog } from "./delete-dialog.tsx";
import { OwnershipDialog } from "./ownership-dialog.tsx";

function RenameDialog({ topology, onClose }: { topology: TopologySummary; onClose: () => void }): ReactNode {
  const [name, setName] = useState(topology.name);
  async function rename(): Promise<void> {
    if (name.trim() === "") throw new Error("Give it a name.");
    await api.topologies.rename.mutate({ id: topology.id, name });
    await queryClient.invalidateQueries({ queryKey: ["topologies"] });
  }
  return (
    <ConfirmDialog title="Rename the topology" confirmLabel="Rename" onConfirm={rename} onClose={onClose}>
      <Field label="Name">
        {(id) => (
          <input id={id} className="input" value={name} onChange={(event) => setName(event.target.value)} />
        )}
      </Field>
    </ConfirmDialog>
  );
}

export function TopologyMenu({ topology }: { topology: TopologySummary }): ReactNode {
  const { id, name } = topology;
  const canEdit = useCanEdit();
  const [dialog, setDialog] = useState<"rename" | "ownership" | "delete">();
  const close = (): void => setDialog(undefined);
  const exportDraft = async (): Promise<void> =>
    exportTopology((await api.topologies.get.query({ id })).topology);
  return (
    <>
      <Menu trigger={<IconButton icon={Ellipsis} label={`Actions for ${name}`} />}>
        <MenuItem icon={Pencil} disabled={!canEdit} onSelect={() => setDialog("rename")}>
          Rename…
        </MenuItem>
        <MenuItem icon={Tags} disabled={!canEdit} onSelect={() => setDialog("ownership")}>
          Owner and tags…
        </MenuItem>
        <MenuItem
          icon={CopyPlus}
          disabled={!canEdit}
          onSelect={() => duplicateTopology(id).catch(toastError)}
        >
          Duplicate
        </MenuItem>
        <MenuItem icon={Download} onSelect={() => exportDraft().catch(toastError)}>
          Export JSON
        </MenuItem>
        <MenuSeparator />
        <MenuItem icon={Trash2} danger disabled={!canEdit} onSelect={() => setDialog("delete")}>
          Delete…
        </MenuItem>
      </Menu>
      {dialog === "rename" && <RenameDialog topology={topology} onClose={close} />}
      {dialog === "ownership" && <OwnershipDialog topology={topology} onClose={close} />}
      {dialog === "delete" && <DeleteDialog id={id} name={name} onClose={close} />}
    </>
  );
}
