import { isDigit, ZERO } from "../decoding/ascii.ts";

const [QUOTE, COMMA, MINUS, DOT, COLON] = [0x22, 0x2c, 0x2d, 0x2e, 0x3a];
const [OPEN_BRACKET, BACKSLASH, CLOSE_BRACKET, OPEN_BRACE, CLOSE_BRACE] = [0x5b, 0x5c, 0x5d, 0x7b, 0x7d];
const [SPACE, LAST_ASCII] = [0x20, 0x7f];
const DEEPEST = 16;
/** Two numbers of up to so many characters are never rounded to one. */
const LONGEST_NUMBER = 15;
const NO_NAME = -1;

/** By depth: where the name of the present member starts, at its quote. */
const names = new Int32Array(DEEPEST);

export interface JsonRange {
  bytes: Uint8Array;
  start: number;
  end: number;
}

/**
 * Tells most unequal values of valid JSON apart without parsing them. False says nothing, as equal values may be spelt
 * in many ways. It is true only where the two are the same up to a plain text or number that differs, and no later member
 * of the same name can replace it.
 */
export function surelyDiffer(a: JsonRange, b: JsonRange): boolean {
  const [first, second, shift] = [a.bytes, b.bytes, b.start - a.start];
  const end = Math.min(a.end, b.end - shift);
  let depth = 0;
  let inText = false;
  let isMember = false;
  /** Where the last text began, and the last of anything that may be a number. */
  let text = 0;
  let token = a.start;
  let at = a.start;
  names[0] = NO_NAME;
  for (; at < end; at++) {
    const byte = first[at] as number;
    if (byte !== second[at + shift]) break;
    if (byte === QUOTE) {
      inText = !inText;
      if (inText) text = at;
    } else if (inText) {
      if (byte === BACKSLASH) return false;
    } else if (!isInNumber(byte)) {
      token = at + 1;
      isMember = byte === COLON || (isMember && byte === SPACE);
      if (byte === COLON) names[depth] = text;
      else if (byte === CLOSE_BRACE || byte === CLOSE_BRACKET) depth--;
      else if (byte === OPEN_BRACE || byte === OPEN_BRACKET) {
        if (++depth === DEEPEST) return false;
        names[depth] = NO_NAME;
      }
    }
  }
  if (at === end || !isMember) return false;
  // Bytes that aren't UTF-8 all become one character, so only ASCII tells texts apart.
  const differs = inText
    ? ((first[at] as number) | (second[at + shift] as number)) <= LAST_ASCII
    : numbersDiffer(a, b, token, shift);
  return differs && isLastOfItsName(a, at, first, depth) && isLastOfItsName(b, at + shift, first, depth);
}

function isInNumber(byte: number): boolean {
  return isDigit(byte) || byte === DOT || byte === MINUS;
}

function numbersDiffer(a: JsonRange, b: JsonRange, start: number, shift: number): boolean {
  const [aEnd, bEnd] = [endOfShortestNumber(a, start), endOfShortestNumber(b, start + shift)];
  return aEnd >= 0 && bEnd >= 0 && (aEnd + shift !== bEnd || !areSame(a.bytes, start, aEnd, b.bytes, shift));
}

/** -1 unless a short number starts here, in the one spelling with no exponent, no zero at its end, and not as -0. */
function endOfShortestNumber({ bytes, end }: JsonRange, start: number): number {
  let at = start;
  let hasDot = false;
  for (; at < end && isInNumber(bytes[at] as number); at++) hasDot ||= bytes[at] === DOT;
  const isWhole = at > start && at < end && (bytes[at] === COMMA || bytes[at] === CLOSE_BRACE);
  const isPadded = bytes[at - 1] === ZERO && (hasDot || bytes[at - 2] === MINUS);
  return isWhole && !isPadded && at - start <= LONGEST_NUMBER ? at : -1;
}

function areSame(a: Uint8Array, start: number, end: number, b: Uint8Array, shift: number): boolean {
  for (let at = start; at < end; at++) if (a[at] !== b[at + shift]) return false;
  return true;
}

/** Whether the rest has no escape, and none of the names on the way here, which stand in `named`. */
function isLastOfItsName({ bytes, end }: JsonRange, from: number, named: Uint8Array, depth: number): boolean {
  for (let at = from; at < end; at++) {
    const byte = bytes[at];
    if (byte === BACKSLASH) return false;
    if (byte !== QUOTE) continue;
    for (let level = 1; level <= depth; level++) {
      const name = names[level] as number;
      if (name === NO_NAME) continue;
      let offset = 1;
      for (; bytes[at + offset] === named[name + offset]; offset++)
        if (named[name + offset] === QUOTE || (named[name + offset] as number) > LAST_ASCII) return false;
      if ((named[name + offset] as number) > LAST_ASCII) return false;
    }
  }
  return true;
}
