import { tagPattern, tagsRule } from "../../model/ownership.ts";
import type { Topology } from "../../model/topology.ts";
import { type Problem, type Report, reportTo } from "../../problems/problem.ts";
import { isJsonObject, type Json, type JsonObject } from "../../values/json/json.ts";
import { limits } from "../../values/limits.ts";
import { drawingProperties, readDrawing } from "./drawing-shape.ts";
import { readGraph } from "./graph-shape.ts";
import { migrate } from "./migrations.ts";
import { list, name, object, type Property, parameters, readProperties, text } from "./properties.ts";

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
  parameters,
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
  ...drawingProperties,
};

/**
 * Migrates a document and checks what no form could mend: its outline, the ids and the node types. With any
 * such fault it adds to `problems` and gives null.
 */
export function readDocument(given: unknown, problems: Problem[]): Topology | null {
  const report = reportTo(problems);
  const before = problems.length;
  const migrated = readTop(given, report);
  if (migrated && "version" in migrated && ("inputs" in migrated || "outputs" in migrated)) {
    report({
      code: "bad-document",
      message: "This is a component's file, not a topology.",
      remedy: "Import it under Library in the editor's palette, or with casement components save.",
    });
    return null;
  }
  const document = migrated && readProperties(migrated, documentProperties, "", report);
  if (!document || problems.length > before) return null;
  const parts = { ...readGraph(document, problems), ...readDrawing(document, problems) };
  if (problems.length > before) return null;
  // The checks above are what the type says.
  return { ...document, name: document.name ?? "Untitled", ...parts } as unknown as Topology;
}

/** A topology's or a component's file as an object of the current format. */
export function readTop(given: unknown, report: Report): JsonObject | null {
  if (!isJsonObject(given) || isDeeperThan(given, limits.documentDepth)) {
    const fault = isJsonObject(given) ? `nested more than ${limits.documentDepth} deep` : "not a JSON object";
    const remedy = 'A topology is { "format", "name", "nodes", "edges" }.';
    report({ code: "bad-document", message: `The document is ${fault}.`, remedy });
    return null;
  }
  return migrate(given, report);
}

function isDeeperThan(value: Json, depth: number): boolean {
  if (!isJsonObject(value) && !Array.isArray(value)) return false;
  return depth === 0 || Object.values(value).some((inner) => isDeeperThan(inner, depth - 1));
}
