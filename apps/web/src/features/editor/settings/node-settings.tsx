import { activeOptions, limits, nodeDefinitions, type Option, type TopologyNode } from "@casement/topology";
import { Boxes, ChevronRight, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useEditor, useModel } from "../../../model/context.ts";
import { remove, renameNode, updateConfig } from "../../../model/editor/actions.ts";
import { NodeIcon } from "../../../shared/nodes/node-icon.tsx";
import { useNodeViews } from "../../../shared/nodes/node-view.ts";
import { FixButton } from "../../../shared/problems/fix-button.tsx";
import { useNodeProblems } from "../../../shared/problems/node-problems.ts";
import { ProblemText, problemKey } from "../../../shared/problems/problem-lines.tsx";
import { Button, IconButton, Notice } from "../../../widgets/index.ts";
import { focusOption } from "../canvas/elements.ts";
import { offerToSave } from "../canvas/grouping.ts";
import { problemsUnder } from "../controls/control.ts";
import { EdgeList } from "./edge-list.tsx";
import { IdField } from "./id-field.tsx";
import { OptionField } from "./option-field.tsx";

function Header({ node }: { node: TopologyNode }): ReactNode {
  const { editor, view } = useModel();
  const readOnly = useEditor((state) => state.readOnly);
  const isWithin = useEditor((state) => state.level !== null);
  return (
    <div className="settings-header">
      <NodeIcon type={node.type} />
      <input
        className="input title-input"
        aria-label="Name of the node"
        title={`Its id is ${node.id}`}
        placeholder={node.id}
        maxLength={limits.nameLength}
        value={node.label ?? ""}
        readOnly={readOnly}
        onChange={(event) => renameNode(editor, node.id, event.target.value)}
      />
      {!readOnly && !isWithin && (
        <IconButton icon={Boxes} label="Save as component" onClick={() => offerToSave({ editor, view })} />
      )}
      {!readOnly && (
        <IconButton icon={Trash2} label="Delete the node" onClick={() => remove(editor, [node.id])} />
      )}
    </div>
  );
}

/** The fields come from the node's options, and the rest from its view. Give it the node's id as its key. */
export function NodeSettings({ node }: { node: TopologyNode }): ReactNode {
  const { editor } = useModel();
  const readOnly = useEditor((state) => state.readOnly);
  const problems = useNodeProblems(node.id);
  const options = activeOptions(nodeDefinitions[node.type].options, node.config);
  const { form } = useNodeViews()[node.type];
  const advanced = options.filter((option) => option.advanced);
  const [unfolded, setUnfolded] = useState<boolean>();
  const inUse = advanced.some(
    ({ name }) => node.config[name] !== undefined || problemsUnder(problems, name).length > 0,
  );
  const open = unfolded ?? inUse;

  function goToOption(name: string): void {
    setUnfolded(true);
    focusOption(name);
  }

  const placed = new Set(options.flatMap(({ name }) => problemsUnder(problems, name)));
  const field = (option: Option): ReactNode => (
    <OptionField key={option.name} node={node} option={option} problems={problems}>
      {form.underOption({ node, option: option.name, goToOption })}
    </OptionField>
  );
  return (
    <>
      <Header node={node} />
      <div className="settings-body">
        <div className="node-form stack" data-node={node.id}>
          {options.filter((option) => !option.advanced).map(field)}
        </div>
        {problems
          .filter((problem) => !placed.has(problem))
          .map((problem) => {
            const { field: name } = problem;
            const removable = !readOnly && name !== undefined && Object.hasOwn(node.config, name);
            const action = removable && (
              <Button size="small" onClick={() => updateConfig(editor, node.id, { [name]: undefined })}>
                Remove
              </Button>
            );
            return (
              <Notice key={problemKey(problem)} tone={problem.severity} action={action}>
                <ProblemText problem={problem} />
                {problem.edge !== undefined && problem.fix && (
                  <div className="notice-remedy">
                    <FixButton fix={problem.fix} />
                  </div>
                )}
              </Notice>
            );
          })}
        {form.beforeMoreOptions(node)}
        <section className="settings-section">
          <button type="button" className="fold" aria-expanded={open} onClick={() => setUnfolded(!open)}>
            <ChevronRight aria-hidden />
            More options
          </button>
          {open && (
            // Once the user is in here, emptying the last option must not fold it away.
            <fieldset className="stack" onFocus={() => setUnfolded(true)}>
              {advanced.map(field)}
              <IdField node={node} />
            </fieldset>
          )}
        </section>
        {form.afterMoreOptions(node)}
        <EdgeList card={node.id} />
      </div>
    </>
  );
}
