import { nodeTypes } from "../../nodes/index.ts";
import { idRemedy, isUsableId } from "../../options/names.ts";
import { type Problem, type Report, reportTo } from "../../problems/problem.ts";
import type { Json, JsonObject } from "../../values/json/json.ts";
import { limits } from "../../values/limits.ts";
import { isParameterName, isParameterValue, parameterNameRule } from "../../values/parameters.ts";
import { didYouMean, quote } from "../../values/suggest.ts";
import { name, object, type Property, position, readProperties, text } from "./properties.ts";

const nodeProperties: Record<string, Property> = {
  id: { ...name, required: true },
  renamedFrom: text(limits.idLength),
  type: { ...name, required: true },
  label: text(limits.nameLength),
  position,
  config: object,
};

const edgeProperties: Record<string, Property> = {
  from: { ...name, required: true },
  fromPort: name,
  to: { ...name, required: true },
  toPort: name,
};

/** Checks the outline of the parameters, nodes and edges that a topology or a component has. */
export function readGraph(
  document: JsonObject,
  problems: Problem[],
): { nodes: JsonObject[]; edges: JsonObject[] } {
  const report = reportTo(problems);
  checkDefaults((document.parameters ?? {}) as JsonObject, report);

  const ids = new Set<Json | undefined>();
  const nodes = (document.nodes as JsonObject[]).map((node, index) => {
    const named = typeof node.id === "string" && isUsableId(node.id) ? node.id : undefined;
    return readNode(node, named === undefined ? `nodes[${index}].` : "", ids, reportTo(problems, named));
  });
  const edges = ((document.edges ?? []) as JsonObject[]).map((edge, index) =>
    readProperties(edge, edgeProperties, `edges[${index}].`, report),
  );
  return { nodes, edges };
}

function checkDefaults(parameters: JsonObject, report: Report): void {
  for (const [name, value] of Object.entries(parameters)) {
    const field = `parameters.${name.slice(0, limits.idLength)}`;
    if (!isParameterName(name)) {
      const message = `${quote(name)} can't name a parameter.`;
      report({ code: "bad-document", field, message, remedy: parameterNameRule });
    } else if (!isParameterValue(value)) {
      const remedy = `It must be a number, true, false or text of up to ${limits.optionLength} characters.`;
      report({
        code: "bad-document",
        field,
        message: `The default of ${quote(name)} can't be used.`,
        remedy,
      });
    }
  }
}

function readNode(given: JsonObject, path: string, ids: Set<Json | undefined>, report: Report): JsonObject {
  const node = readProperties(given, nodeProperties, path, report);
  const { id, type } = node;
  if (typeof id === "string" && !isUsableId(id)) {
    report({
      code: "bad-document",
      field: `${path}id`,
      message: `${quote(id)} can't be an id.`,
      remedy: idRemedy,
    });
  } else if (typeof id === "string" && ids.has(id)) {
    const message = `Two nodes have the id ${quote(id)}.`;
    report({ code: "duplicate-id", field: "id", message, remedy: "Rename one of them." });
  }
  ids.add(id);
  if (typeof type === "string" && !nodeTypes.some((known) => known === type)) {
    const message = `There is no node type ${quote(type)}.`;
    report({ code: "unknown-type", field: `${path}type`, message, remedy: didYouMean(type, nodeTypes) });
  }
  return { ...node, config: node.config ?? {} };
}
