import { type Component, fileStem, serializeComponent } from "@casement/topology";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Download, Trash2, Upload } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api } from "../../../api/index.ts";
import { changingLibrary, useLibrary } from "../../../api/library.ts";
import { ComponentIcon } from "../../../shared/nodes/node-icon.tsx";
import {
  Badge,
  ConfirmDialog,
  Dialog,
  download,
  errorMessage,
  FileButton,
  IconButton,
  Notice,
} from "../../../widgets/index.ts";
import { ImportDialog, readComponentFile } from "./import-dialog.tsx";

function Entry({ component, onDelete }: { component: Component; onDelete(): void }): ReactNode {
  const { name, version, description } = component;
  const { data } = useQuery({
    queryKey: ["components", name],
    queryFn: () => api.components.describe.query({ name }),
    gcTime: 0,
  });
  const users = data?.users.map((user) => `${user.name} (v${user.versions.join(", v")})`);
  return (
    <li className="row library-entry">
      <ComponentIcon />
      <div className="grow">
        <strong>{name}</strong> <Badge>{`v${version}`}</Badge>
        {description && <p className="muted">{description}</p>}
        {users && (
          <p className="field-help">
            {users.length > 0 ? `Used by ${users.join(", ")}` : "No topology uses it."}
          </p>
        )}
      </div>
      <IconButton
        icon={Download}
        label={`Export ${name}`}
        onClick={() => download(`${fileStem(component)}.component.json`, serializeComponent(component))}
      />
      <IconButton icon={Trash2} label={`Delete ${name}`} onClick={onDelete} />
    </li>
  );
}

export function LibraryDialog({ onClose }: { onClose(): void }): ReactNode {
  const library = useLibrary();
  const [doomed, setDoomed] = useState<string | null>(null);
  const reading = useMutation({ mutationFn: readComponentFile });
  if (reading.data) return <ImportDialog component={reading.data} onClose={reading.reset} />;
  if (doomed !== null) {
    return (
      <ConfirmDialog
        title={`Delete ${doomed}?`}
        description="All its versions leave the library. Topologies that use it keep their copies, and run as before."
        confirmLabel="Delete"
        danger
        onConfirm={() => changingLibrary(api.components.delete.mutate({ name: doomed }))}
        onClose={() => setDoomed(null)}
      />
    );
  }
  return (
    <Dialog
      title="Library"
      description="The components that this runner's topologies can use."
      footer={
        <FileButton icon={Upload} accept=".json,application/json" onFile={reading.mutate}>
          Import…
        </FileButton>
      }
      onClose={onClose}
    >
      {reading.error && <Notice tone="error">{errorMessage(reading.error)}</Notice>}
      {library.length === 0 && (
        <p className="muted">
          There are none. Select nodes and choose Save as component, or import a component's file.
        </p>
      )}
      <ul>
        {library.map((component) => (
          <Entry key={component.name} component={component} onDelete={() => setDoomed(component.name)} />
        ))}
      </ul>
    </Dialog>
  );
}
