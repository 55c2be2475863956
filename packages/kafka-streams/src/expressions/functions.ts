import { stringLiteral } from "../java/literals.ts";

export interface JavaFunction {
  /** As `Class.method`, in the support code. */
  method: string;
  /** The Java for arguments that were left out, by position. */
  defaults?: (string | undefined)[];
}

const utc = stringLiteral("UTC");

function methodsOf(className: string, names: string, defaults?: JavaFunction["defaults"]) {
  return Object.fromEntries(
    names.split(" ").map((name) => [name, { method: `${className}.${name}`, defaults }]),
  );
}

/** By the function's name in expressions. */
export const javaFunctions: Record<string, JavaFunction> = {
  ...methodsOf("Text", "lower upper trim length contains startsWith endsWith indexOf"),
  ...methodsOf("Text", "substring replace split join concat padStart"),
  ...methodsOf("Numbers", "abs floor ceil round sqrt exp ln log10 pow min max"),
  ...methodsOf("Numbers", "trunc sign div formatNumber"),
  ...methodsOf("Characters", "charCount position slice reverse repeat trimStart trimEnd"),
  ...methodsOf("Dates", "startOf addMonths toLocalTime fromLocalTime"),
  ...methodsOf("Dates", "year month day dayOfWeek hour minute second", [undefined, utc]),
  ...methodsOf("Dates", "formatTime", [undefined, stringLiteral("yyyy-MM-dd'T'HH:mm:ss.SSSXXX"), utc]),
  ...methodsOf("Dates", "parseTime", [undefined, "null", utc]),
  ...methodsOf("Dates", "duration"),
  ...methodsOf("Regex", "matches extract replaceRegex"),
  ...methodsOf("Convert", "parseJson toJson typeOf keys invalid"),
  ...methodsOf("Geometry", "sin cos tan asin acos atan atan2 radians degrees pi distanceKm"),
  ...methodsOf("Lists", "filter map any all find sortBy sum"),
  ...methodsOf("Encodings", "md5 sha256 toBase64 fromBase64"),
  ...methodsOf("Urls", "urlScheme urlHost urlPort urlPath urlQuery urlFragment urlParam urlEncode urlDecode"),
  number: { method: "Convert.toNumber" },
  integer: { method: "Convert.toInteger", defaults: [undefined, "64.0"] },
  text: { method: "Convert.toText" },
  boolean: { method: "Convert.toBoolean" },
  coalesce: { method: "coalesce" },
};
