import { checkEdges, reportCycle } from "../analysis/graph/edges.ts";
import { Graph } from "../analysis/graph/graph.ts";
import { readComponentOutline } from "../compile/document/component-shape.ts";
import { readTop } from "../compile/document/shape.ts";
import { withPlaceholderProblems } from "../compile/validation/parameters.ts";
import { parametersFit, resolveTopology } from "../model/parameters.ts";
import { type Component, emptyTopology, type Topology } from "../model/topology.ts";
import { definitionOf, portsOf } from "../nodes/index.ts";
import { checkOptions } from "../options/check.ts";
import { isError, type Problem, reportTo } from "../problems/problem.ts";
import { limits } from "../values/limits.ts";
import { quote } from "../values/suggest.ts";
import { editsOf } from "./capture.ts";
import { sides } from "./ports.ts";
import { componentOf } from "./uses.ts";

/** A component's nodes, for what takes a topology. */
export function asTopology({ name, description, parameters, nodes, edges }: Component): Topology {
  return { ...emptyTopology(name), description, parameters, nodes, edges };
}

/**
 * Reads a component's own file, and gives null if it has an error. What depends on the records that reach it, such
 * as their fields and keys, is checked where it is used.
 */
export function checkComponent(document: unknown): { component: Component | null; problems: Problem[] } {
  const found: Problem[] = [];
  const top = readTop(document, reportTo(found));
  const { format: _, $schema: __, ...outline } = top ?? {};
  const component = top && readComponentOutline(outline, found);
  if (component) checkContent(component, found);
  const problems = found.filter(isError).slice(0, limits.problems);
  return { component: problems.length > 0 ? null : component, problems };
}

function checkContent(component: Component, problems: Problem[]): void {
  const report = reportTo(problems);
  const topology = asTopology(component);
  if (component.nodes.length === 0) {
    report({
      code: "bad-document",
      field: "nodes",
      message: "The component has no nodes.",
      remedy: "Add one.",
    });
  }
  if (!parametersFit(topology)) {
    report({
      code: "limit",
      field: "parameters",
      message: "The defaults are too long.",
      remedy: "Shorten the longest.",
    });
    return;
  }
  const graph = new Graph(checkEdges(topology, problems));
  const sorted = new Set(graph.sort(component.nodes));
  reportCycle(
    graph,
    new Set(component.nodes.filter((node) => !sorted.has(node)).map(({ id }) => id)),
    problems,
  );
  const found: Problem[] = [];
  for (const node of resolveTopology(topology).nodes) {
    if (found.length < limits.problems)
      checkOptions(
        definitionOf(node).options,
        node.config,
        reportTo(found, node.id),
        "",
        component.parameters,
      );
  }
  problems.push(...withPlaceholderProblems(topology, found));

  for (const side of sides) {
    const ends = new Set<string>();
    for (const [index, { name, node: id, port }] of component[side].entries()) {
      const node = component.nodes.find((each) => each.id === id);
      const isRepeat = ends.size === ends.add(`${id}\n${port}`).size;
      if (node && portsOf(node)[side].includes(port) && !isRepeat) continue;
      const fault = !node
        ? "there is no such node"
        : isRepeat
          ? "so does another"
          : "that node has no such port";
      report({
        code: "unknown-port",
        field: `${side}[${index}]`,
        message: `The port ${quote(name)} stands for ${quote(port)} of ${quote(id)}, but ${fault}.`,
        remedy: "Change it or remove it.",
      });
    }
  }
}

/** An embedded component only says where nodes came from, so an edit of it alone must not pass for one that runs. */
export function checkUses(topology: Topology, problems: Problem[]): void {
  const enough = problems.length + limits.problemsOfOneKind;
  for (const [index, use] of (topology.uses ?? []).entries()) {
    if (problems.length >= enough) return;
    const [edit] = editsOf(topology, use);
    if (!edit) continue;
    const { name, version } = componentOf(topology, use);
    reportTo(problems)({
      severity: "hint",
      code: "edited-component",
      field: `uses[${index}]`,
      message: `The nodes of ${quote(use.label || use.id)} differ from version ${version} of ${quote(name)}. ${edit.description}.`,
      remedy: "The topology's own nodes are what runs. Save them as a new version, or discard the edits.",
    });
  }
}
