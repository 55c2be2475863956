import { parseJson } from "@casement/topology";
import type { Unreadable } from "../api/input.ts";
import { type FieldScanner, MAX_DEPTH } from "../decoding/scanner.ts";
import { decodeText, toBase64 } from "../decoding/text.ts";
import { NO_CODE } from "../decoding/text-codes.ts";
import type { Origin } from "./origin.ts";
import { StreamRecord } from "./record.ts";

/** One record of a batch, with the batch's own key and timestamp. Null if it can't be read. */
export function readRecord(
  origin: Origin,
  index: number,
  scanner: FieldScanner,
  withKey: boolean,
): StreamRecord | null {
  if (origin.unreadable?.has(index)) return null;
  const key = withKey ? origin.keyAt(index) : null;
  const timestamp = origin.timestampAt(index);
  const start = origin.values === null ? (origin.starts[index] as number) : -1;
  let record: StreamRecord;
  if (start < 0) {
    record = new StreamRecord(key, timestamp, origin.values?.[index] ?? null);
  } else {
    const end = origin.ends[index] as number;
    const fields = origin.fieldsAt(index, scanner);
    if (fields === null) return null;
    record = new StreamRecord(key, timestamp, undefined, origin.bytes, start, end);
    record.fields = fields;
  }
  record.origin = origin;
  record.index = index;
  if (withKey) record.keyCode = origin.keyCodes?.[index] ?? NO_CODE;
  return record;
}

export function whyUnreadable(origin: Origin, index: number): Unreadable {
  const known = origin.unreadable?.get(index);
  if (known) return known;
  const bytes = origin.bytes.subarray(origin.starts[index], origin.ends[index]);
  return unreadableBytes(bytes, faultOf(decodeText(bytes, 0, bytes.length)));
}

export function faultOf(text: string): string {
  let isJson = false;
  try {
    JSON.parse(text);
    isJson = true;
    parseJson(text);
    return `The JSON is nested more than ${MAX_DEPTH} deep.`;
  } catch (error) {
    const { message } = error as Error;
    return isJson ? message : `This is not JSON: ${message}.`;
  }
}

/** Bytes that are no text are kept beside it, as decoding replaces them. */
export function unreadableBytes(bytes: Uint8Array, message: string): Unreadable {
  const text = decodeText(bytes, 0, bytes.length);
  if (!text.includes("\ufffd")) return { text, message };
  return { text, message, bytes: toBase64(bytes) };
}
