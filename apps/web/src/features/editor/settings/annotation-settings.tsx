import { type Annotation, limits } from "@casement/topology";
import { type ReactNode, useState } from "react";
import { useEditor, useModel } from "../../../model/context.ts";
import { kindOfAnnotation } from "../../../model/document/items.ts";
import { changeAnnotation } from "../../../model/editor/annotation-actions.ts";
import { Field } from "../../../widgets/index.ts";
import { annotationTraits, smallestAnnotation } from "../canvas/annotations.tsx";
import { SelectionFrame } from "./selection-settings.tsx";

interface Props {
  id: string;
  annotation: Annotation;
}

/** It resizes without a mouse. A half-typed number stays in the box until it is one that can be used. */
function Length({ id, annotation, side }: Props & { side: "width" | "height" }): ReactNode {
  const { editor } = useModel();
  const [typed, setTyped] = useState<string | null>(null);
  return (
    <Field label={side === "width" ? "Width" : "Height"}>
      {(field) => (
        <input
          id={field}
          className="input"
          type="number"
          min={smallestAnnotation[side]}
          max={limits.drawnSize}
          value={typed ?? annotation[side]}
          onChange={({ target }) => {
            setTyped(target.value);
            if (target.value !== "" && target.validity.valid)
              changeAnnotation(editor, id, { [side]: target.valueAsNumber });
          }}
          onBlur={() => setTyped(null)}
        />
      )}
    </Field>
  );
}

export function AnnotationSettings({ id, annotation }: Props): ReactNode {
  const { editor } = useModel();
  const readOnly = useEditor((state) => state.readOnly);
  const kind = kindOfAnnotation(id) ?? "notes";
  const { name, text, most } = annotationTraits[kind];
  const Box = kind === "notes" ? "textarea" : "input";
  const help =
    kind === "notes"
      ? "It is saved with the topology, and changes nothing that runs."
      : "Drag the title to move the frame with all that lies in it. Deleting the frame leaves those.";
  return (
    <SelectionFrame title={name} action={null}>
      <fieldset className="node-form stack" data-node={id} disabled={readOnly}>
        <Field label={text} help={help}>
          {(field) => (
            <Box
              id={field}
              className="input"
              {...(kind === "notes" && { rows: 6 })}
              maxLength={most}
              value={annotation.text}
              onChange={(event) => changeAnnotation(editor, id, { text: event.target.value })}
            />
          )}
        </Field>
        <div className="row">
          <Length id={id} annotation={annotation} side="width" />
          <Length id={id} annotation={annotation} side="height" />
        </div>
      </fieldset>
    </SelectionFrame>
  );
}
