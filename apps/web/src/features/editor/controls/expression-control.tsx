import { isError } from "@casement/topology";
import type { ReactNode } from "react";
import { useEditor, useModel } from "../../../model/context.ts";
import { useNodeViews } from "../../../shared/nodes/node-view.ts";
import { CodeBox } from "../code/code-box.tsx";
import { expressionLanguage } from "../code/expression-language.ts";
import { fieldsToComplete, matchToComplete } from "../code/fields.ts";
import { asText, type ControlProps, placeholderOf } from "./control.ts";
import { useDiagnostics } from "./diagnostics.ts";
import { SampleValue } from "./sample-value.tsx";
import { useTypedValue } from "./use-typed-value.ts";

export function ExpressionControl(props: ControlProps<"expression">): ReactNode {
  const { node, option, path, id, label, value, problems, onChange } = props;
  const [text, setText] = useTypedValue(
    asText(value),
    (draft, stored) => draft === stored || draft.trim() + stored === "",
  );
  const model = useModel();
  const readOnly = useEditor((state) => state.readOnly);
  const { form } = useNodeViews()[node.type];
  const isEmpty = text.trim() === "";
  return (
    <>
      <CodeBox
        id={id}
        label={label}
        value={text}
        readOnly={readOnly}
        placeholder={placeholderOf(option)}
        invalid={problems.some(isError)}
        diagnostics={useDiagnostics(problems)}
        extensions={() =>
          expressionLanguage(
            () => fieldsToComplete(model, node.id, option.input),
            () => option.match && matchToComplete(model, node.id, path, option.match),
            () => model.editor.getState().topology.parameters,
          )
        }
        onChange={(typed) => {
          setText(typed);
          onChange(typed.trim() === "" ? undefined : typed);
        }}
      />
      {isEmpty && form.underEmptyExpression(node, path)}
      {!isEmpty && !problems.some(isError) && <SampleValue node={node} port={option.input} text={text} />}
    </>
  );
}
