import type { Scalar } from "../../model/types.ts";
import { refuse } from "../code/refuse.ts";
import { call, choose, infix, quoteText } from "../code/syntax.ts";
import { constant, derived, invalid, numberIn, textIn, unlessNull, writtenText } from "../code/values.ts";
import { followPath, partAsText } from "../operators/json.ts";
import { describeType, types } from "../types/names.ts";
import { type Definition, define, sameAs } from "./definition.ts";
import { partsOf, printed } from "./text.ts";

const { text, integer, json } = types;

function stringToArray(whole: Scalar, separator: Scalar): Scalar {
  if (separator.isNullable)
    refuse("The separator of string_to_array can't be one that may be null.", "Use coalesce(x, ',').");
  const parts = choose(infix(whole.code, "==", '""'), "[]", partsOf(whole, separator));
  return derived(textIn(separator) ? parts : unlessNull([whole], parts), { name: "array", of: text }, [
    whole,
  ]);
}

function arrayToString(array: Scalar, separator: Scalar): Scalar {
  const each = printed({
    code: "v",
    type: array.type.name === "array" ? array.type.of : text,
    isNullable: true,
  });
  const items = each === "v" ? array.code : call("map", array.code, `v => ${each}`);
  return derived(call("join", items, separator.code), text, [array, separator]);
}

function arrayLength(array: Scalar, dimension: Scalar): Scalar {
  if (numberIn(dimension) !== 1) refuse("An array has only one dimension.", "Write array_length(x, 1).");
  const length = call("length", array.code);
  return { code: choose(infix(length, "==", 0), "null", length), type: integer, isNullable: true };
}

function toJson(value: Scalar): Scalar {
  const { name } = value.type.name === "array" ? value.type.of : value.type;
  if (name === "timestamp" || name === "date" || name === "interval" || name === "unknown")
    refuse(
      `A value of type ${describeType(value.type)} can't be put into JSON here.`,
      "Make it text first, with to_char or ::text.",
    );
  return derived(value.code, json, [value]);
}

function buildObject(...args: Scalar[]): Scalar {
  if (args.length % 2 === 1)
    refuse("Each key needs a value.", "Write jsonb_build_object('id', id, 'name', name).");
  const fields = new Map<string, string>();
  for (const [index, key] of args.entries()) {
    const value = args[index + 1];
    if (index % 2 === 0 && value)
      fields.set(writtenText(key, "key"), value.type.name === "unknown" ? value.code : toJson(value).code);
  }
  return constant(`{${[...fields].map(([name, code]) => ` ${quoteText(name)}: ${code}`)} }`, json);
}

const atPath = (whole: Scalar, ...path: Scalar[]) =>
  followPath(
    whole,
    path.map((name) => writtenText(name, "path")),
  );
const typeNames = '{ boolean: "boolean", number: "number", text: "string", list: "array", object: "object" }';

const jsonFunctions: Definition[] = [
  define("jsonb_extract_path(json, path...)", ["json", "text"], "The part at this path.", atPath),
  define(
    "jsonb_extract_path_text(json, path...)",
    ["json", "text"],
    "The part at this path, as text.",
    (whole, ...path) => partAsText(atPath(whole, ...path)),
  ),
  define("jsonb_array_length(json)", ["json"], "The number of items.", (value) => ({
    code: choose(
      infix(call("typeOf", value.code), "==", '"list"'),
      call("length", value.code),
      invalid("JSON was no array", value),
    ),
    type: integer,
    isNullable: true,
  })),
  define("jsonb_typeof(json)", ["json"], "One of object, array, string, number and boolean.", (value) => ({
    code: `${typeNames}[${call("typeOf", value.code)}]`,
    type: text,
    isNullable: true,
  })),
  define("jsonb_build_object(keysAndValues...)", ["any"], "An object with these fields.", buildObject),
  define("to_jsonb(value)", ["any"], "The value as JSON.", toJson),
];

export const collectionFunctions: Definition[] = [
  define("cardinality(array)", ["array"], "The number of items.", sameAs("length", integer)),
  define(
    "array_length(array, 1)",
    ["array", "integer"],
    "The number of items, but null for none.",
    arrayLength,
  ),
  define(
    "string_to_array(text, separator)",
    ["text", "text"],
    "The parts between separators.",
    stringToArray,
  ),
  define(
    "array_to_string(array, separator)",
    ["array", "text"],
    "The items as one text. Nulls are left out.",
    arrayToString,
  ),
  ...jsonFunctions,
  ...jsonFunctions.map(({ signature, takes, translate }) =>
    define(signature.replace("jsonb", "json"), takes, null, translate),
  ),
];
