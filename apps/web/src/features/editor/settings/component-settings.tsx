import { type ComponentUse, limits } from "@casement/topology";
import { Expand, History, Trash2, Ungroup } from "lucide-react";
import type { ReactNode } from "react";
import { useEditor, useModel } from "../../../model/context.ts";
import { itemId } from "../../../model/document/items.ts";
import { nameOf } from "../../../model/document/names.ts";
import { remove } from "../../../model/editor/actions.ts";
import {
  detachComponent,
  openComponent,
  renameUse,
  updateComponent,
} from "../../../model/editor/component-actions.ts";
import { showComponentDialog } from "../../../model/view.ts";
import { useStanding } from "../../../shared/components/standing.ts";
import { ComponentIcon } from "../../../shared/nodes/node-icon.tsx";
import { errorsFirst } from "../../../shared/problems/node-problems.ts";
import { ProblemText, problemKey } from "../../../shared/problems/problem-lines.tsx";
import { Button, IconButton, Notice } from "../../../widgets/index.ts";
import { usePlacing } from "../canvas/placing.ts";
import { ParameterFields } from "../components/parameter-fields.tsx";
import { EdgeList } from "./edge-list.tsx";

function Problems({ use }: { use: ComponentUse }): ReactNode {
  const { goTo } = usePlacing();
  const topology = useEditor((state) => state.topology);
  const ids = Object.values(use.nodes);
  const problems = useEditor((state) => state.problems).filter(({ node = "" }) => ids.includes(node));
  return errorsFirst(problems).map((problem) => (
    <Notice key={problemKey(problem)} tone={problem.severity}>
      <button type="button" className="link" onClick={() => goTo(problem.node ?? "")}>
        <strong>{nameOf(topology, problem.node ?? "")}</strong>
      </button>{" "}
      <ProblemText problem={problem} />
    </Notice>
  ));
}

/** While a component is open, its nodes show the names of its parameters, and this shows their values. */
export function OpenedSettings({ use }: { use: ComponentUse }): ReactNode {
  const readOnly = useEditor((state) => state.readOnly);
  const { used } = useStanding(use);
  return (
    <>
      <h2 className="settings-header">
        <span className="truncate">{use.label || used.name}</span>
      </h2>
      <div className="settings-body">
        <p className="muted component-about">Select a node to look inside it.</p>
        <fieldset className="node-form stack" disabled={readOnly}>
          <ParameterFields use={use} />
        </fieldset>
      </div>
    </>
  );
}

export function ComponentSettings({ use }: { use: ComponentUse }): ReactNode {
  const { editor, view } = useModel();
  const readOnly = useEditor((state) => state.readOnly);
  const { used, latest, newer, isEdited } = useStanding(use);
  const card = itemId("uses", use);
  const show = (purpose: "save" | "update") => () => showComponentDialog(view, { purpose, use: use.id });
  return (
    <>
      <div className="settings-header">
        <ComponentIcon />
        <input
          className="input title-input"
          aria-label="Name of the card"
          placeholder={used.name}
          maxLength={limits.nameLength}
          value={use.label ?? ""}
          readOnly={readOnly}
          onChange={(event) => renameUse(editor, use, event.target.value)}
        />
        {!readOnly && (
          <IconButton
            icon={Trash2}
            label="Delete the card and its nodes"
            onClick={() => remove(editor, [card])}
          />
        )}
      </div>
      <div className="settings-body">
        <p className="muted component-about">
          Version {used.version} of <strong>{used.name}</strong>. {used.description}
        </p>
        <div className="row">
          <Button icon={Expand} onClick={() => openComponent(editor, use)}>
            Open
          </Button>
          {!readOnly && latest && (
            <Button icon={History} onClick={show("update")}>
              Versions
            </Button>
          )}
          {!readOnly && (
            <Button icon={Ungroup} onClick={() => detachComponent(editor, use)}>
              Detach
            </Button>
          )}
        </div>
        {newer && (
          <Notice
            action={
              <Button size="small" onClick={show("update")}>
                See changes
              </Button>
            }
          >
            Version {newer.version} is available.
          </Notice>
        )}
        {!readOnly && isEdited && (
          <Notice tone="warning">
            Its nodes were edited here, and run as edited.
            <div className="notice-remedy row">
              <Button size="small" onClick={show("save")}>
                Save a version…
              </Button>
              <Button size="small" onClick={() => updateComponent(editor, use, used)}>
                Discard edits
              </Button>
            </div>
          </Notice>
        )}
        {!readOnly && !latest && !isEdited && (
          <Notice
            action={
              <Button size="small" onClick={show("save")}>
                Add…
              </Button>
            }
          >
            This runner's library doesn't have it. It runs all the same.
          </Notice>
        )}
        <fieldset className="node-form stack" data-node={card} disabled={readOnly}>
          <ParameterFields use={use} />
        </fieldset>
        <Problems use={use} />
        <EdgeList card={card} />
      </div>
    </>
  );
}
