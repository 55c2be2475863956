import type { Scalar, SqlType } from "../../model/types.ts";
import { call, choose, infix } from "../code/syntax.ts";
import { derived, orInvalid } from "../code/values.ts";
import { cast } from "./casts.ts";
import { describeType, types } from "./names.ts";

/** A declared column, from the code that reads its raw value. A value that doesn't fit is null, and is counted. */
export function readColumn(code: string, type: SqlType, isNullable = true): Scalar {
  const raw = { code, type: types.json, isNullable };
  const reading = (read: string, as: SqlType): Scalar => ({
    code: orInvalid(read, `A value could not be read as ${describeType(type)}`, raw),
    type: as,
    isNullable: true,
  });
  const isA = (name: string) => infix(call("typeOf", code), "==", `"${name}"`);
  switch (type.name) {
    case "text":
      return derived(call("text", code), type, [raw]);
    case "boolean":
      return cast(derived(call("text", code), types.text, [raw]), type);
    case "integer":
      return reading(call("integer", code, type.bits ?? 64), type);
    case "numeric":
    case "double":
      return cast(reading(call("number", code), types.numeric), type);
    case "interval":
      return reading(call("integer", code), type);
    case "date":
    case "timestamp":
      return cast(
        reading(choose(isA("text"), call("parseTime", code), call("integer", code)), types.timestamp),
        type,
      );
    case "array":
      return reading(
        choose(isA("list"), call("map", code, `v => ${readColumn("v", type.of).code}`), "null"),
        type,
      );
    default:
      return { ...raw, type };
  }
}
