import { isJsonObject, type Json } from "@casement/topology";
import type { Scalar } from "../../model/types.ts";
import { refuse } from "../code/refuse.ts";
import {
  allOf,
  anyOf,
  call,
  choose,
  infix,
  item,
  list,
  member,
  quoteText,
  unusedName,
} from "../code/syntax.ts";
import { strictTest } from "../code/truth.ts";
import { constant, numberIn, sharing, textIn, writtenText } from "../code/values.ts";
import { widen } from "../types/casts.ts";
import { arrayItems, jsonCode, readJson } from "../types/literals.ts";
import { types } from "../types/names.ts";

const part = (code: string): Scalar => ({ code, type: types.json, isNullable: true });
const isA = (type: string, code: string) => infix(call("typeOf", code), "==", quoteText(type));

export function partAsText({ code }: Scalar): Scalar {
  return { code: call("text", code), type: types.text, isNullable: true };
}

function step(whole: Scalar, key: Scalar): Scalar {
  if (key.type.name !== "integer") {
    const name = textIn(widen(key, types.text));
    return part(name === undefined ? item(whole.code, key.code) : member(whole.code, name));
  }
  const index = numberIn(key);
  if (index !== undefined)
    return part(index < 0 ? item(call("reverse", whole.code), -index - 1) : item(whole.code, index));
  return sharing([whole, key], (json, at) =>
    part(
      item(
        json.code,
        choose(infix(at.code, "<", 0), infix(call("length", json.code), "+", at.code), at.code),
      ),
    ),
  );
}

/** In a path, digits are a list's index or an object's key, as the value has it. */
export function followPath(whole: Scalar, path: (string | null)[]): Scalar {
  return path.reduce((owner, name) => {
    if (name === null) return part("null");
    const byName = (json: Scalar) => step(json, constant(quoteText(name), types.text));
    if (!/^-?\d{1,9}$/.test(name)) return byName(owner);
    return sharing([owner], (json) =>
      part(
        choose(
          isA("list", json.code),
          step(json, constant(Number(name), types.integer)).code,
          byName(json).code,
        ),
      ),
    );
  }, whole);
}

/** The texts that `?` looks among. */
function keysOf({ code }: Scalar): string {
  return choose(
    isA("object", code),
    call("keys", code),
    call("filter", choose(isA("list", code), code, list([code])), `v => ${isA("text", "v")}`),
  );
}

function contains(code: string, wanted: Json): string {
  if (isJsonObject(wanted)) {
    const fields = Object.entries(wanted).flatMap(([name, value]) => [
      value === null ? infix(quoteText(name), "in", call("keys", code)) : "true",
      contains(member(code, name), value),
    ]);
    return allOf([isA("object", code), ...fields]);
  }
  // As JSON text, so that a value of another type is no surprise.
  if (!Array.isArray(wanted)) return infix(call("toJson", code), "==", call("toJson", jsonCode(wanted)));
  return allOf([isA("list", code), ...wanted.map((value) => hasItem(code, value))]);
}

function hasItem(code: string, wanted: Json): string {
  const name = unusedName(code);
  return call("any", code, `${name} => ${contains(name, wanted)}`);
}

function containment(whole: Scalar, other: Scalar): Scalar {
  const wanted = readJson(writtenText(other, "JSON that @> looks for"));
  if (wanted === null) refuse("JSON's null can't be told from NULL.", "Use IS NULL.");
  return sharing([whole], (json) => {
    const inList =
      Array.isArray(wanted) || isJsonObject(wanted)
        ? "false"
        : allOf([isA("list", json.code), hasItem(json.code, wanted)]);
    return strictTest([json], anyOf([contains(json.code, wanted), inList]));
  });
}

function hasKeys(join: typeof anyOf, whole: Scalar, keys: Scalar): Scalar {
  const names = arrayItems(writtenText(keys, "list of keys")).flatMap((name) =>
    name === null ? [] : quoteText(name),
  );
  return sharing([whole], (json) =>
    strictTest(
      [json],
      allOf([infix(json.code, "!=", "null"), join(names.map((name) => infix(name, "in", keysOf(json))))]),
    ),
  );
}

const atPath = (whole: Scalar, path: Scalar) =>
  followPath(whole, arrayItems(writtenText(path, "path, as in '{a,b}',")));

/** For JSON on the left. */
export const jsonOperators = new Map<string, (whole: Scalar, other: Scalar) => Scalar>([
  ["->", step],
  ["->>", (whole, key) => partAsText(step(whole, key))],
  ["#>", atPath],
  ["#>>", (whole, path) => partAsText(atPath(whole, path))],
  [
    "?",
    (whole, key) =>
      sharing([whole, widen(key, types.text)], (json, name) =>
        strictTest([json, name], infix(name.code, "in", keysOf(json))),
      ),
  ],
  ["?|", (whole, keys) => hasKeys(anyOf, whole, keys)],
  ["?&", (whole, keys) => hasKeys(allOf, whole, keys)],
  ["@>", containment],
]);
