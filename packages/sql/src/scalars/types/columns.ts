import type { Scalar, SqlType } from "../../model/types.ts";
import { call, choose, infix } from "../code/syntax.ts";
import { orInvalid } from "../code/values.ts";
import { cast } from "./casts.ts";
import { describeType, types } from "./names.ts";
import { atPlace } from "./rounding.ts";

/**
 * A declared column, from the code that reads its field. A source converts and checks its `columns`, so this
 * does only what that leaves: rounding to the declared decimals, and the items of an array.
 */
export function readColumn(code: string, type: SqlType, isNullable = true): Scalar {
  const raw = { code, type, isNullable };
  if (type.name === "numeric" && type.scale !== undefined)
    return { ...raw, code: atPlace("round", code, type.scale) };
  if (type.name === "timestamp") return cast(raw, type);
  if (type.name !== "array") return raw;
  const items = call("map", code, `v => ${readColumn(readItem("v", type.of), type.of).code}`);
  return { code: checked(choose(isA("list", code), items, "null"), code, type), type, isNullable: true };
}

const isA = (name: string, code: string) => infix(call("typeOf", code), "==", `"${name}"`);

function checked(read: string, code: string, type: SqlType): string {
  return orInvalid(read, `A value could not be read as ${describeType(type)}`, {
    code,
    type,
    isNullable: true,
  });
}

function readItem(code: string, type: SqlType): string {
  switch (type.name) {
    case "text":
      return call("text", code);
    case "boolean":
    case "integer":
      return checked(call(type.name, code), code, type);
    case "date":
    case "timestamp": {
      const time = checked(
        choose(isA("text", code), call("parseTime", code), call("integer", code)),
        code,
        type,
      );
      return type.name === "date"
        ? cast({ code: time, type: types.timestamp, isNullable: true }, type).code
        : time;
    }
    case "json":
      return code;
    default:
      return checked(call("number", code), code, type);
  }
}
