import { parseJson, stringifyJson } from "@casement/topology";
import { messageOf } from "../../errors.ts";

/** Each record as one line of JSON, or why none of the body can be taken. */
export type PostedRecords = { lines: string[] } | { invalid: string };

/** A body is one JSON value, a JSON array of records, or JSON Lines. */
export function parsePostedRecords(body: Uint8Array): PostedRecords {
  let text: string;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(body);
  } catch {
    return { invalid: "The body is not UTF-8." };
  }
  if (text.trim() === "") return { invalid: "The body is empty. Post JSON or JSON Lines." };

  try {
    const value = parseJson(text);
    if (Array.isArray(value)) return { lines: value.map((record) => stringifyJson(record)) };
    // In JSON, a line break can only stand between tokens.
    return { lines: [text.trim().replace(/[\r\n]+/g, " ")] };
  } catch (error) {
    return parseLines(text, messageOf(error));
  }
}

function parseLines(text: string, whyNotOneValue: string): PostedRecords {
  const lines: string[] = [];
  for (const [index, line] of text.split("\n").entries()) {
    if (line.trim() === "") continue;
    try {
      parseJson(line);
    } catch (error) {
      if (lines.length === 0)
        return { invalid: `The body is neither JSON nor JSON Lines: ${whyNotOneValue}` };
      return { invalid: `Line ${index + 1} is not JSON, so no record was taken: ${messageOf(error)}` };
    }
    lines.push(line.trim());
  }
  return { lines };
}
