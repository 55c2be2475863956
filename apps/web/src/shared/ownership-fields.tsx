import { limits } from "@casement/topology";
import type { ReactNode } from "react";
import { Field } from "../widgets/index.ts";

export interface OwnershipText {
  owner: string;
  tags: string;
}

function tagsIn(text: string): string[] {
  return [...new Set(text.match(/[^\s,"]+/g))];
}

/** The tags that are typed, as far as a topology can hold them. */
export function usableTags(text: string): string[] {
  return tagsIn(text)
    .filter((tag) => tag.length <= limits.tagLength)
    .slice(0, limits.tags);
}

interface OwnershipFieldsProps extends OwnershipText {
  onChange: (text: OwnershipText) => void;
}

export function OwnershipFields({ owner, tags, onChange }: OwnershipFieldsProps): ReactNode {
  const usable = usableTags(tags);
  const leftOut = tagsIn(tags).find((tag) => !usable.includes(tag));
  const fault = `"${leftOut}" is left out. There can be ${limits.tags} tags of up to ${limits.tagLength} characters.`;
  return (
    <>
      <Field label="Owner">
        {(id) => (
          <input
            id={id}
            className="input"
            placeholder="The person or team to ask"
            maxLength={limits.ownerLength}
            value={owner}
            onChange={(event) => onChange({ owner: event.target.value, tags })}
          />
        )}
      </Field>
      <Field label="Tags" help={leftOut !== undefined && fault}>
        {(id) => (
          <input
            id={id}
            className="input"
            placeholder="Such as prod, billing"
            aria-invalid={leftOut !== undefined}
            value={tags}
            onChange={(event) => onChange({ owner, tags: event.target.value })}
          />
        )}
      </Field>
    </>
  );
}
