import type { Scalar, SqlType } from "../../model/types.ts";
import { refuse } from "../code/refuse.ts";
import { call, choose, infix, list, quoteText } from "../code/syntax.ts";
import { constant, derived, invalid, numberIn, orInvalid, sharing, textIn } from "../code/values.ts";
import { commonTypeOf, isNumber, isTime, numericWith, scaleOf, widensTo } from "./common.ts";
import { falseWords, fitsBits, readLiteral, trueWords } from "./literals.ts";
import { describeType, types } from "./names.ts";
import { atPlace, roundToEven } from "./rounding.ts";
import { asText } from "./text.ts";
import { withoutMonths } from "./time-literals.ts";

/** Converts as Postgres does among operands, which changes no value. */
export function widen(value: Scalar, type: SqlType): Scalar {
  if (!widensTo(value.type, type)) {
    refuse(
      `A value of type ${describeType(value.type)} stands where ${describeType(type)} is needed.`,
      type.name === "boolean"
        ? "Compare it with something, as in x <> 0."
        : `Cast it, as in x::${describeType(type)}.`,
    );
  }
  const text = value.type.name === "unknown" ? textIn(value) : undefined;
  if (text !== undefined) return withoutMonths(readLiteral(text, type));
  return { ...value, type: type.name === "numeric" ? numericWith(scaleOf(value.type)) : type };
}

/** Brings values to one type, as for the branches of a CASE. */
export function unify(values: Scalar[]): { type: SqlType; values: Scalar[] } {
  const rough = commonTypeOf(values.map(({ type }) => type));
  const widened = values.map((value) => widen(value, rough));
  // Only now is the scale of a quoted number known.
  const present = widened.filter(({ code }) => code !== "null").map(({ type }) => type);
  return { type: present.length > 0 ? commonTypeOf(present) : rough, values: widened };
}

/** Converts for a column of an INSERT, which rounds, but reads no text and cuts none short. */
export function assign(value: Scalar, type: SqlType): Scalar {
  const from = value.type;
  if (type.name === "text") return checkLength(asText(value), type);
  const isAllowed = widensTo(from, type) || [isNumber, isTime].some((kind) => kind(from) && kind(type));
  return isAllowed ? cast(value, type) : widen(value, type);
}

function checkLength(value: Scalar, type: Extract<SqlType, { name: "text" }>): Scalar {
  const { length } = type;
  if (length === undefined) return value;
  return failing(value, type, (text) => {
    const isTooLong = infix(call("charCount", call("trimEnd", text.code, '" "')), ">", length);
    return choose(
      isTooLong,
      invalid(`Text was too long for varchar(${length})`, text),
      call("slice", text.code, 0, length),
    );
  });
}

export function cast(value: Scalar, to: SqlType): Scalar {
  if (value.code === "null") return constant("null", to);
  const text = value.type.name === "unknown" ? textIn(value) : undefined;
  const from = text === undefined ? value : readLiteral(text, to);
  return convert(from, to) ?? refuseCast(from.type, to);
}

function refuseCast(from: SqlType, to: SqlType): never {
  let remedy = "Cast it to text first, or leave the cast out.";
  if (isTime(from) && isNumber(to)) remedy = "Use extract(epoch FROM x).";
  if (isNumber(from) && isTime(to)) remedy = "Use to_timestamp(seconds).";
  if (to.name === "interval") remedy = "Multiply a number with one, as in n * INTERVAL '1 second'.";
  if (to.name === "array") remedy = "Use string_to_array(x, ',') or ARRAY[x].";
  if (to.name === "json") remedy = "Use to_jsonb(x).";
  return refuse(`A value of type ${describeType(from)} can't be cast to ${describeType(to)}.`, remedy);
}

function failing(value: Scalar, type: SqlType, build: (value: Scalar) => string): Scalar {
  return sharing([value], (shared) => ({ code: build(shared), type, isNullable: true }));
}

function convert(value: Scalar, to: SqlType): Scalar | undefined {
  const { code, type: from } = value;
  if (to.name === "text") {
    const text = asText(value);
    return to.length === undefined ? text : derived(call("slice", text.code, 0, to.length), to, [value]);
  }
  if (from.name === "text") return fromText(value, to);
  if (from.name === "json" && to.name !== "json") return fromJson(value, to);
  if (isNumber(from) && isNumber(to)) return toNumber(value, to);
  if (isTime(from) && isTime(to)) return derived(toTime(value, to), to, [value]);
  if (from.name === "boolean" && to.name === "integer") return derived(call("number", code), to, [value]);
  if (from.name === "integer" && to.name === "boolean")
    return derived(call("boolean", call("abs", call("sign", code))), to, [value]);
  if (from.name === "array" && to.name === "array") {
    const name = "v";
    const each = cast({ code: name, type: from.of, isNullable: true }, to.of);
    return derived(
      each.code === name ? code : call("map", code, `${name} => ${each.code}`),
      { ...to, of: each.type },
      [value],
    );
  }
  return from.name === to.name ? value : undefined;
}

