import type { KeyRanges } from "../api/input.ts";
import { makeRoomForTexts, TextColumn, textOf } from "../decoding/dictionary.ts";
import { BEYOND_RANGES, GROUP_RECORDS, loadGroup, RANGES } from "../decoding/group.ts";
import { Found, Result } from "../decoding/layout.ts";
import { decodeText } from "../decoding/text.ts";
import { NO_CODE } from "../decoding/text-codes.ts";
import { scannerModule } from "../decoding/wasm.ts";
import { type CompactKey, keyNumberOfBytes } from "./keys.ts";

const RESULTS = BEYOND_RANGES;
const KEYS = RESULTS + GROUP_RECORDS * Result.Bytes;
const texts = new TextColumn();

/** A batch's own keys, each with its code or NO_CODE. */
export interface BatchKeys {
  keys: (CompactKey | null)[];
  codes: Int32Array;
}

export function readKeys(ranges: KeyRanges, count: number): BatchKeys {
  const { bytes, starts, ends } = ranges;
  const keys = new Array<CompactKey | null>(count).fill(null);
  const codes = new Int32Array(count);
  const isText = (index: number) => codes[index] === NO_CODE && (starts[index] as number) >= 0;
  for (let index = 0; index < count; index++) {
    const start = starts[index] as number;
    const number = start < 0 ? NO_CODE : keyNumberOfBytes(bytes, start, ends[index] as number);
    codes[index] = number;
    if (number !== NO_CODE) keys[index] = number;
  }

  const module = scannerModule();
  for (let from = 0; from < count; ) {
    if (!isText(from)) {
      from++;
      continue;
    }
    const { count: size } = loadGroup(module, ranges, from, count, KEYS);
    const { words } = module;
    for (let at = 0; at < size; at++) {
      // The range of a text that the scanner finds takes in its quotes.
      const result = RESULTS + at * Result.Bytes;
      words[(result + Result.Found) >> 2] = isText(from + at) ? Found.PlainText : Found.Null;
      words[(result + Result.Start) >> 2] = (words[RANGES / 4 + at * 2] as number) - 1;
      words[(result + Result.End) >> 2] = (words[RANGES / 4 + at * 2 + 1] as number) + 1;
    }
    const dictionary = makeRoomForTexts(module);
    texts.lookUp(module, RESULTS, Result.Bytes, size);
    for (let result = RESULTS; result < RESULTS + size * Result.Bytes; result += Result.Bytes, from++) {
      const found = words[(result + Result.Found) >> 2] as number;
      if (found === Found.PlainText)
        keys[from] = decodeText(bytes, starts[from] as number, ends[from] as number);
      else if (found !== Found.Null) {
        keys[from] = textOf(dictionary, found, bytes, starts[from] as number, ends[from] as number);
        codes[from] = words[(result + Result.Code) >> 2] as number;
      }
    }
  }
  return { keys, codes };
}
