// A short ASCII text has a code: a hash that lies above all whole numbers which stand for keys. The scanner works
// codes out from bytes, far quicker than it can be done from a string, and they are passed along with the text.
import { TextCode } from "./layout.ts";

export const NO_CODE = -1;

/** So that nobody can choose keys which crowd one part of a table. No result depends on it. */
export const codeSeed = (Math.random() * 2 ** 30) | 0;

/** The text whose code was last asked for or told. A record's key is mostly looked up several times in a row. */
const last = { text: "", code: workOutCode(""), isOwn: true };

/** Tells the code of a text that the scanner made, which is about to be looked up. */
export function noteCode(text: string, code: number): void {
  last.text = text;
  last.code = code;
  last.isOwn = true;
}

export function codeOfText(text: string): number {
  if (text.length > TextCode.Longest) return NO_CODE;
  if (text !== last.text) {
    last.text = text;
    last.code = workOutCode(text);
    last.isOwn = false;
  }
  return last.code;
}

/** The code of a text if `noteCode` has just told it, and otherwise NO_CODE. */
export function notedCode(text: string): number {
  return last.isOwn && text === last.text ? last.code : NO_CODE;
}

/** The scanner's own string for a text that it has just told of. That is no part of a longer one, and so can be kept. */
export function notedText(text: string): string | null {
  return last.isOwn && text === last.text ? last.text : null;
}

function workOutCode(text: string): number {
  const { length } = text;
  let hash = codeSeed + length;
  let allBits = 0;
  let word = 0;
  for (let at = 0; at < length; at++) {
    const unit = text.charCodeAt(at);
    allBits |= unit;
    word |= unit << (at << 3);
    if ((at & 3) < 3) continue;
    hash = mix(hash ^ word);
    word = 0;
  }
  return allBits < 0x80 ? (mix(hash ^ word) >>> 2) | TextCode.Lowest : NO_CODE;
}

function mix(hash: number): number {
  const product = Math.imul(hash, TextCode.Multiplier);
  return product ^ (product >>> 15);
}
