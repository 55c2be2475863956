// The parts of a document that affect no result: the uses of components, frames and notes.

import type { Component } from "../../model/topology.ts";
import { isUsableId } from "../../options/names.ts";
import { type Problem, reportTo } from "../../problems/problem.ts";
import { isJsonObject, type Json, type JsonObject } from "../../values/json/json.ts";
import { limits } from "../../values/limits.ts";
import { isParameterName } from "../../values/parameters.ts";
import { didYouMean, quote } from "../../values/suggest.ts";
import { readComponentOutline } from "./component-shape.ts";
import { id, list, type Property, position, readProperties, reportRepeats, text } from "./properties.ts";

export const drawingProperties: Record<string, Property> = {
  uses: list(limits.drawnItems),
  components: {
    wanted: `an object with up to ${limits.drawnItems} components, by keys such as "Fraud check@2"`,
    fits: (value) =>
      isJsonObject(value) &&
      Object.keys(value).length <= limits.drawnItems &&
      Object.entries(value).every(([key, component]) => isUsableId(key) && isJsonObject(component)),
  },
  frames: list(limits.drawnItems),
  notes: list(limits.drawnItems),
};

const namesFor = (what: string, isName: (name: string) => boolean): Property => ({
  wanted: `an object that gives each ${what} in the component its own in the topology`,
  fits: (value) =>
    isJsonObject(value) &&
    Object.entries(value).every(([key, own]) => isName(key) && typeof own === "string" && isName(own)) &&
    new Set(Object.values(value)).size === Object.keys(value).length,
});

const useProperties: Record<string, Property> = {
  id,
  component: id,
  label: text(limits.nameLength),
  position,
  nodes: { ...namesFor("node's id", isUsableId), required: true },
  parameters: namesFor("parameter's name", isParameterName),
};

const coordinate: Property = { wanted: "a number", fits: Number.isFinite, required: true };
const length: Property = {
  wanted: `a number from 1 to ${limits.drawnSize}`,
  fits: (value) => typeof value === "number" && value >= 1 && value <= limits.drawnSize,
  required: true,
};
const annotationProperties = (most: number): Record<string, Property> => ({
  id,
  text: { ...text(most), required: true },
  x: coordinate,
  y: coordinate,
  width: length,
  height: length,
});

const lists = {
  uses: useProperties,
  frames: annotationProperties(limits.nameLength),
  notes: annotationProperties(limits.descriptionLength),
};

/** Those of the parts that the document has. A use may name a node that is gone, which is then an edit of it. */
export function readDrawing(document: JsonObject, problems: Problem[]): Record<string, unknown> {
  const report = reportTo(problems);
  const parts: Record<string, JsonObject[]> = {};
  for (const [field, properties] of Object.entries(lists)) {
    const items = (document[field] as JsonObject[] | undefined)?.map((item, index) =>
      readProperties(item, properties, `${field}[${index}].`, report),
    );
    if (!items) continue;
    reportRepeats(
      items.map((item) => item.id),
      field,
      report,
    );
    parts[field] = items;
  }
  const embedded = (document.components ?? {}) as Record<string, JsonObject>;
  const uses = parts.uses ?? [];
  reportRepeats(
    uses.flatMap(({ nodes }) => Object.values((nodes ?? {}) as Record<string, Json>)),
    "uses",
    report,
  );
  for (const [index, use] of uses.entries()) {
    use.parameters ??= {};
    if (typeof use.component !== "string" || Object.hasOwn(embedded, use.component)) continue;
    const keys = Object.keys(embedded);
    report({
      code: "bad-document",
      field: `uses[${index}].component`,
      message: `The topology holds no component ${quote(use.component)}.`,
      remedy: `${keys.length > 0 ? didYouMean(use.component, keys) : 'Add it to "components".'} Or remove the use, which leaves its nodes.`,
    });
    break;
  }
  if (document.components === undefined) return parts;
  const components = Object.entries(embedded).map(([key, given]) => [
    key,
    readEmbedded(key, given, problems),
  ]);
  return { ...parts, components: Object.fromEntries(components) };
}

function readEmbedded(key: string, given: JsonObject, problems: Problem[]): Component | null {
  if (problems.length >= limits.problems) return null;
  const found: Problem[] = [];
  const component = readComponentOutline(given, found);
  // The node that a problem names is the component's, and the topology may have another of that id.
  for (const { node, field, ...problem } of found) {
    problems.push({ ...problem, field: ["components", key, node, field].filter(Boolean).join(".") });
  }
  return component;
}
