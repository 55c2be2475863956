import type { Scalar } from "../../model/types.ts";
import { refuse } from "../code/refuse.ts";
import { call, infix, quoteText } from "../code/syntax.ts";
import { derived } from "../code/values.ts";
import { describeType, types } from "./names.ts";

const dayPattern = quoteText("yyyy-MM-dd");

/** The value as Postgres prints it. */
export function asText(value: Scalar): Scalar {
  return derived(value.code === "null" ? "null" : printed(value), types.text, [value]);
}

function printed({ code, type }: Scalar): string {
  switch (type.name) {
    case "text":
    case "unknown":
      return code;
    case "boolean":
    case "integer":
      return call("text", code);
    case "date":
      return call("formatTime", code, dayPattern);
    case "timestamp": {
      const full = call("formatTime", code, quoteText("yyyy-MM-dd HH:mm:ss.SSS"));
      const local = call("trimEnd", call("trimEnd", full, '"0"'), '"."');
      return type.hasZone ? infix(local, "+", '"+00"') : local;
    }
    case "numeric":
    case "double":
      if (type.name === "numeric" && type.scale !== undefined && type.scale <= 100)
        return call("formatNumber", code, type.scale);
      return refuse(
        `It isn't known how many decimals Postgres would print for this ${describeType(type)}.`,
        "Say how many, as in round(x::numeric, 2).",
      );
    default: {
      const remedies = {
        json: "Take a part of it with ->>, or leave it as JSON.",
        array: "Use array_to_string(x, ',').",
        interval: "Use extract(epoch FROM x) for its seconds.",
      };
      return refuse(`A value of type ${describeType(type)} can't be turned into text.`, remedies[type.name]);
    }
  }
}

/** The code for a value as a sink writes it: timestamps and dates as ISO text. */
export function showValue({ code, type }: Scalar): string {
  if (type.name === "timestamp") return call("formatTime", code);
  if (type.name === "date") return call("formatTime", code, dayPattern);
  if (type.name !== "array") return code;
  const shown = showValue({ code: "v", type: type.of, isNullable: true });
  return shown === "v" ? code : call("map", code, `v => ${shown}`);
}
