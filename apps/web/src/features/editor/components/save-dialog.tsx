import {
  type Component,
  type ComponentUse,
  compareComponents,
  componentOf,
  isNewer,
  limits,
  showParameter,
  sides,
} from "@casement/topology";
import { type ReactNode, useState } from "react";
import { api } from "../../../api/index.ts";
import { changingLibrary, useLibrary } from "../../../api/library.ts";
import { useModel } from "../../../model/context.ts";
import { nameOf } from "../../../model/document/names.ts";
import { groupOf } from "../../../model/document/uses.ts";
import { saveComponent } from "../../../model/editor/component-actions.ts";
import { ChangeList } from "../../../shared/components/change-list.tsx";
import { ValueInput } from "../../../shared/parameters/value-input.tsx";
import { ConfirmDialog, Field, Notice, plural, toast } from "../../../widgets/index.ts";
import { proposeForm, readForm, type SaveForm } from "./save-form.ts";

interface ChoiceProps {
  label: string;
  choice: { name: string; isChosen: boolean };
  /** It can't be left out. */
  isNeeded?: boolean;
  onChange(change: { name?: string; isChosen?: boolean }): void;
}

function Choice({ label, choice: { name, isChosen }, isNeeded, onChange }: ChoiceProps): ReactNode {
  return (
    <div className="component-choice">
      <label className="row" title={isNeeded ? `${label}. An edge uses it.` : label}>
        <input
          type="checkbox"
          checked={isChosen}
          disabled={isNeeded}
          onChange={({ target }) => onChange({ isChosen: target.checked })}
        />
        <span className="truncate">{label}</span>
      </label>
      {isChosen && (
        <input
          className="input"
          aria-label={`Name for ${label}`}
          spellCheck={false}
          maxLength={limits.idLength / 2}
          value={name}
          onChange={({ target }) => onChange({ name: target.value })}
        />
      )}
    </div>
  );
}

interface SaveDialogProps {
  nodes: readonly string[];
  /** The use that they are, for a new version of its component. */
  use?: ComponentUse;
  onClose(): void;
}

export function SaveDialog({ nodes, use: given, onClose }: SaveDialogProps): ReactNode {
  const { editor } = useModel();
  // As they were when the dialog opened, since saving changes both before it closes.
  const [{ topology, use }] = useState(() => ({ topology: editor.getState().topology, use: given }));
  const [form, setForm] = useState(() => proposeForm(topology, use ?? groupOf(topology, nodes, "")));
  const [showsAll, setShowsAll] = useState(false);
  const used = use && componentOf(topology, use);
  const latest = useLibrary().find(({ name }) => name === used?.name);

  function change<List extends "inputs" | "outputs" | "literals" | "parameters">(list: List, at: number) {
    return (patch: Partial<SaveForm[List][number]>) =>
      setForm({
        ...form,
        [list]: form[list].map((each, index) => (index === at ? { ...each, ...patch } : each)),
      });
  }

  async function save(): Promise<void> {
    const saving = readForm(form);
    const send = (component: Component) =>
      changingLibrary(api.components.save.mutate({ component, after: latest?.version ?? 0 }));
    const { name, version } = await saveComponent(
      editor,
      use ?? groupOf(topology, nodes, saving.name),
      saving,
      send,
    );
    toast(
      version === latest?.version
        ? `Nothing has changed since version ${version}.`
        : `Saved version ${version} of ${name}.`,
    );
  }

  return (
    <ConfirmDialog
      title={used ? `Save a version of ${used.name}` : `Save ${plural(nodes.length, "node")} as a component`}
      description={
        used
          ? "Other topologies keep their version until someone updates them."
          : "They become one card, which any topology on this runner can use. They keep their state."
      }
      confirmLabel={latest ? `Save version ${latest.version + 1}` : "Save"}
      onConfirm={save}
      onClose={onClose}
    >
      {used && latest && isNewer(latest, used) && (
        <Notice tone="warning">
          This card started from version {used.version}, so your version will lack these changes of version{" "}
          {latest.version}:
          <ChangeList changes={compareComponents(used, latest)} />
        </Notice>
      )}
      {!used && (
        <Field label="Name">
          {(id) => (
            <input
              id={id}
              className="input"
              maxLength={limits.componentNameLength}
              value={form.name}
              onChange={({ target }) => setForm({ ...form, name: target.value })}
            />
          )}
        </Field>
      )}
      <Field label="Description">
        {(id) => (
          <input
            id={id}
            className="input"
            placeholder="What it does, for its card"
            maxLength={limits.descriptionLength}
            value={form.description}
            onChange={({ target }) => setForm({ ...form, description: target.value })}
          />
        )}
      </Field>
      {sides.map(
        (side) =>
          form[side].some(({ isChosen }) => isChosen || showsAll) && (
            <fieldset key={side} className="component-choices">
              <legend className="field-label">{side === "inputs" ? "Inputs" : "Outputs"}</legend>
              {form[side].map((port, index) => {
                const label = `${nameOf(topology, port.node)} (${port.port})`;
                return (
                  (port.isChosen || port.isLoose || port.isDeclared || showsAll) && (
                    <Choice
                      key={label + port.node}
                      label={label}
                      choice={port}
                      isNeeded={port.isConnected}
                      onChange={change(side, index)}
                    />
                  )
                );
              })}
            </fieldset>
          ),
      )}
      {!showsAll && (
        <button type="button" className="link component-more" onClick={() => setShowsAll(true)}>
          Choose from all ports
        </button>
      )}
      {form.parameters.length + form.literals.length > 0 && (
        <fieldset className="component-choices">
          <legend className="field-label">Parameters</legend>
          <p className="field-help">Each card has its own values for these.</p>
          {form.parameters.map(({ name, type, text }, index) => (
            <div key={name} className="component-choice">
              <span className="truncate">
                <code>{name}</code>, by default
              </span>
              <ValueInput
                label={`Default of ${name}`}
                type={type}
                text={text}
                invalid={false}
                onChange={(next) => change("parameters", index)({ text: next })}
              />
            </div>
          ))}
          {form.literals.map((literal, index) => {
            const { node, field, value, within } = literal;
            const label = `${nameOf(topology, node)}: ${showParameter(value)} ${within ? `in ${within.text}` : `as ${field}`}`;
            return (
              <Choice
                key={[node, field, within?.from].join()}
                label={label}
                choice={literal}
                onChange={change("literals", index)}
              />
            );
          })}
        </fieldset>
      )}
      {/* With several boxes, Enter sends a form only if it has such a button. */}
      <button type="submit" hidden />
    </ConfirmDialog>
  );
}
