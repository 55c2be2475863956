import type { ReactNode } from "react";
import { useEditor, useModel } from "../../../model/context.ts";
import { setOwnership } from "../../../model/editor/actions.ts";
import { OwnershipFields, type OwnershipText, usableTags } from "../../../shared/ownership-fields.tsx";
import { useTypedValue } from "../controls/use-typed-value.ts";

export function OwnershipSettings(): ReactNode {
  const { editor } = useModel();
  const owner = useEditor((state) => state.topology.owner ?? "");
  const stored = useEditor((state) => state.topology.tags?.join(", ") ?? "");
  const [tags, setTags] = useTypedValue(stored, (draft, value) => usableTags(draft).join(", ") === value);
  function change(text: OwnershipText): void {
    setTags(text.tags);
    setOwnership(editor, { owner: text.owner, tags: usableTags(text.tags) });
  }
  return <OwnershipFields owner={owner} tags={tags} onChange={change} />;
}
