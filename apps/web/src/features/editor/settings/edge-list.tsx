import { edgeId } from "@casement/topology";
import { Cable, X } from "lucide-react";
import type { ReactNode } from "react";
import { useShallow } from "zustand/react/shallow";
import { useEditor, useModel } from "../../../model/context.ts";
import { cardOf, isItem } from "../../../model/document/items.ts";
import { describeEdge } from "../../../model/document/names.ts";
import { endsOf } from "../../../model/document/ports.ts";
import { remove } from "../../../model/editor/actions.ts";
import { select } from "../../../model/editor/store.ts";
import { openPicker } from "../../../model/view.ts";
import { Button, IconButton } from "../../../widgets/index.ts";

/** A node's edges, for those who would rather not aim at a wire. */
export function EdgeList({ card }: { card: string }): ReactNode {
  const { editor, view } = useModel();
  const readOnly = useEditor((state) => state.readOnly);
  const descriptions = useEditor(
    useShallow(({ topology, level }) => {
      const own = topology.edges.filter((edge) => {
        const ends = [edge.from, edge.to].filter((id) => cardOf(topology, id, level) === card);
        // Those within a component are listed when it is open.
        return isItem(card) ? ends.length === 1 : ends.length > 0;
      });
      return new Map(own.map((edge) => [edgeId(edge), describeEdge(topology, edge)]));
    }),
  );
  const hasOutputs = useEditor(({ topology }) => endsOf(topology, card, "outputs").length > 0);
  return (
    <section className="settings-section">
      <h2 className="eyebrow">Edges</h2>
      <ul>
        {[...descriptions].map(([id, description]) => (
          <li key={id} className="row edge-row">
            <button type="button" className="grow truncate" onClick={() => select(editor, { edges: [id] })}>
              {description}
            </button>
            {!readOnly && (
              <IconButton
                size="small"
                icon={X}
                label={`Remove the edge ${description}`}
                onClick={() => remove(editor, [], [id])}
              />
            )}
          </li>
        ))}
      </ul>
      {!readOnly && hasOutputs && (
        <Button
          size="small"
          icon={Cable}
          className="form-add"
          onClick={() => openPicker(view, { purpose: "connect", from: card })}
        >
          Connect to…
        </Button>
      )}
    </section>
  );
}
