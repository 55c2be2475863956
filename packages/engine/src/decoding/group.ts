import type { KeyRanges } from "../api/input.ts";
import { Area, Group } from "./layout.ts";
import type { ScannerModule } from "./wasm.ts";

export const GROUP_RECORDS: number = Group.Records;
/** The module reads up to 16 bytes past what it looks at. */
const PADDING = 32;

/** Where the addresses of a group's ranges stand, in pairs. */
export const RANGES = Area.Scratch;
export const BEYOND_RANGES = RANGES + GROUP_RECORDS * 8;

/**
 * Copies some of the ranges between `from` and `beyond` to the address `to`, and gives how many. One that starts at
 * -1 becomes empty. Adding `shift` to an address gives its index in the bytes.
 */
export function loadGroup(
  module: ScannerModule,
  { bytes, starts, ends }: KeyRanges,
  from: number,
  beyond: number,
  to: number,
): { count: number; shift: number } {
  const most = Math.min(GROUP_RECORDS, beyond - from);
  let low = bytes.length;
  let high = 0;
  let count = 0;
  for (; count < most && high - low < Group.Bytes; count++) {
    const start = starts[from + count] as number;
    if (start < 0) continue;
    low = Math.min(low, start);
    high = Math.max(high, ends[from + count] as number);
  }

  module.reserve(to + Math.max(0, high - low) + PADDING);
  module.bytes.set(bytes.subarray(low, high), to);
  const { words } = module;
  for (let index = 0; index < count; index++) {
    const start = starts[from + index] as number;
    words[RANGES / 4 + index * 2] = start < 0 ? to : start + to - low;
    words[RANGES / 4 + index * 2 + 1] = start < 0 ? to : (ends[from + index] as number) + to - low;
  }
  return { count, shift: low - to };
}
