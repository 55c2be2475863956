import { defaultInput, defaultOutput } from "../../definitions/ports.ts";
import type { Component } from "../../model/topology.ts";
import { isUsableId } from "../../options/names.ts";
import { type Problem, reportTo } from "../../problems/problem.ts";
import type { JsonObject } from "../../values/json/json.ts";
import { limits } from "../../values/limits.ts";
import { readGraph } from "./graph-shape.ts";
import { id, list, type Property, parameters, readProperties, reportRepeats, text } from "./properties.ts";

export const componentNameRule = `text of 1 to ${limits.componentNameLength} printable characters, with no space at either end and not only dots`;

/** A name is also a step of an address, where dots alone mean a folder. */
export function isComponentName(name: string): boolean {
  return (
    isUsableId(name) &&
    name.length <= limits.componentNameLength &&
    name === name.trim() &&
    !/^\.+$/.test(name)
  );
}

const componentProperties: Record<string, Property> = {
  name: {
    wanted: componentNameRule,
    fits: (name) => typeof name === "string" && isComponentName(name),
    required: true,
  },
  version: {
    wanted: "a whole number from 1 to 1000000",
    fits: (version) =>
      typeof version === "number" && Number.isInteger(version) && version >= 1 && version <= 1e6,
  },
  description: text(limits.descriptionLength),
  parameters,
  inputs: list(limits.componentPorts),
  outputs: list(limits.componentPorts),
  nodes: { ...list(limits.nodes), required: true },
  edges: list(limits.edges),
};

const portProperties: Record<string, Property> = { name: id, node: id, port: { ...id, required: false } };

/** Checks a component's outline. With a fault it adds to `problems` and gives null. */
export function readComponentOutline(given: JsonObject, problems: Problem[]): Component | null {
  const before = problems.length;
  const report = reportTo(problems);
  const component = readProperties(given, componentProperties, "", report);
  const readPorts = (side: string, usual: string): JsonObject[] => {
    const ports = ((component[side] ?? []) as JsonObject[]).map((port, index) => {
      const read = readProperties(port, portProperties, `${side}[${index}].`, report);
      return { ...read, port: read.port ?? usual } as JsonObject;
    });
    reportRepeats(
      ports.map(({ name }) => name),
      side,
      report,
    );
    return ports;
  };
  if (problems.length > before) return null;
  const ports = { inputs: readPorts("inputs", defaultInput), outputs: readPorts("outputs", defaultOutput) };
  const read = { version: 1, parameters: {}, ...component, ...ports, ...readGraph(component, problems) };
  // The checks above are what the type says.
  return problems.length > before ? null : (read as unknown as Component);
}
