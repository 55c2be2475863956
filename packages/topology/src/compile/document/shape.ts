import { tagPattern, tagsRule } from "../../model/ownership.ts";
import type { Topology } from "../../model/topology.ts";
import { nodeTypes } from "../../nodes/index.ts";
import { idRemedy, isUsableId } from "../../options/names.ts";
import { type Problem, type Report, reportTo } from "../../problems/problem.ts";
import { isJsonObject, type Json, type JsonObject } from "../../values/json/json.ts";
import { limits } from "../../values/limits.ts";
import { isParameterName, isParameterValue, parameterNameRule } from "../../values/parameters.ts";
import { didYouMean, quote } from "../../values/suggest.ts";
import { migrate } from "./migrations.ts";

/** A property of the document, a node or an edge. `wanted` completes "It must be …". */
interface Property {
  wanted: string;
  fits(value: Json): boolean;
  required?: boolean;
}

const text = (most: number): Property => ({
  wanted: `text of up to ${most} characters`,
  fits: (value) => typeof value === "string" && value.length <= most,
});
const list = (most: number): Property => ({
  wanted: `a list of up to ${most} objects, which is the limit`,
  fits: (value) => Array.isArray(value) && value.length <= most && value.every(isJsonObject),
});
const object: Property = { wanted: "an object", fits: isJsonObject };
const name = text(limits.optionLength);

const documentProperties: Record<string, Property> = {
  $schema: name,
  format: { wanted: "a number", fits: Number.isInteger },
  name: text(limits.nameLength),
  description: text(limits.descriptionLength),
  owner: text(limits.ownerLength),
  tags: {
    wanted: tagsRule,
    fits: (tags) =>
      Array.isArray(tags) &&
      tags.length <= limits.tags &&
      tags.every((tag) => typeof tag === "string" && tagPattern.test(tag)),
  },
  parameters: {
    wanted: `an object with up to ${limits.parameters} defaults, such as { "stage": "dev" }`,
    fits: (value) => isJsonObject(value) && Object.keys(value).length <= limits.parameters,
  },
  range: {
    wanted: '{ "from", "to" } with a time for either or both',
    fits: (range) =>
      isJsonObject(range) &&
      Object.entries(range).every(
        ([key, time]) => (key === "from" || key === "to") && (typeof time === "number" || name.fits(time)),
      ),
  },
  deploy: object,
  nodes: { ...list(limits.nodes), required: true },
  edges: list(limits.edges),
};

const nodeProperties: Record<string, Property> = {
  id: { ...name, required: true },
  renamedFrom: text(limits.idLength),
  type: { ...name, required: true },
  label: text(limits.nameLength),
  position: {
    wanted: '{ "x", "y" } with two numbers',
    fits: (at) =>
      isJsonObject(at) && Number.isFinite(at.x) && Number.isFinite(at.y) && Object.keys(at).length === 2,
  },
  config: object,
};

const edgeProperties: Record<string, Property> = {
  from: { ...name, required: true },
  fromPort: name,
  to: { ...name, required: true },
  toPort: name,
};

/**
 * Migrates a document and checks what no form could mend: its outline, the ids and the node types. With any
 * such fault it adds to `problems` and gives null.
 */
export function readDocument(given: unknown, problems: Problem[]): Topology | null {
  const report = reportTo(problems);
  const before = problems.length;
  if (!isJsonObject(given) || isDeeperThan(given, limits.documentDepth)) {
    const fault = isJsonObject(given) ? `nested more than ${limits.documentDepth} deep` : "not a JSON object";
    const remedy = 'A topology is { "format", "name", "nodes", "edges" }.';
    report({ code: "bad-document", message: `The document is ${fault}.`, remedy });
    return null;
  }
  const migrated = migrate(given, report);
  const document = migrated && readProperties(migrated, documentProperties, "", report);
  if (!document || problems.length > before) return null;
  checkDefaults((document.parameters ?? {}) as JsonObject, report);

  const ids = new Set<Json | undefined>();
  const nodes = (document.nodes as JsonObject[]).map((node, index) => {
    const named = typeof node.id === "string" && isUsableId(node.id) ? node.id : undefined;
    return readNode(node, named === undefined ? `nodes[${index}].` : "", ids, reportTo(problems, named));
  });
  const edges = ((document.edges ?? []) as JsonObject[]).map((edge, index) =>
    readProperties(edge, edgeProperties, `edges[${index}].`, report),
  );
  if (problems.length > before) return null;
  // The checks above are what the type says.
  return { ...document, name: document.name ?? "Untitled", nodes, edges } as unknown as Topology;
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

/** The known properties that are set, in the order of `properties`. */
function readProperties(
  given: JsonObject,
  properties: Record<string, Property>,
  path: string,
  report: Report,
): JsonObject {
  const names = Object.keys(properties);
  const strays = Object.keys(given).filter((key) => !names.includes(key));
  for (const unknown of strays.slice(0, limits.problemsOfOneKind)) {
    const hint = properties === nodeProperties ? ' A node\'s options go inside its "config".' : "";
    const remedy = didYouMean(unknown, names) + hint;
    report({
      code: "unknown-option",
      field: path + unknown,
      message: `There is no property ${quote(unknown)}.`,
      remedy,
    });
  }
  const kept: JsonObject = {};
  for (const [key, { wanted, fits, required }] of Object.entries(properties)) {
    const value = given[key] ?? null;
    if (value !== null && fits(value)) {
      kept[key] = value;
    } else if (value !== null || required) {
      const message = `${quote(key)} ${value === null ? "is missing" : "can't be used"}.`;
      report({ code: "bad-document", field: path + key, message, remedy: `It must be ${wanted}.` });
    }
  }
  return kept;
}

function isDeeperThan(value: Json, depth: number): boolean {
  if (!isJsonObject(value) && !Array.isArray(value)) return false;
  return depth === 0 || Object.values(value).some((inner) => isDeeperThan(inner, depth - 1));
}
