import { JsonBytes, type Literal, literal, type OutputRecord } from "@casement/engine";

export type Row = Pick<OutputRecord, "key" | "timestamp" | "value"> &
  Partial<Pick<OutputRecord, "bytes" | "start" | "end">>;

/** Several times what is printed at once, so that little is copied from one chunk to the next. */
const CHUNK_BYTES = 256 * 1024;
const [TIMESTAMP, VALUE, LINE_END] = [literal(',"timestamp":'), literal(',"value":'), literal("}\n")];

/** What stands before the key in each of a sink's lines. */
export function lineStartOf(sink: string): Literal {
  return literal(`{"sink":${JSON.stringify(sink)},"key":`);
}

/** Lines of output as bytes. A value that is at hand as JSON is copied, and never becomes a string. */
export class RowBuffer {
  readonly #json = new JsonBytes(CHUNK_BYTES);

  get length(): number {
    return this.#json.length;
  }

  add(lineStart: Literal, row: Row): void {
    const json = this.#json;
    json.literal(lineStart);
    json.value(row.key);
    json.literal(TIMESTAMP);
    json.number(row.timestamp);
    json.literal(VALUE);
    if (row.bytes) json.copyOnOneLine(row.bytes, row.start ?? 0, row.end ?? row.bytes.length);
    else json.value(row.value);
    json.literal(LINE_END);
  }

  /** The lines since the last call. Their bytes are never written to again. */
  take(): Buffer {
    const { buffer, byteOffset, length } = this.#json.take();
    return Buffer.from(buffer, byteOffset, length);
  }
}
