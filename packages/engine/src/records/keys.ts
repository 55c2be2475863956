import { type Json, toKey } from "@casement/topology";
import { isDigit, ZERO } from "../decoding/ascii.ts";
import { shortText } from "../decoding/text.ts";
import { codeOfText } from "../decoding/text-codes.ts";

/**
 * A key's text, or a small whole number that stands for its digits: 42 and "42" are one key. Ids are the
 * commonest keys, and as numbers they need no string to be built, hashed or compared for each record.
 */
export type CompactKey = string | number;

const MOST_DIGITS = 9;
const LIMIT = 10 ** MOST_DIGITS;

export function keyText(key: CompactKey | null): string | null {
  return typeof key === "number" ? String(key) : key;
}

export function keyFromValue(value: Json): CompactKey | null {
  if (typeof value === "string") return value;
  return typeof value === "number" && value >= 0 && value < LIMIT && (value | 0) === value
    ? value | 0
    : toKey(value);
}

export function keyFromBytes(bytes: Uint8Array, start: number, end: number): CompactKey {
  const number = keyNumberOfBytes(bytes, start, end);
  return number < 0 ? shortText(bytes, start, end) : number;
}

/** As `keyNumber`. */
export function keyNumberOfBytes(bytes: Uint8Array, start: number, end: number): number {
  if (!mayBeNumber(end - start, bytes[start] as number)) return -1;
  let number = 0;
  for (let at = start; at < end; at++) {
    const byte = bytes[at] as number;
    if (!isDigit(byte)) return -1;
    number = (number * 10 + byte - ZERO) | 0;
  }
  return number;
}

/** The number that can stand for a key, or -1. */
export function keyNumber(key: CompactKey): number {
  if (typeof key === "number") return key;
  if (!mayBeNumber(key.length, key.charCodeAt(0))) return -1;
  let number = 0;
  for (let at = 0; at < key.length; at++) {
    const code = key.charCodeAt(at);
    if (!isDigit(code)) return -1;
    number = (number * 10 + code - ZERO) | 0;
  }
  return number;
}

/** The number that stands for a key, or else the code of its text, or NO_CODE. */
export function keyCode(key: CompactKey): number {
  const number = keyNumber(key);
  return number < 0 ? codeOfText(key as string) : number;
}

/** One form for each key: the number, if one can stand for it. */
export function smallestKey(key: CompactKey): CompactKey {
  const number = keyNumber(key);
  return number < 0 ? key : number;
}

/** "007" is not the key 7. */
function mayBeNumber(length: number, first: number): boolean {
  return length > 0 && length <= MOST_DIGITS && (first !== ZERO || length === 1);
}