function toNumber(value: Scalar, to: SqlType): Scalar {
  const from = value.type;
  const reason = `A number was too large for ${describeType(to)}`;
  if (to.name === "integer") {
    const bits = to.bits ?? 64;
    const fits = /^-?\d+$/.test(value.code) && fitsBits(BigInt(value.code), bits);
    if (fits || (from.name === "integer" && (from.bits ?? 64) <= bits))
      return derived(value.code, to, [value]);
    return failing(value, to, (number) => {
      const rounded = from.name === "double" ? roundToEven(number.code) : call("round", number.code);
      return orInvalid(call("integer", scaleOf(from) === 0 ? number.code : rounded, bits), reason, number);
    });
  }
  if (to.name !== "numeric") return derived(value.code, to, [value]);
  const { precision, scale = 0 } = to;
  if (precision === undefined) return derived(value.code, numericWith(scaleOf(from)), [value]);
  const rounded = (code: string) =>
    (scaleOf(from) ?? Infinity) <= scale ? code : atPlace("round", code, scale);
  const bound = Number(`1e${precision - scale}`);
  if (Math.abs(numberIn(value) ?? bound) < bound / 2) return derived(rounded(value.code), to, [value]);
  return failing(value, to, (number) => {
    const isTooLarge = infix(call("abs", rounded(number.code)), ">=", bound);
    return choose(isTooLarge, invalid(`${reason}(${precision}, ${scale})`, number), rounded(number.code));
  });
}

function toTime({ code, type: from }: Scalar, to: SqlType): string {
  if (from.name === "date") return code;
  if (to.name === "date") return call("startOf", code, '"day"');
  if (to.name !== "timestamp" || to.precision === undefined) return code;
  // Postgres counts from the year 2000, and rounds a half away from there.
  const origin = Date.UTC(2000, 0);
  return infix(atPlace("round", infix(code, "-", origin), to.precision - 3), "+", origin);
}

const day = String.raw`\d{4}-\d\d-\d\d`;
const clock = String.raw`[ T]\d\d:\d\d(?::\d\d(?:\.\d+)?)?`;
const offset = String.raw` ?(?:Z|UTC|[-+]\d[\d:]*)?`;

function fromText(value: Scalar, to: SqlType): Scalar | undefined {
  const reason = `Text could not be read as ${describeType(to)}`;
  const reading = (type: SqlType, read: (code: string) => string) =>
    failing(value, type, (text) => orInvalid(read(text.code), reason, text));
  const part = (regex: string) => (code: string) =>
    call("parseTime", call("extract", call("trim", code), quoteText(regex)));
  switch (to.name) {
    case "integer":
      return reading(to, (code) => call("integer", code, to.bits ?? 64));
    case "numeric":
    case "double":
      return toNumber(
        reading(types.numeric, (code) => call("number", code)),
        to,
      );
    case "boolean":
      return failing(value, to, (text) => {
        const among = (words: string[]) =>
          infix(call("lower", call("trim", text.code)), "in", list(words.map(quoteText)));
        return choose(among(trueWords), "true", choose(among(falseWords), "false", invalid(reason, text)));
      });
    case "date":
      return reading(to, part(`^(${day})(?:${clock})?${offset}$`));
    case "timestamp": {
      // Without a zone in the type, Postgres ignores the text's offset.
      const read = to.hasZone
        ? (code: string) => call("parseTime", code)
        : part(`^(${day}(?:${clock})?)${offset}$`);
      return convert(reading(to, read), to);
    }
    case "json":
      return failing(value, to, (text) =>
        choose(
          infix(text.code, "==", '"null"'),
          "null",
          orInvalid(call("parseJson", text.code), reason, text),
        ),
      );
    default:
      return undefined;
  }
}

function fromJson(value: Scalar, to: SqlType): Scalar | undefined {
  if (!isNumber(to) && to.name !== "boolean") return undefined;
  const [wanted, type] = isNumber(to) ? ["number", types.numeric] : ["boolean", to];
  const taken = failing(value, type, (json) =>
    choose(
      infix(call("typeOf", json.code), "==", quoteText(wanted)),
      json.code,
      invalid(`JSON was no ${wanted}`, json),
    ),
  );
  return convert(taken, to);
}
