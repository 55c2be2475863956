import { isError } from "@casement/topology";
import type { Extension } from "@codemirror/state";
import { lineNumbers } from "@codemirror/view";
import { Maximize2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useEditor, useModel } from "../../../model/context.ts";
import { nodeName } from "../../../model/document/names.ts";
import type { TopologyModel } from "../../../model/topology-model.ts";
import { ProblemLines } from "../../../shared/problems/problem-lines.tsx";
import { Button, Dialog } from "../../../widgets/index.ts";
import { CodeBox } from "../code/code-box.tsx";
import { fieldsToComplete, fieldsUnder } from "../code/fields.ts";
import { scriptLanguage } from "../code/script-language.ts";
import { asText, type ControlProps } from "./control.ts";
import { useDiagnostics } from "./diagnostics.ts";

function languageOf(model: TopologyModel, { node, option }: ControlProps<"code">): Extension {
  if (option.language !== "javascript") return [];
  return scriptLanguage((path) =>
    fieldsUnder(fieldsToComplete(model, node.id), path)
      .filter(({ name }) => /^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u.test(name))
      .map((field) => ({ label: field.name, detail: field.type })),
  );
}

export function CodeControl(props: ControlProps<"code">): ReactNode {
  const { node, option, id, label, value, problems, onChange } = props;
  const model = useModel();
  const [enlarged, setEnlarged] = useState(false);
  const box = {
    label,
    className: "code-lines",
    readOnly: useEditor((state) => state.readOnly),
    value: asText(value),
    placeholder: option.placeholder,
    invalid: problems.some(isError),
    diagnostics: useDiagnostics(problems),
    extensions: () => [lineNumbers(), languageOf(model, props)],
    onChange: (code: string) => onChange(code || undefined),
  };
  return (
    <>
      <Button
        size="small"
        variant="ghost"
        icon={Maximize2}
        className="field-action"
        onClick={() => setEnlarged(true)}
      >
        Enlarge
      </Button>
      <CodeBox id={id} {...box} />
      {enlarged && (
        <Dialog
          title={nodeName(node)}
          description={option.help}
          wide
          appliesAtOnce
          onClose={() => setEnlarged(false)}
        >
          <div className="field">
            <CodeBox id={`${id}-large`} {...box} />
            <ProblemLines problems={problems} />
          </div>
        </Dialog>
      )}
    </>
  );
}
