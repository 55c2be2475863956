// Numbers the short ASCII texts that the scanner finds, so that src/decoding/dictionary.ts makes a string of each once.
import { Area, Found, Group, Result, TextCode } from "../src/decoding/layout";
import { isSame } from "./bytes";

/** An entry is its number, its length and its bytes, and starts at a multiple of 8. */
enum Entry {
  Number = 0,
  Length = 4,
  Text = 8,
}

/** A word of the index has some bits of the text's code, and below them an eighth of its entry's offset. */
const OFFSET_BITS = 22;
const OFFSET_MASK: u32 = (1 << OFFSET_BITS) - 1;
const INDEX_BYTES: u32 = Area.Texts - Area.TextIndex;
/** Half of the index stays empty. */
const MOST_TEXTS: u32 = INDEX_BYTES / 8;
const MOST_BYTES: u32 = Area.Scratch - Area.Texts - 2 * TextCode.Longest;
const sumOfReads = memory.data(4);
const likelyEntries = memory.data(Group.Records * 4);

let texts: u32 = 0;
/** No entry has the offset 0, which marks an empty word. */
let usedBytes: u32 = 8;

export function isFullOfTexts(): bool {
  return texts >= MOST_TEXTS || usedBytes >= MOST_BYTES;
}

export function forgetTexts(): void {
  memory.fill(Area.TextIndex, 0, INDEX_BYTES);
  texts = 0;
  usedBytes = 8;
}

/**
 * Goes through one field's results in a group of records. Each short ASCII text gets its code, and with `keeps` its
 * number. Gives how many numbers are in use. The passes are apart so that their waits for memory overlap.
 */
export function lookUpTexts(first: usize, stride: usize, count: usize, seed: u32, keeps: bool): u32 {
  const beyond = first + stride * count;
  let coded = 0;
  for (let result = first; result < beyond; result += stride) {
    if (load<i32>(result, Result.Found) !== Found.PlainText) continue;
    const start = load<usize>(result, Result.Start) + 1;
    const code = inline.always(codeOf(start, load<usize>(result, Result.End) - 1 - start, seed));
    if (code === 0) continue;
    store<i32>(result, Found.CodedText, Result.Found);
    store<u32>(result, code, Result.Code);
    coded++;
  }
  if (!keeps || coded === 0) return texts;

  let sum: u32 = 0;
  for (let result = first; result < beyond; result += stride) {
    sum += load<u32>(homeOf(load<u32>(result, Result.Code)), Area.TextIndex);
  }
  for (let index: usize = 0; index < count; index++) {
    const code = load<u32>(first + index * stride, Result.Code);
    const slot = inline.always(nextAlike(homeOf(code), code));
    store<usize>(likelyEntries + index * 4, entryOf(load<u32>(slot, Area.TextIndex)));
  }
  for (let likely = likelyEntries; likely < likelyEntries + count * 4; likely += 4) {
    sum += load<u32>(load<usize>(likely)) + load<u32>(load<usize>(likely), 40);
  }
  store<u32>(sumOfReads, sum);

  for (let result = first; result < beyond; result += stride) {
    if (load<i32>(result, Result.Found) !== Found.CodedText) continue;
    const start = load<usize>(result, Result.Start) + 1;
    const length = load<usize>(result, Result.End) - 1 - start;
    const number = inline.always(numberOf(load<u32>(result, Result.Code), start, length));
    if (number >= 0) store<i32>(result, Found.NumberedText + number, Result.Found);
  }
  return texts;
}

/** As `codeOfText` in src/decoding/text-codes.ts, but 0 for a text that has none. */
function codeOf(start: usize, length: usize, seed: u32): u32 {
  if (length > usize(TextCode.Longest)) return 0;
  let hash = seed + u32(length);
  let allBits: u32 = 0;
  let at = start;
  for (; at + 4 <= start + length; at += 4) {
    allBits |= load<u32>(at);
    hash = mix(hash ^ load<u32>(at));
  }
  const rest = load<u32>(at) & ((1 << ((u32(length) & 3) * 8)) - 1);
  return ((allBits | rest) & 0x80808080) === 0 ? (mix(hash ^ rest) >>> 2) | TextCode.Lowest : 0;
}

function mix(hash: u32): u32 {
  const product = hash * u32(TextCode.Multiplier);
  return product ^ (product >>> 15);
}

function homeOf(code: u32): usize {
  return (code * 4) & (INDEX_BYTES - 1);
}

function entryOf(word: u32): usize {
  return Area.Texts + (word & OFFSET_MASK) * 8;
}

function tagOf(code: u32): u32 {
  return (code << 2) & ~OFFSET_MASK;
}

/** The first slot from this one on that is empty, or has the code's tag. */
function nextAlike(from: usize, code: u32): usize {
  let slot = from & (INDEX_BYTES - 1);
  for (let word = load<u32>(slot, Area.TextIndex); word !== 0; word = load<u32>(slot, Area.TextIndex)) {
    if ((word & ~OFFSET_MASK) === tagOf(code)) break;
    slot = (slot + 4) & (INDEX_BYTES - 1);
  }
  return slot;
}

/** -1 for a new text that there is no room for. */
function numberOf(code: u32, start: usize, length: usize): i32 {
  let slot = inline.always(nextAlike(homeOf(code), code));
  for (; load<u32>(slot, Area.TextIndex) !== 0; slot = nextAlike(slot + 4, code)) {
    const entry = entryOf(load<u32>(slot, Area.TextIndex));
    if (
      load<usize>(entry, Entry.Length) === length &&
      inline.always(isSame(entry + Entry.Text, start, length))
    )
      return load<i32>(entry, Entry.Number);
  }
  if (isFullOfTexts()) return -1;
  const entry = Area.Texts + usedBytes;
  store<u32>(slot, tagOf(code) | (usedBytes / 8), Area.TextIndex);
  store<u32>(entry, texts, Entry.Number);
  store<usize>(entry, length, Entry.Length);
  memory.copy(entry + Entry.Text, start, length);
  usedBytes += Entry.Text + ((u32(length) + 7) & ~7);
  return texts++;
}
