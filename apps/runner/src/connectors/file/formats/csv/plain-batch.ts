import { type Batch, PlainRows, type PlainTable, type Unreadable } from "@casement/engine";
import { type Spelling, stringifyJson } from "@casement/topology";
import type { RowDecoder } from "../cell-columns.ts";
import type { RecordDecoder } from "../decode-records.ts";
import type { Frames } from "../framing.ts";

/** Fewer are not worth setting the work up. */
const FEWEST_ROWS = 16;
/** A row that is left out is decoded and then written as JSON, so with more of them the detour would cost time. */
const MOST_LEFT_OUT = 0.5;

export interface PlainBatchSetting {
  table: PlainTable;
  decoder: RecordDecoder;
  decodeRow: RowDecoder;
  /** False once a header has put the columns in another order. */
  isInOrder(): boolean;
}

/**
 * Gives rows as JSON, of which the engine decodes only the fields that it needs. Rows that aren't plain get their
 * values as ever. Null, with nothing done, for a batch that is better decoded whole.
 */
export function plainBatcher(setting: PlainBatchSetting): (bytes: Buffer, frames: Frames) => Batch | null {
  const { decoder, decodeRow, isInOrder } = setting;
  const plainRows = new PlainRows(setting.table);
  return (bytes, frames) => {
    if (frames.count < FEWEST_ROWS || !isInOrder() || !decoder.isUntouched(bytes.subarray(0, frames.used)))
      return null;
    const json = plainRows.write({ bytes, starts: frames.starts, ends: frames.ends }, frames.count);
    if (json === null) return null;
    const { starts, ends } = json;
    const { positions } = frames;
    if (!starts.includes(-1)) return { ...json, count: frames.count, positions };
    if (starts.filter((start) => start < 0).length > frames.count * MOST_LEFT_OUT) return null;

    const [unreadable, spellings] = [new Map<number, Unreadable>(), new Map<number, Spelling[]>()];
    // The rows stay in order, as the engine copies all that lies between those of a group.
    const parts: Uint8Array[] = [];
    const lines = new Float64Array(frames.count);
    let [count, passed, added, isReordered] = [0, 0, 0, false];
    for (let row = 0; row < frames.count; row++) {
      const [start, end] = [starts[row] as number, ends[row] as number];
      lines[count] = positions[row] as number;
      starts[count] = start + added;
      if (start < 0 || isReordered) {
        const written = bytes.subarray(frames.starts[row], frames.ends[row]);
        try {
          const value = decodeRow(written.toString(), lines[count] as number, count, spellings);
          isReordered = !isInOrder();
          if (value === undefined) continue;
          const text = Buffer.from(stringifyJson(value));
          parts.push(json.bytes.subarray(passed, end), text);
          passed = end;
          starts[count] = end + added;
          added += text.length;
        } catch (error) {
          if (!(error instanceof SyntaxError)) throw error;
          unreadable.set(count, decoder.unreadable(written, error.message));
          starts[count] = -1;
        }
      }
      ends[count++] = end + added;
    }
    const all = Buffer.concat([...parts, json.bytes.subarray(passed)]);
    return { count, positions: lines, bytes: all, starts, ends, unreadable, spellings };
  };
}
