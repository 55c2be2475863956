// What the dialog that saves a component offers, and what its answers come to.

import {
  asParameterType,
  type ComponentUse,
  claimId,
  componentNameRule,
  contentOf,
  isComponentName,
  isParameterName,
  isUsableId,
  type Literal,
  literalsOf,
  membersOf,
  type OfferedPort,
  offeredPorts,
  type ParameterType,
  parameterNamed,
  parameterNameRule,
  parameterText,
  parameterType,
  type Side,
  sides,
  type Topology,
} from "@casement/topology";
import type { Saving } from "../../../model/document/uses.ts";

type Choice<Offer> = Offer & { name: string; isChosen: boolean };

export interface SaveForm extends Record<Side, Choice<OfferedPort>[]> {
  name: string;
  description: string;
  /** Those that the nodes name already, with their defaults as they are typed. */
  parameters: { name: string; type: ParameterType; text: string }[];
  literals: Choice<Literal>[];
}

/** "size" for a window's size, and "qty" for the 5 in `qty > 5`. */
function proposedName({ field, within }: Literal): string {
  const compared =
    within &&
    /([\p{L}_][\p{L}\p{Nd}_]*)[^\p{L}\p{Nd}_]*$/u.exec(within.text.slice(0, within.from).slice(-60))?.[1];
  return [compared, field].find((name) => name && isParameterName(name)) ?? "value";
}

export function proposeForm(topology: Topology, use: ComponentUse): SaveForm {
  const earlier = topology.components?.[use.component];
  const ports = (side: Side) => {
    const offered = offeredPorts(topology, use, side, earlier?.[side] ?? []);
    // A new version has the ports of the last one. Otherwise an end that leads nowhere is likely meant as one.
    const takesLoose = side === "inputs" || !offered.some((port) => port.isConnected || port.isDeclared);
    return offered.map((port) => ({
      ...port,
      isChosen: port.isConnected || port.isDeclared || (port.isLoose && takesLoose),
    }));
  };
  const parameters = Object.entries(contentOf(topology, use).parameters).map(([name, value]) => {
    const type = parameterType(value);
    return {
      name,
      type,
      text: parameterText(asParameterType(type, parameterNamed(earlier?.parameters, name) ?? value) ?? value),
    };
  });
  const taken = new Set(parameters.map(({ name }) => name));
  const literals = membersOf(topology, use)
    .flatMap((node) => literalsOf(node, topology.parameters))
    .map((literal) => ({ ...literal, name: claimId(proposedName(literal), taken), isChosen: false }));
  return {
    name: earlier?.name ?? "",
    description: earlier?.description ?? "",
    inputs: ports("inputs"),
    outputs: ports("outputs"),
    parameters,
    literals,
  };
}

function chosen<Offer>(choices: Choice<Offer>[]): Choice<Offer>[] {
  return choices
    .filter(({ isChosen }) => isChosen)
    .map((choice) => ({ ...choice, name: choice.name.trim() }));
}

function checkNames(
  named: { name: string }[],
  kind: string,
  isName: (name: string) => boolean,
  rule: string,
): void {
  const seen = new Set<string>();
  for (const { name } of named) {
    if (!isName(name)) throw new Error(`"${name}" can't name ${kind}. ${rule}`);
    if (seen.has(name)) throw new Error(`"${name}" names ${kind} twice. Change one of the two.`);
    seen.add(name);
  }
}

/** Throws an error that says what to mend. */
export function readForm(form: SaveForm): Saving {
  const name = form.name.trim();
  if (!isComponentName(name))
    throw new Error(name ? `The name must be ${componentNameRule}.` : "Give the component a name.");
  const ports = { inputs: chosen(form.inputs), outputs: chosen(form.outputs) };
  for (const side of sides)
    checkNames(ports[side], `an ${side.slice(0, -1)}`, isUsableId, "Choose another name.");
  const literals = chosen(form.literals);
  checkNames([...form.parameters, ...literals], "a parameter", isParameterName, parameterNameRule);
  const defaults = form.parameters.map((parameter) => {
    const value = asParameterType(parameter.type, parameter.text);
    if (value === undefined) throw new Error(`The default of "${parameter.name}" must be a number.`);
    return [parameter.name, value];
  });
  return {
    name,
    description: form.description.trim(),
    ports,
    literals,
    defaults: Object.fromEntries(defaults),
  };
}
