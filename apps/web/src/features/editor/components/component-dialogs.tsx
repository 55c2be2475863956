import type { ReactNode } from "react";
import { useEditor, useModel, useView } from "../../../model/context.ts";
import { openedUse } from "../../../model/document/items.ts";
import { showComponentDialog } from "../../../model/view.ts";
import { LibraryDialog } from "./library-dialog.tsx";
import { SaveDialog } from "./save-dialog.tsx";
import { UpdateDialog } from "./update-dialog.tsx";

export function ComponentDialogs(): ReactNode {
  const { view } = useModel();
  const request = useView((state) => state.componentDialog);
  const use = useEditor(({ topology }) =>
    openedUse(topology, request && "use" in request ? request.use : null),
  );
  const close = (): void => showComponentDialog(view, null);
  if (request?.purpose === "library") return <LibraryDialog onClose={close} />;
  if (request?.purpose === "create") return <SaveDialog nodes={request.nodes} onClose={close} />;
  if (!use) return null;
  return request?.purpose === "save" ? (
    <SaveDialog use={use} nodes={Object.values(use.nodes)} onClose={close} />
  ) : (
    <UpdateDialog use={use} onClose={close} />
  );
}
