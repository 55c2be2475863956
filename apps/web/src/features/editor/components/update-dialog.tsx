import {
  type Component,
  type ComponentUse,
  checkTopology,
  compareState,
  editsOf,
  isError,
  planUpdate,
} from "@casement/topology";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useMemo, useState } from "react";
import { api } from "../../../api/index.ts";
import { fetchComponent } from "../../../api/library.ts";
import { useEditor, useModel } from "../../../model/context.ts";
import { cardOf } from "../../../model/document/items.ts";
import { nameOf } from "../../../model/document/names.ts";
import { updateComponent } from "../../../model/editor/component-actions.ts";
import { ChangeList } from "../../../shared/components/change-list.tsx";
import { useStanding } from "../../../shared/components/standing.ts";
import { Ago, Button, Dialog, errorMessage, Field, Notice, Select } from "../../../widgets/index.ts";

/** What the version changes, and what that does to this topology. */
function Effects({ use, component }: { use: ComponentUse; component: Component }): ReactNode {
  const topology = useEditor((state) => state.topology);
  const before = useEditor((state) => state.plan);
  const { changes, disconnected, edits, errors, losses } = useMemo(() => {
    const update = planUpdate(topology, use, component);
    const { plan, problems } = checkTopology(update.topology);
    const states = before && plan && compareState(before, plan);
    const losses = states?.filter(
      ({ outcome, aggregates }) => outcome === "reset" || outcome === "removed" || aggregates,
    );
    return { ...update, edits: editsOf(topology, use), errors: problems.filter(isError), losses };
  }, [topology, before, use, component]);
  const outside = disconnected.map((id) => nameOf(topology, cardOf(topology, id, null) ?? id));
  return (
    <section className="stack" aria-label="Changes">
      {changes.length > 0 ? (
        <ChangeList changes={changes} />
      ) : (
        <p className="muted">Its nodes, ports and defaults are those of the card's version.</p>
      )}
      {changes.some(({ node, field }) => node === undefined && field?.startsWith("parameters.")) && (
        <p className="muted">The card keeps the values that it has. A new parameter starts at its default.</p>
      )}
      {edits.length > 0 && (
        <Notice tone="warning">
          These edits of the card are discarded:
          <ChangeList changes={edits} />
        </Notice>
      )}
      {outside.length > 0 && (
        <Notice tone="warning">It loses its edge with {outside.join(", ")}, as that port is gone.</Notice>
      )}
      {before && errors[0] && (
        <Notice tone="error">The topology would have an error. {errors[0].message}</Notice>
      )}
      {losses?.length === 0 && (
        <Notice tone="good">A deployment of this draft would keep all its state.</Notice>
      )}
      {losses?.map(({ node, reason }) => (
        <Notice key={node} tone="warning">
          The state of <strong>{nameOf(topology, node)}</strong>, at the next deploy: {reason}
        </Notice>
      ))}
    </section>
  );
}

export function UpdateDialog({ use, onClose }: { use: ComponentUse; onClose(): void }): ReactNode {
  const { editor } = useModel();
  const { used } = useStanding(use);
  const { name } = used;
  const [wanted, setWanted] = useState<string>();
  const details = useQuery({
    queryKey: ["components", name],
    queryFn: () => api.components.describe.query({ name }),
    gcTime: 0,
  });
  const versions = details.data?.versions ?? [];
  const chosen = versions.find(({ version }) => String(version) === wanted) ?? versions[0];
  const { data: component, error } = useQuery({
    queryKey: ["chosen component", chosen],
    queryFn: () => (chosen ? fetchComponent(chosen) : null),
  });
  const failure = details.error ?? error;

  function update(): void {
    if (component) updateComponent(editor, use, component);
    onClose();
  }

  const footer = (
    <>
      <Button onClick={onClose}>Keep version {used.version}</Button>
      <Button variant="primary" disabled={!component} onClick={update}>
        Use version {chosen?.version}
      </Button>
    </>
  );
  return (
    <Dialog
      title={`Update ${name}`}
      description="Only this card changes, in the draft. What runs changes when you deploy."
      footer={footer}
      appliesAtOnce
      onClose={onClose}
    >
      <div className="stack">
        {failure && <Notice tone="error">{errorMessage(failure)}</Notice>}
        {chosen && (
          <Field
            label={`From version ${used.version} to`}
            help={
              <>
                Saved by {chosen.savedBy}, <Ago time={chosen.savedAt} />
              </>
            }
          >
            {(id) => (
              <Select
                id={id}
                value={String(chosen.version)}
                options={versions.map(({ version }) => ({
                  value: String(version),
                  label: `Version ${version}`,
                }))}
                onChange={setWanted}
              />
            )}
          </Field>
        )}
        {component && <Effects use={use} component={component} />}
      </div>
    </Dialog>
  );
}
