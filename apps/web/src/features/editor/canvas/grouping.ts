import { withFramed } from "../../../model/document/boxes.ts";
import { findUse, isItem } from "../../../model/document/items.ts";
import type { TopologyModel } from "../../../model/topology-model.ts";
import { showComponentDialog } from "../../../model/view.ts";
import { toast } from "../../../widgets/index.ts";

/** Opens the dialog that saves the selected nodes as a component, or says why it can't. */
export function offerToSave({ editor, view }: Pick<TopologyModel, "editor" | "view">): void {
  const { topology, selection, level } = editor.getState();
  const ids = withFramed(topology, selection.nodes);
  const nodes = ids.filter((id) => !isItem(id));
  if (level !== null || ids.some((id) => findUse(topology, id))) {
    toast("A component can't hold another. Detach that one first.", "warning");
  } else if (nodes.length === 0) toast("Select the nodes to save first.", "warning");
  else showComponentDialog(view, { purpose: "create", nodes });
}
