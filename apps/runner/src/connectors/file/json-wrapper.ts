// An API's answer often wraps its records, as {"data": [...]} does. To a source that is one record.

import { isJsonObject, type Json, parseJson, quote } from "@casement/topology";
import type { Note } from "../types.ts";
import { endOfValue } from "./framing.ts";
import type { TextStream } from "./text-stream.ts";

/** A warning for a file that is one object around a list of objects, or null. */
export function wrapperNote({ head, headIsAll }: TextStream): Note | null {
  const text = head.toString("latin1");
  const start = text.search(/\S/);
  if (text[start] !== "{") return null;
  const end = endOfValue(head, start);
  if (end < 0 ? headIsAll : text.slice(end).trim() !== "") return null;
  const field = end < 0 ? unfinishedList(head, text, start) : longestList(head.toString("utf8", start, end));
  if (field === null) return null;
  const command = /^[a-z_]\w*$/i.test(field) ? `, for example with jq .${field}` : "";
  const message =
    `The file ${end < 0 ? "starts with" : "is"} one object, which is read as one record, though its field ` +
    `${quote(field)} holds a list of objects. If those are the records, save that list alone${command}.`;
  return { subject: "wrapped list", level: "warning", message };
}

function longestList(object: string): string | null {
  const value = parseOrNull(object);
  const lists = Object.entries(isJsonObject(value) ? value : {}).flatMap(([field, list]) =>
    Array.isArray(list) && list.length > 0 && list.every(isJsonObject) ? { field, length: list.length } : [],
  );
  return lists.sort((a, b) => b.length - a.length)[0]?.field ?? null;
}

/** For an object that goes on beyond the head: the field in which the head ends, if it is a list of objects. */
function unfinishedList(head: Buffer, text: string, start: number): string | null {
  const member = /\s*,?\s*("(?:[^"\\\n]|\\.){0,1000}")\s*:\s*/y;
  member.lastIndex = start + 1;
  for (let found = member.exec(text); found; found = member.exec(text)) {
    const end = endOfValue(head, member.lastIndex);
    if (end < 0) {
      const name = parseOrNull(Buffer.from(found[1] ?? "", "latin1").toString());
      return typeof name === "string" && listsObjects(head, text, member.lastIndex) ? name : null;
    }
    member.lastIndex = end;
  }
  return null;
}

/** The commas tell a list from JSON Lines whose first line is cut short. */
function listsObjects(head: Buffer, text: string, start: number): boolean {
  if (text[start] !== "[") return false;
  const item = /\s*[[,]\s*(?=\{)/y;
  let end = start;
  while (end >= 0) {
    item.lastIndex = end;
    if (!item.test(text)) return end > start && /^,?$/.test(text.slice(end).trim());
    end = endOfValue(head, item.lastIndex);
  }
  return true;
}

/** A record that is not JSON is reported where it is read. */
function parseOrNull(text: string): Json {
  try {
    return parseJson(text);
  } catch (error) {
    if (error instanceof SyntaxError) return null;
    throw error;
  }
}
