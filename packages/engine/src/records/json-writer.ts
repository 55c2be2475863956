import { JsonBytes } from "./json-bytes.ts";
import type { CompactKey } from "./keys.ts";
import { StreamRecord } from "./record.ts";

export { type Literal, literal } from "./json-bytes.ts";

/** Writes records' values, into chunks that many records share. */
export class JsonWriter extends JsonBytes {
  /** Ends the value. */
  toRecord(key: CompactKey | null, timestamp: number): StreamRecord {
    const record = new StreamRecord(key, timestamp, undefined, this.chunk, this.start, this.end);
    this.start = this.end;
    return record;
  }
}
