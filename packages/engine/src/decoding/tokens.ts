// Steps over JSON without building it. Each function takes the position of a token's first byte and gives the
// position after its last, or INVALID. None knows where the record ends: the caller checks that once.

export const INVALID = -1;

/** Deeper values would overflow the stack of whatever writes or compares them. */
export const MAX_DEPTH = 1000;

export const QUOTE = 0x22;
export const BACKSLASH = 0x5c;
export const COMMA = 0x2c;
const COLON = 0x3a;
export const MINUS = 0x2d;
export const DOT = 0x2e;
export const ZERO = 0x30;
export const OPEN_BRACE = 0x7b;
export const CLOSE_BRACE = 0x7d;
const OPEN_BRACKET = 0x5b;
const CLOSE_BRACKET = 0x5d;
const PLUS = 0x2b;
const LOWER_CASE = 0x20;
const LETTER_E = 0x65;
const LETTER_U = 0x75;

const simpleEscapes = new Set(Array.from('"\\/bfnrt', (letter) => letter.charCodeAt(0)));
const hexDigits = new Set(Array.from("0123456789abcdefABCDEF", (letter) => letter.charCodeAt(0)));

/** Past the end it gives 0, which no token may hold, so every loop stops there. */
export function byteAt(bytes: Uint8Array, at: number): number {
  return at < bytes.length ? (bytes[at] as number) : 0;
}

export function isDigit(byte: number): boolean {
  return (byte - ZERO) >>> 0 <= 9;
}

export function isSpace(byte: number): boolean {
  return byte <= 0x20 && (byte === 0x20 || byte === 0x0a || byte === 0x0d || byte === 0x09);
}

export function skipSpace(bytes: Uint8Array, from: number): number {
  let at = from;
  while (isSpace(byteAt(bytes, at))) at++;
  return at;
}

/**
 * Sets the top bit of each byte that is a quote, a backslash or a control character. A borrow can also
 * mark bytes above a true one, so only the lowest mark can be relied on.
 */
function markSpecialBytes(word: number): number {
  const quotes = ((word ^ 0x22222222) - 0x01010101) | 0;
  const backslashes = ((word ^ 0x5c5c5c5c) - 0x01010101) | 0;
  const controls = (word - 0x20202020) | 0;
  return (quotes | backslashes | controls) & ~word & 0x80808080;
}

export function skipString(bytes: Uint8Array, view: DataView, from: number): number {
  const lastWord = bytes.length - 4;
  let at = from + 1;
  for (;;) {
    while (at <= lastWord) {
      const marks = markSpecialBytes(view.getInt32(at, true));
      if (marks !== 0) {
        at += (31 - Math.clz32(marks & -marks)) >> 3;
        break;
      }
      at += 4;
    }
    const byte = byteAt(bytes, at);
    if (byte === QUOTE) return at + 1;
    if (byte < 0x20) return INVALID;
    at = byte === BACKSLASH ? skipEscape(bytes, at) : at + 1;
    if (at === INVALID) return INVALID;
  }
}

function skipEscape(bytes: Uint8Array, at: number): number {
  const letter = byteAt(bytes, at + 1);
  if (letter !== LETTER_U) return simpleEscapes.has(letter) ? at + 2 : INVALID;
  for (let digit = at + 2; digit < at + 6; digit++) {
    if (!hexDigits.has(byteAt(bytes, digit))) return INVALID;
  }
  return at + 6;
}

function skipDigits(bytes: Uint8Array, from: number): number {
  let at = from;
  while (isDigit(byteAt(bytes, at))) at++;
  return at === from ? INVALID : at;
}

function isExponent(byte: number): boolean {
  return (byte | LOWER_CASE) === LETTER_E;
}

function skipNumber(bytes: Uint8Array, from: number): number {
  let at = byteAt(bytes, from) === MINUS ? from + 1 : from;
  at = byteAt(bytes, at) === ZERO ? at + 1 : skipDigits(bytes, at);
  if (at !== INVALID && byteAt(bytes, at) === DOT) at = skipDigits(bytes, at + 1);
  if (at === INVALID || !isExponent(byteAt(bytes, at))) return at;
  const sign = byteAt(bytes, at + 1);
  return skipDigits(bytes, sign === PLUS || sign === MINUS ? at + 2 : at + 1);
}

function skipWord(bytes: Uint8Array, at: number, word: string): number {
  for (let index = 1; index < word.length; index++) {
    if (byteAt(bytes, at + index) !== word.charCodeAt(index)) return INVALID;
  }
  return at + word.length;
}

/** Steps over a field's name and its colon. */
export function skipName(bytes: Uint8Array, view: DataView, from: number): number {
  const nameEnd = byteAt(bytes, from) === QUOTE ? skipString(bytes, view, from) : INVALID;
  if (nameEnd === INVALID) return INVALID;
  const colon = skipSpace(bytes, nameEnd);
  return byteAt(bytes, colon) === COLON ? colon + 1 : INVALID;
}

function skipContainer(bytes: Uint8Array, view: DataView, from: number, depth: number): number {
  if (depth >= MAX_DEPTH) return INVALID;
  const close = byteAt(bytes, from) === OPEN_BRACE ? CLOSE_BRACE : CLOSE_BRACKET;
  let at = skipSpace(bytes, from + 1);
  if (byteAt(bytes, at) === close) return at + 1;
  for (;;) {
    if (close === CLOSE_BRACE) at = skipName(bytes, view, at);
    if (at !== INVALID) at = skipValue(bytes, view, skipSpace(bytes, at), depth + 1);
    if (at === INVALID) return INVALID;
    at = skipSpace(bytes, at);
    if (byteAt(bytes, at) !== COMMA) return byteAt(bytes, at) === close ? at + 1 : INVALID;
    at = skipSpace(bytes, at + 1);
  }
}

export function skipValue(bytes: Uint8Array, view: DataView, at: number, depth: number): number {
  const first = byteAt(bytes, at);
  if (first === QUOTE) return skipString(bytes, view, at);
  if (first < OPEN_BRACKET) return skipNumber(bytes, at);
  if (first === OPEN_BRACE || first === OPEN_BRACKET) return skipContainer(bytes, view, at, depth);
  const word = literalStartingWith(first);
  return word === undefined ? INVALID : skipWord(bytes, at, String(word));
}

export function literalStartingWith(byte: number): boolean | null | undefined {
  if (byte === 0x74) return true;
  if (byte === 0x66) return false;
  return byte === 0x6e ? null : undefined;
}
