import {
  type Component,
  compareComponents,
  formatProblem,
  isSameComponent,
  limits,
  loadComponent,
  loadDraft,
} from "@casement/topology";
import { type ReactNode, useState } from "react";
import { api } from "../../../api/index.ts";
import { changingLibrary, useLibrary } from "../../../api/library.ts";
import { ChangeList } from "../../../shared/components/change-list.tsx";
import { ConfirmDialog, Dialog, formatBytes, plural, toast } from "../../../widgets/index.ts";

/** Throws an error that says what is wrong with the file. */
export async function readComponentFile(file: File): Promise<Component> {
  if (file.size > limits.documentBytes)
    throw new Error(`${file.name} is ${formatBytes(file.size)}, too large for a component.`);
  const text = await file.text();
  const { component, problems } = loadComponent(text);
  if (component) return component;
  if (loadDraft(text).topology) throw new Error(`${file.name} is a topology. Import it on the first screen.`);
  throw new Error(`${file.name} can't be imported. ${problems.slice(0, 3).map(formatProblem).join("\n")}`);
}

export function ImportDialog({ component, onClose }: { component: Component; onClose(): void }): ReactNode {
  const { name, version, nodes } = component;
  const library = useLibrary();
  // As it was when the dialog opened, so that a version saved meanwhile is not passed over unseen.
  const [latest] = useState(() => library.find((each) => each.name === name));

  async function save(): Promise<void> {
    const saving = api.components.save.mutate({ component, after: latest?.version ?? 0 });
    toast(`Saved version ${(await changingLibrary(saving)).version} of ${name}.`);
  }

  if (latest && isSameComponent(latest, component)) {
    return (
      <Dialog
        title={`The library has ${name}`}
        description={`The file is the same as version ${latest.version}, so there is nothing to import.`}
        onClose={onClose}
      />
    );
  }
  return (
    <ConfirmDialog
      title={`Import ${name}`}
      description={
        latest
          ? `The library has version ${latest.version}, and the file becomes the next. Topologies keep their version until someone updates them.`
          : `Version ${version}, with ${plural(nodes.length, "node")}, joins this runner's library.`
      }
      confirmLabel={latest ? `Save version ${latest.version + 1}` : "Import"}
      onConfirm={save}
      onClose={onClose}
    >
      {latest && <ChangeList changes={compareComponents(latest, component)} />}
    </ConfirmDialog>
  );
}
