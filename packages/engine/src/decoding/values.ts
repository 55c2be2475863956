import { type Json, parseJson } from "@casement/topology";
import { decodeText, internText } from "./text.ts";
import {
  BACKSLASH,
  CLOSE_BRACE,
  COMMA,
  DOT,
  INVALID,
  isDigit,
  literalStartingWith,
  MINUS,
  QUOTE,
  skipString,
  ZERO,
} from "./tokens.ts";

/** Up to here, digits and powers of ten are exact in a double, so one division rounds as the parser does. */
const EXACT_DIGITS = 15;
const powersOfTen = Array.from({ length: EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`));

/** Values by slot: null where the record lacks the field, and undefined where it wasn't looked for. */
export type Fields = (Json | undefined)[];

export function parseBytes(bytes: Uint8Array, start: number, end: number): Json {
  return parseJson(decodeText(bytes, start, end));
}

/** The value of a range that is known to be valid JSON. Plain scalars skip the parser. */
export function decodeValue(bytes: Uint8Array, start: number, end: number): Json {
  const first = bytes[start] as number;
  if (first === QUOTE) return decodeString(bytes, start, end);
  if (first === MINUS || isDigit(first)) return decodeNumber(bytes, start, end);
  const literal = literalStartingWith(first);
  return literal === undefined ? parseBytes(bytes, start, end) : literal;
}

/**
 * Checks and decodes, in one pass, a number from 1 up that a comma or a closing brace follows. Gives the position
 * after it, or INVALID for anything else, valid or not. A slot of -1 only steps over it.
 */
export function readWholeNumber(bytes: Uint8Array, start: number, fields: Fields, slot: number): number {
  const limit = Math.min(bytes.length, start + EXACT_DIGITS + 1);
  let value = 0;
  for (let at = start; at < limit; at++) {
    const byte = bytes[at] as number;
    if (!isDigit(byte)) {
      if (at === start || bytes[start] === ZERO || (byte !== COMMA && byte !== CLOSE_BRACE)) return INVALID;
      // V8 keeps a small integer in place, but boxes a double.
      if (slot >= 0) fields[slot] = at - start <= 9 ? value | 0 : value;
      return at;
    }
    value = value * 10 + (byte - ZERO);
  }
  return INVALID;
}

export function readString(
  bytes: Uint8Array,
  view: DataView,
  start: number,
  fields: Fields,
  slot: number,
): number {
  const after = skipString(bytes, view, start);
  if (after !== INVALID) fields[slot] = decodeString(bytes, start, after);
  return after;
}

function decodeString(bytes: Uint8Array, start: number, end: number): Json {
  for (let at = start + 1; at < end; at++) {
    if (bytes[at] === BACKSLASH) return JSON.parse(decodeText(bytes, start, end));
  }
  return internText(bytes, start + 1, end - 1);
}

function decodeNumber(bytes: Uint8Array, start: number, end: number): Json {
  const negative = bytes[start] === MINUS;
  const firstDigit = negative ? start + 1 : start;
  if (end - firstDigit > EXACT_DIGITS) return parseBytes(bytes, start, end);
  let digits = 0;
  let decimals = 0;
  for (let at = firstDigit; at < end; at++) {
    const byte = bytes[at] as number;
    if (isDigit(byte)) digits = digits * 10 + (byte - ZERO);
    else if (byte === DOT) decimals = end - at - 1;
    else return parseBytes(bytes, start, end);
  }
  const magnitude = decimals === 0 ? digits : digits / (powersOfTen[decimals] as number);
  return negative ? -magnitude : magnitude;
}
