import {
  type DeploySettings,
  defaultDeploySettings,
  deployOptions,
  type EngineName,
  limits,
} from "@casement/topology";
import type { ReactNode } from "react";
import { useEditor, useModel } from "../../../model/context.ts";
import { describeTopology, setDeploySettings } from "../../../model/editor/actions.ts";
import { engineOf } from "../../../model/editor/store.ts";
import { ProblemLines } from "../../../shared/problems/problem-lines.tsx";
import { Field } from "../../../widgets/index.ts";
import { useTypedValue } from "../controls/use-typed-value.ts";
import { OwnershipSettings } from "./ownership-settings.tsx";
import { ParameterSettings } from "./parameter-settings.tsx";

type NumberSetting = Exclude<keyof DeploySettings, "engine">;

const settingsOf: Record<EngineName, NumberSetting[]> = {
  builtin: ["memoryLimitMb", "historyMb", "deadLettersMb"],
  "kafka-streams": ["instances", "standbyReplicas", "deadLettersMb"],
};

function DeployNumber({ name }: { name: NumberSetting }): ReactNode {
  const { editor } = useModel();
  const { label = name, help } = deployOptions.find((option) => option.name === name) ?? {};
  const stored = useEditor((state) => state.topology.deploy?.[name]);
  const problems = useEditor((state) => state.problems);
  const own = problems.filter(({ node, field }) => node === undefined && field === `deploy.${name}`);
  const [text, setText] = useTypedValue(
    String(stored ?? ""),
    (draft, value) => draft.replace(/^0+\B/, "") === value,
  );
  return (
    <Field label={label} help={own.length === 0 && help}>
      {(id) => (
        <>
          <input
            id={id}
            className="input"
            inputMode="numeric"
            aria-invalid={own.length > 0}
            placeholder={String(defaultDeploySettings[name])}
            value={text}
            onChange={(event) => {
              const digits = event.target.value.replace(/\D/g, "").slice(0, 9);
              setText(digits);
              setDeploySettings(editor, { [name]: digits === "" ? undefined : Number(digits) });
            }}
          />
          <ProblemLines problems={own} />
        </>
      )}
    </Field>
  );
}

/** Shown while nothing is selected. */
export function TopologySettings({ children }: { children: ReactNode }): ReactNode {
  const { editor } = useModel();
  const description = useEditor((state) => state.topology.description);
  const engine = useEditor(engineOf);
  const readOnly = useEditor((state) => state.readOnly);
  return (
    <>
      <h2 className="settings-header">Topology</h2>
      <div className="settings-body">
        <p className="muted">
          Select a node to {readOnly ? "see its settings" : "set it up"} and to look inside it.
        </p>
        <fieldset className="stack" disabled={readOnly}>
          <Field label="Description">
            {(id) => (
              <textarea
                id={id}
                className="input description-input"
                placeholder="What it is for"
                maxLength={limits.descriptionLength}
                value={description ?? ""}
                onChange={(event) => describeTopology(editor, event.target.value)}
              />
            )}
          </Field>
          <OwnershipSettings />
          {settingsOf[engine].map((name) => (
            <DeployNumber key={name} name={name} />
          ))}
        </fieldset>
        <ParameterSettings />
        {children}
      </div>
    </>
  );
}
