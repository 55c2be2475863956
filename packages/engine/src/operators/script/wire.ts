import { isDecimal, type Json, limits, nestingOf, parseJson } from "@casement/topology";

// Only text crosses into the sandbox and out. JSON has no way to write a BigInt or a Decimal, so one travels as a
// string that starts with a mark, which is random so that no record's own text can be taken for it. A BigInt's digits
// end in "n".

export const bigMark = `big${Math.random().toString(36).slice(2)}${Math.random().toString(36).slice(2)}:`;
const marked = new RegExp(`"${bigMark}([-+.e\\d]+)n?"`, "g");

export function toWire(value: Json): string {
  try {
    return JSON.stringify(value);
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    return JSON.stringify(value, (_, part) => {
      if (typeof part === "bigint") return `${bigMark}${part}n`;
      return isDecimal(part) ? bigMark + part.digits : part;
    });
  }
}

export function fromWire(text: string): Json {
  if (text.length > 2 * limits.expressionDepth && nestingOf(text) > limits.expressionDepth) {
    throw new RangeError(`A value is nested more than ${limits.expressionDepth} deep.`);
  }
  try {
    return parseJson(text.includes(bigMark) ? text.replace(marked, "$1") : text);
  } catch (error) {
    // The sandbox writes JSON, so this is a BigInt past the limits.
    throw error instanceof SyntaxError ? new RangeError(error.message) : error;
  }
}

const [quote, backslash, minus, dot, zero, nine] = [0x22, 0x5c, 0x2d, 0x2e, 0x30, 0x39];
/** A double holds this many digits of any number. */
const exactDigits = 15;
const mostContainers = 100;

/**
 * Whether the sandbox reads this valid JSON as it would read `toWire` of its value. It says no to whatever would need a
 * closer look: escapes, other letters than ASCII, exponents, long numbers, -0, and what might be nested deep.
 */
export function isPlainJson(bytes: Uint8Array, start: number, end: number): boolean {
  let containers = 0;
  for (let at = start; at < end; ) {
    const first = bytes[at++] as number;
    if (first === quote) {
      for (let byte = bytes[at++] as number; byte !== quote; byte = bytes[at++] as number)
        if (byte === backslash || byte >= 0x7f || at >= end) return false;
    } else if (first === minus || (first >= zero && first <= nine)) {
      let digits = first === minus ? 0 : 1;
      let isMinusZero = first === minus;
      for (; at < end; at++) {
        const byte = bytes[at] as number;
        if (byte === dot) continue;
        if ((byte | 0x20) === 0x65) return false;
        if (byte < zero || byte > nine) break;
        digits++;
        isMinusZero &&= byte === zero;
      }
      if (digits > exactDigits || isMinusZero) return false;
    } else if ((first | 0x20) === 0x7b && ++containers > mostContainers) return false;
  }
  return true;
}
