import {
  asParameterType,
  type ComponentUse,
  componentOf,
  jsonEqual,
  ownParameterName,
  type ParameterValue,
  parameterNamed,
  parametersUsedBy,
  parameterText,
  parameterType,
  showParameter,
} from "@casement/topology";
import { Link2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useEditor, useModel } from "../../../model/context.ts";
import { levelOf } from "../../../model/document/items.ts";
import { linkParameter } from "../../../model/editor/component-actions.ts";
import { setParameter } from "../../../model/editor/parameter-actions.ts";
import { ValueInput } from "../../../shared/parameters/value-input.tsx";
import { Field, IconButton, Menu, MenuItem } from "../../../widgets/index.ts";

interface ParameterProps {
  use: ComponentUse;
  name: string;
  /** The topology's parameter that stands for it. */
  own: string;
  fallback: ParameterValue;
}

function ParameterField({ use, name, own, fallback }: ParameterProps): ReactNode {
  const { editor } = useModel();
  const topology = useEditor((state) => state.topology);
  /** What is typed, for as long as the draft has the value that it was typed over or gave. */
  const [typed, setTyped] = useState<{ text: string; stored: ParameterValue } | null>(null);
  const value = parameterNamed(topology.parameters, own) ?? fallback;
  const type = parameterType(value);
  const text = typed && jsonEqual(typed.stored, value) ? typed.text : parameterText(value);
  const isFaulty = asParameterType(type, text) === undefined;
  const isShared = parametersUsedBy(topology.nodes.filter(({ id }) => levelOf(topology, id) !== use.id)).has(
    own,
  );
  const others = Object.entries(topology.parameters ?? {})
    .filter(([other, its]) => parameterType(its) === type && !Object.values(use.parameters).includes(other))
    .map(([other]) => other);
  const canSplit = isShared || own !== ownParameterName(use, name);

  function change(next: string): void {
    const read = asParameterType(type, next);
    setTyped({ text: next, stored: read ?? value });
    if (read !== undefined) setParameter(editor, own, read);
  }

  const help = isFaulty ? (
    `This is no number, so the value stays ${parameterText(value)}.`
  ) : (
    <>
      {!jsonEqual(value, fallback) && `The default is ${showParameter(fallback)}. `}
      {isShared ? "Shared with other nodes as" : "A deploy can set it as"} <code>{own}</code>.
    </>
  );
  return (
    <Field label={name} help={help}>
      {(id) => (
        <div className="row">
          <ValueInput id={id} label={name} type={type} text={text} invalid={isFaulty} onChange={change} />
          {(others.length > 0 || canSplit) && (
            <Menu trigger={<IconButton icon={Link2} label={`Share ${name} with another parameter`} />}>
              {canSplit && (
                <MenuItem onSelect={() => linkParameter(editor, use, name, null)}>
                  A value of its own
                </MenuItem>
              )}
              {others.map((other) => (
                <MenuItem key={other} onSelect={() => linkParameter(editor, use, name, other)}>
                  Same as {other}
                </MenuItem>
              ))}
            </Menu>
          )}
        </div>
      )}
    </Field>
  );
}

/** The form of a component's card. Each value is that of a parameter of the topology. */
export function ParameterFields({ use }: { use: ComponentUse }): ReactNode {
  const { parameters: defaults } = componentOf(
    useEditor((state) => state.topology),
    use,
  );
  return Object.entries(use.parameters).map(([name, own]) => (
    <ParameterField
      key={name}
      use={use}
      name={name}
      own={own}
      fallback={parameterNamed(defaults, name) ?? ""}
    />
  ));
}
