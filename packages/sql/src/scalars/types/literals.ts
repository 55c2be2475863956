import { isJsonObject, type Json, parseJson, quote, stringifyJson } from "@casement/topology";
import type { A_Const } from "libpg-query";
import type { Scalar, SqlType } from "../../model/types.ts";
import { refuse } from "../code/refuse.ts";
import { list, quoteText } from "../code/syntax.ts";
import { constant } from "../code/values.ts";
import { numericWith } from "./common.ts";
import { describeType, types } from "./names.ts";
import { intervalLiteral, timeLiteral, withoutMonths } from "./time-literals.ts";

export const trueWords = ["true", "t", "yes", "y", "on", "1", "tr", "tru", "ye"];
export const falseWords = ["false", "f", "no", "n", "off", "0", "fa", "fal", "fals", "of"];

export function literalOf({ ival, fval, sval, boolval, bsval }: A_Const): Scalar {
  if (ival) return constant(ival.ival ?? 0, types.integer);
  if (boolval) return constant(String(boolval.boolval ?? false), types.boolean);
  if (bsval) refuse("Bit strings aren't supported.", "Write a number or text.");
  if (!fval) return constant(sval ? quoteText(sval.sval ?? "") : "null", types.unknown);
  const digits = (fval.fval ?? "").replaceAll("_", "");
  const whole = wholeNumber(digits, 64);
  return whole === undefined
    ? (decimal(digits) ?? unreadable(digits, types.numeric))
    : constant(whole, types.bigint);
}

export function fitsBits(value: bigint, bits: number): boolean {
  return BigInt.asIntN(bits, value) === value;
}

function wholeNumber(text: string, bits: number): string | undefined {
  const [, sign, digits] = /^([-+]?)(\d{1,30}|0x[\da-f]+|0o[0-7]+|0b[01]+)$/i.exec(text) ?? [];
  const value = digits === undefined ? undefined : BigInt(digits) * (sign === "-" ? -1n : 1n);
  return value !== undefined && fitsBits(value, bits) ? String(value) : undefined;
}

function decimal(text: string): Scalar | undefined {
  const [, sign, whole, fraction = "", exponent] =
    /^([-+]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([-+]?\d+))?$/i.exec(text) ?? [];
  if (whole === undefined || !Number.isFinite(Number(text))) return undefined;
  const digits = `${whole.replace(/^0+/, "") || "0"}${fraction && "."}${fraction}${exponent ? `e${exponent}` : ""}`;
  const scale = Math.max(0, fraction.length - Number(exponent ?? 0));
  return constant(sign === "-" && Number(text) !== 0 ? `-${digits}` : digits, numericWith(scale));
}

/** Quoted text as a value of the type that its place asks for. The type's size is left to the caller. */
export function readLiteral(text: string, type: SqlType): Scalar {
  const trimmed = text.trim();
  switch (type.name) {
    case "unknown":
    case "text":
      return constant(quoteText(text), types.text);
    case "boolean": {
      const truth = [falseWords, trueWords].findIndex((words) => words.includes(trimmed.toLowerCase()));
      return truth < 0 ? unreadable(text, type) : constant(String(truth === 1), type);
    }
    case "integer":
      return constant(wholeNumber(trimmed, type.bits ?? 64) ?? unreadable(text, type), type);
    case "numeric":
      return decimal(trimmed) ?? unreadable(text, type);
    case "double":
      return constant(decimal(trimmed)?.code ?? unreadable(text, type), type);
    case "date":
      return timeLiteral(text, type);
    case "timestamp":
      return timeLiteral(text, type.hasZone ? types.timestamptz : types.timestamp);
    case "interval":
      return intervalLiteral(text);
    case "json":
      return constant(jsonCode(readJson(text)), type);
    case "array": {
      const items = arrayItems(text).map((item) =>
        item === null ? "null" : withoutMonths(readLiteral(item, type.of)).code,
      );
      return constant(list(items), {
        name: "array",
        of: type.of.name === "numeric" ? types.numeric : type.of,
      });
    }
  }
}

function unreadable(text: string, type: SqlType): never {
  const advice =
    type.name === "array" ? "Write ARRAY[1, 2] or '{1,2}'." : "Mend it, or cast the other side to text.";
  return refuse(`${quote(text)} can't be read as ${describeType(type)}.`, advice);
}

export function readJson(text: string): Json {
  try {
    return parseJson(text);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    return refuse(
      `${quote(text)} is no JSON.`,
      "Text in JSON needs double quotes. To compare with plain text, use ->>.",
    );
  }
}

export function jsonCode(value: Json): string {
  if (typeof value === "string") return quoteText(value);
  if (Array.isArray(value)) return list(value.map(jsonCode));
  if (!isJsonObject(value)) return stringifyJson(value);
  return `{${Object.entries(value).map(([name, inner]) => ` ${quoteText(name)}: ${jsonCode(inner)}`)} }`;
}

/** The items of `{a, "b c", NULL}`. */
export function arrayItems(text: string): (string | null)[] {
  const inside = /^\{(.*)\}$/s.exec(text.trim())?.[1]?.trim();
  if (inside === "") return [];
  const found = [...`${inside},`.matchAll(/\s*(?:"((?:[^"\\]|\\.)*)"\s*|([^\s,{}"\\][^,{}"\\]*)),/gsy)];
  if (inside === undefined || found.map(([whole]) => whole).join("") !== `${inside},`)
    unreadable(text, { name: "array", of: types.text });
  return found.map(([, quoted, plain = ""]) => {
    if (quoted !== undefined) return quoted.replace(/\\(.)/gs, "$1");
    return /^null$/i.test(plain.trim()) ? null : plain.trim();
  });
}
