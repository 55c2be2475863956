import { isUsableId } from "../../options/names.ts";
import type { Report } from "../../problems/problem.ts";
import { isJsonObject, type Json, type JsonObject } from "../../values/json/json.ts";
import { limits } from "../../values/limits.ts";
import { didYouMean, quote } from "../../values/suggest.ts";

/** A property of the document, a node or an edge. `wanted` completes "It must be …". */
export interface Property {
  wanted: string;
  fits(value: Json): boolean;
  required?: boolean;
}

export const text = (most: number): Property => ({
  wanted: `text of up to ${most} characters`,
  fits: (value) => typeof value === "string" && value.length <= most,
});
export const list = (most: number): Property => ({
  wanted: `a list of up to ${most} objects, which is the limit`,
  fits: (value) => Array.isArray(value) && value.length <= most && value.every(isJsonObject),
});
export const object: Property = { wanted: "an object", fits: isJsonObject };
export const name = text(limits.optionLength);

export const id: Property = {
  wanted: `up to ${limits.idLength} printable characters, and no name like "constructor"`,
  fits: (value) => typeof value === "string" && isUsableId(value),
  required: true,
};
export const position: Property = {
  wanted: '{ "x", "y" } with two numbers',
  fits: (at) =>
    isJsonObject(at) && Number.isFinite(at.x) && Number.isFinite(at.y) && Object.keys(at).length === 2,
};
export const parameters: Property = {
  wanted: `an object with up to ${limits.parameters} defaults, such as { "stage": "dev" }`,
  fits: (value) => isJsonObject(value) && Object.keys(value).length <= limits.parameters,
};

/** The known properties that are set, in the order of `properties`. */
export function readProperties(
  given: JsonObject,
  properties: Record<string, Property>,
  path: string,
  report: Report,
): JsonObject {
  const names = Object.keys(properties);
  const strays = Object.keys(given).filter((key) => !names.includes(key));
  for (const unknown of strays.slice(0, limits.problemsOfOneKind)) {
    const hint = "config" in properties ? ' A node\'s options go inside its "config".' : "";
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

/** Reports the first name that a list has twice. */
export function reportRepeats(names: readonly (Json | undefined)[], field: string, report: Report): void {
  const seen = new Set<Json | undefined>();
  const repeated = names.find((each) => typeof each === "string" && seen.size === seen.add(each).size);
  if (repeated === undefined) return;
  const message = `The ${field} name ${quote(String(repeated))} twice.`;
  report({ code: "duplicate-id", field, message, remedy: "Change or remove one of the two." });
}
