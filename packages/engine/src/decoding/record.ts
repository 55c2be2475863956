import type { Unreadable } from "../api/input.ts";
import type { Origin } from "../records/origin.ts";
import { StreamRecord } from "../records/record.ts";
import { type FieldScanner, MAX_DEPTH } from "./scanner.ts";
import { decodeText } from "./text.ts";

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
  return record;
}

export function whyUnreadable(origin: Origin, index: number): Unreadable {
  const known = origin.unreadable?.get(index);
  if (known) return known;
  const text = decodeText(origin.bytes, origin.starts[index] as number, origin.ends[index] as number);
  try {
    JSON.parse(text);
    return { text, message: `The JSON is nested more than ${MAX_DEPTH} deep.` };
  } catch (error) {
    return { text, message: `This is not JSON: ${(error as Error).message}.` };
  }
}
