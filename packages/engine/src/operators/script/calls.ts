// How a record goes into the sandbox, and how forwards come out. The prelude has the other half.

import { defaultOutput, type TimedFunction } from "@casement/topology";
import type { StreamRecord } from "../../records/record.ts";
import type { Call } from "./sandbox.ts";
import { bigMark, fromWire, isPlainJson, toWire } from "./wire.ts";

export type Forward = { port: string; record: StreamRecord };

/** C's text ends at a zero, and UTF-8 has no half of a surrogate pair. */
const needsEscapes = /[\0\ud800-\udfff]/;

export function plainCall(name: "process" | TimedFunction, record: StreamRecord, atEnd: boolean): Call {
  const { key, timestamp } = record;
  return { head: JSON.stringify([name, key, timestamp, atEnd]), value: toWire(record.value), key, timestamp };
}

/** A call of `process` that takes the prelude's short cuts, or null if this record can't. */
export function quickCall(record: StreamRecord): Call | null {
  const { key, timestamp, bytes, start, end } = record;
  if (key !== null && (key === "" || needsEscapes.test(key))) return null;
  if (bytes !== null && isPlainJson(bytes, start, end))
    return { head: "", value: bytes.subarray(start, end), key, timestamp };
  const value = toWire(record.value);
  return value.includes(bigMark) ? null : { head: "", value, key, timestamp };
}

export function readForwards(text: string, incoming: StreamRecord, call: Call): Forward[] {
  const forwards: Forward[] = [];
  if (text === "") return forwards;
  const lines = text.split("\n");
  let written: string | undefined;
  for (let at = 0; at + 1 < lines.length; at += 2) {
    const head = lines[at];
    const [port, key, timestamp]: [string, string | null, number] = head
      ? JSON.parse(head)
      : [defaultOutput, call.key, call.timestamp];
    let changed = lines[at + 1];
    // The prelude has compared it with the record's own bytes, which may have spaces, or 1.50 for 1.5.
    if (changed && typeof call.value !== "string" && mayEqual(changed, call.value)) {
      written ??= toWire(incoming.value);
      if (changed === written) changed = "";
    }
    if (changed) {
      forwards.push({ port, record: incoming.withValue(fromWire(changed), key, timestamp) });
    } else {
      // The value goes on as it came in, with its bytes.
      const record = incoming.withKey(key);
      record.timestamp = timestamp;
      forwards.push({ port, record });
    }
  }
  return forwards;
}

/** False if they are objects that begin with different names. Only a name that is a number moves to the front. */
function mayEqual(text: string, plainJson: Uint8Array): boolean {
  if (!/^\{"\D/.test(text) || plainJson[0] !== 0x7b || plainJson[1] !== 0x22) return true;
  for (let at = 2; text.charCodeAt(at) === plainJson[at]; at++) if (plainJson[at] === 0x22) return true;
  return false;
}
