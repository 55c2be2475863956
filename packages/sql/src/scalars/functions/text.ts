import type { Scalar } from "../../model/types.ts";
import { call, choose, firstOf, infix, item, list, minus, plus } from "../code/syntax.ts";
import { strictTest } from "../code/truth.ts";
import { constant, derived, invalid, numberIn, sharing, textIn, unlessNull } from "../code/values.ts";
import { atLeastZero } from "../operators/arrays.ts";
import { types } from "../types/names.ts";
import { asText } from "../types/text.ts";
import { type Definition, define, giving, sameAs } from "./definition.ts";

const { text, integer } = types;
const empty = '""';

function substr(whole: Scalar, start: Scalar, count?: Scalar): Scalar {
  const from = plus(start.code, -1);
  if (!count)
    return derived(unlessNull([start], call("slice", whole.code, atLeastZero(from))), text, [whole, start]);
  const known = numberIn(count);
  const to = known === undefined ? plus(infix(start.code, "+", count.code), -1) : plus(start.code, known - 1);
  const part = unlessNull([start, count], call("slice", whole.code, atLeastZero(from), atLeastZero(to)));
  if (known !== undefined && known >= 0) return derived(part, text, [whole, start]);
  const code = choose(
    infix(count.code, "<", 0),
    invalid("A substring's length was negative", count, whole, start),
    part,
  );
  return { code, type: text, isNullable: true };
}

function right(whole: Scalar, count: Scalar): Scalar {
  const known = numberIn(count);
  const part = call("slice", whole.code, known === undefined ? minus(count.code) : -known);
  const code = known ? part : choose(infix(count.code, "==", 0), call("slice", whole.code, 0, 0), part);
  return derived(code, text, [whole, count]);
}

/** Postgres leaves text whole at an empty separator. */
export function partsOf(whole: Scalar, separator: Scalar): string {
  const parts = call("split", whole.code, separator.code);
  return textIn(separator) ? parts : choose(infix(separator.code, "==", empty), list([whole.code]), parts);
}

function splitPart(whole: Scalar, separator: Scalar, position: Scalar): Scalar {
  const parts = partsOf(whole, separator);
  const known = numberIn(position);
  const forwards = item(parts, plus(position.code, -1));
  const backwards = item(
    call("reverse", parts),
    plus(known === undefined ? minus(position.code) : String(-known), -1),
  );
  const part = known
    ? known > 0
      ? forwards
      : backwards
    : choose(infix(position.code, ">", 0), forwards, backwards);
  const args = [whole, separator, position];
  const code = unlessNull(args, firstOf([part, empty]));
  if (known) return derived(code, text, args);
  const isZero = infix(position.code, "==", 0);
  return {
    code: choose(isZero, invalid("The position of split_part was 0", position, whole, separator), code),
    type: text,
    isNullable: true,
  };
}

function padding(side: "lpad" | "rpad"): Definition["translate"] {
  return (whole, length, filler = constant('" "', text)) => {
    const missing = infix(length.code, "-", call("charCount", whole.code));
    const fill = call("slice", call("repeat", filler.code, missing), 0, atLeastZero(missing));
    const kept = call("slice", whole.code, 0, atLeastZero(length.code));
    return derived(side === "lpad" ? infix(fill, "+", kept) : infix(kept, "+", fill), text, [
      whole,
      length,
      filler,
    ]);
  };
}

/** As concat prints it, which is as a cast does but for booleans. */
export function printed(value: Scalar): string {
  const { code } = asText(value);
  if (value.type.name === "integer") return value.code;
  return value.type.name === "boolean" ? call("slice", code, 0, 1) : code;
}

export function joinText(left: Scalar, right: Scalar): Scalar {
  return sharing([left, right], (a, b) => derived(infix(asText(a).code, "+", asText(b).code), text, [a, b]));
}

const trimming = (signature: string, help: string, write: (whole: string, characters: string) => string) =>
  define(
    signature,
    ["text", "text"],
    help,
    giving(text, (whole, characters = '" "') => write(whole, characters)),
  );

export const textFunctions: Definition[] = [
  ...["length", "char_length", "character_length"].map((name) =>
    define(`${name}(text)`, ["text"], "The number of characters.", sameAs("charCount", integer)),
  ),
  define("lower(text)", ["text"], "The text in lower case.", sameAs("lower", text)),
  define("upper(text)", ["text"], "The text in upper case.", sameAs("upper", text)),
  ...["substr", "substring"].map((name) =>
    define(
      `${name}(text, start, count?)`,
      ["text", "integer", "integer"],
      "The characters from start, which counts from 1.",
      substr,
    ),
  ),
  define(
    "left(text, count)",
    ["text", "integer"],
    "The first characters; for a negative count, all but the last.",
    giving(text, (whole, count) => call("slice", whole, 0, count)),
  ),
  define(
    "right(text, count)",
    ["text", "integer"],
    "The last characters; for a negative count, all but the first.",
    right,
  ),
  define(
    "position(part IN text)",
    ["text", "text"],
    "Where the part first stands, from 1, or 0.",
    sameAs("position", integer),
  ),
  define(
    "strpos(text, part)",
    ["text", "text"],
    "Where the part first stands, from 1, or 0.",
    sameAs("position", integer),
  ),
  define("starts_with(text, start)", ["text", "text"], "Whether the text starts so.", (whole, start) =>
    strictTest([whole, start], call("startsWith", whole.code, start.code)),
  ),
  trimming(
    "btrim(text, characters?)",
    "The text without spaces, or these characters, at either end. Also as trim(…).",
    (whole, characters) => call("trimStart", call("trimEnd", whole, characters), characters),
  ),
  trimming("ltrim(text, characters?)", "Likewise at the start.", (whole, characters) =>
    call("trimStart", whole, characters),
  ),
  trimming("rtrim(text, characters?)", "Likewise at the end.", (whole, characters) =>
    call("trimEnd", whole, characters),
  ),
  define(
    "lpad(text, length, filler?)",
    ["text", "integer", "text"],
    "Fills the text up to this length in front, or cuts it.",
    padding("lpad"),
  ),
  define(
    "rpad(text, length, filler?)",
    ["text", "integer", "text"],
    "Fills the text up to this length behind, or cuts it.",
    padding("rpad"),
  ),
  define(
    "replace(text, part, replacement)",
    ["text", "text", "text"],
    "Replaces every occurrence of the part.",
    sameAs("replace", text),
  ),
  define(
    "split_part(text, separator, position)",
    ["text", "text", "integer"],
    "One part, from 1, or from -1 at the end. Empty if there is none.",
    splitPart,
  ),
  define(
    "repeat(text, count)",
    ["text", "integer"],
    "The text this many times over.",
    sameAs("repeat", text),
  ),
  define("reverse(text)", ["text"], "The characters in the opposite order.", sameAs("reverse", text)),
  define("concat(values...)", ["any"], "The values as one text. Nulls are left out.", (...values) =>
    derived(call("concat", ...values.map(printed)), text, []),
  ),
  define(
    "concat_ws(separator, values...)",
    ["text", "any"],
    "Likewise, with a separator.",
    (separator, ...values) =>
      derived(call("join", list(values.map(printed)), separator.code), text, [separator]),
  ),
  define("md5(text)", ["text"], "The MD5 hash, in hexadecimal.", sameAs("md5", text)),
];
