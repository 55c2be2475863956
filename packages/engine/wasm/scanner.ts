// The inner loop of the field scanner, in AssemblyScript. `npm run generate -w packages/engine` compiles it, and
// src/decoding/scanner.ts lays out its memory. It accepts exactly what JSON.parse does, up to a depth.
//
// Each reading function takes the address of a token's first byte, and gives the address after its last, or
// INVALID. None checks bounds: a zero, which no token may hold, stands after the record while it is read.
import { Found, Place, Result, Verdict } from "../src/decoding/layout";

const INVALID: usize = 0;

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const COMMA = 0x2c;
const COLON = 0x3a;
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;
const OPEN_BRACKET: u32 = 0x5b;
const CLOSE_BRACKET = 0x5d;
const MINUS = 0x2d;
const PLUS = 0x2b;
const DOT = 0x2e;
const ZERO = 0x30;
const LETTER_E = 0x65;
const LETTER_U = 0x75;
/** Four letters each, as one little-endian word. */
const NULL = 0x6c6c756e;
const TRUE = 0x65757274;
const FALS = 0x736c6166;

let maxDepth = 0;
/** The results of the record that is being read. */
let results: usize = 0;
/** A name on the way to a wanted field had an escape, and so could not be compared. */
let unsure = false;
/** The string that was read last had an escape. */
let escaped = false;

/**
 * Reads the records whose addresses stand in pairs at `ranges`, and replaces each start with a Verdict. Each
 * record has `resultBytes` of zeroed results, from `firstResult` on.
 */
export function scan(
  root: usize,
  ranges: usize,
  count: i32,
  firstResult: usize,
  resultBytes: usize,
  depth: i32,
): void {
  maxDepth = depth;
  results = firstResult;
  for (let range = ranges; range < ranges + count * 8; range += 8) {
    const end = load<usize>(range, 4);
    const following = load<u8>(end);
    store<u8>(end, 0);
    unsure = false;
    const after = readValue(skipSpace(load<usize>(range)), root, 0);
    const valid = after !== INVALID && skipSpace(after) === end;
    store<i32>(range, !valid ? Verdict.Invalid : unsure ? Verdict.Unsure : Verdict.Read);
    store<u8>(end, following);
    results += resultBytes;
  }
}

function isSpace(byte: u32): bool {
  return byte <= 0x20 && (byte === 0x20 || byte === 0x0a || byte === 0x0d || byte === 0x09);
}

function isDigit(byte: u32): bool {
  return byte - ZERO <= 9;
}

function skipSpace(from: usize): usize {
  let at = from;
  while (inline.always(isSpace(load<u8>(at)))) at++;
  return at;
}

/** `place` says what is wanted of the value, and is 0 if nothing is. */
function readValue(at: usize, place: usize, depth: i32): usize {
  const first: u32 = load<u8>(at);
  const result: usize =
    place === 0 || load<i32>(place, Place.Result) < 0 ? 0 : results + load<usize>(place, Place.Result);
  if (first === QUOTE) {
    const after = inline.always(skipString(at));
    return inline.always(note(result, escaped ? Found.Other : Found.PlainText, at, after));
  }
  if (first < OPEN_BRACKET) return inline.always(readNumber(at, result));
  if (first === OPEN_BRACE) return note(result, Found.Other, at, readObject(at, place, depth + 1));
  if (first === OPEN_BRACKET) return note(result, Found.Other, at, skipList(at, depth + 1));

  const word = load<u32>(at);
  if (word === NULL) return note(result, Found.Null, at, at + 4);
  if (word === TRUE) return note(result, Found.True, at, at + 4);
  return word === FALS && load<u8>(at, 4) === LETTER_E ? note(result, Found.False, at, at + 5) : INVALID;
}

function note(result: usize, found: i32, start: usize, end: usize): usize {
  if (result !== 0) {
    store<i32>(result, found, Result.Found);
    store<usize>(result, start, Result.Start);
    store<usize>(result, end, Result.End);
  }
  return end;
}

function readObject(start: usize, place: usize, depth: i32): usize {
  if (depth > maxDepth) return INVALID;
  const firstChild: usize = place === 0 ? 0 : load<usize>(place, Place.FirstChild);
  const beyondChildren: usize = place === 0 ? 0 : load<usize>(place, Place.BeyondChildren);
  let at = inline.always(skipSpace(start + 1));
  if (load<u8>(at) === CLOSE_BRACE) return at + 1;
  while (load<u8>(at) === QUOTE) {
    const nameEnd = inline.always(skipString(at));
    if (nameEnd === INVALID) return INVALID;
    if (escaped && firstChild < beyondChildren) unsure = true;
    const child = inline.always(findChild(firstChild, beyondChildren, at + 1, nameEnd - at - 2));

    at = inline.always(skipSpace(nameEnd));
    if (load<u8>(at) !== COLON) return INVALID;
    at = inline.always(readValue(inline.always(skipSpace(at + 1)), child, depth));
    if (at === INVALID) return INVALID;
    at = inline.always(skipSpace(at));
    if (load<u8>(at) !== COMMA) return load<u8>(at) === CLOSE_BRACE ? at + 1 : INVALID;
    at = inline.always(skipSpace(at + 1));
  }
  return INVALID;
}

function findChild(first: usize, beyond: usize, name: usize, length: usize): usize {
  for (let child = first; child < beyond; child += Place.Bytes) {
    if (load<usize>(child, Place.NameLength) !== length) continue;
    if (!inline.always(isSame(load<usize>(child, Place.Name), name, length))) continue;
    // Of two fields with one name the last counts, so what an earlier one gave below it is forgotten.
    const beyondBelow = load<usize>(child, Place.BeyondBelow);
    for (let below = load<usize>(child, Place.FirstBelow); below < beyondBelow; below += Result.Bytes) {
      store<i32>(results + below, Found.Null, Result.Found);
    }
    return child;
  }
  return 0;
}

function isSame(one: usize, other: usize, length: usize): bool {
  for (let at: usize = 0; at < length; at += 16) {
    const differing = i8x16.bitmask(i8x16.ne(v128.load(one + at), v128.load(other + at)));
    if (differing !== 0) return at + ctz(differing) >= length;
  }
  return true;
}

function skipList(start: usize, depth: i32): usize {
  if (depth > maxDepth) return INVALID;
  let at = skipSpace(start + 1);
  if (load<u8>(at) === CLOSE_BRACKET) return at + 1;
  for (at = readValue(at, 0, depth); at !== INVALID; at = readValue(skipSpace(at + 1), 0, depth)) {
    at = skipSpace(at);
    if (load<u8>(at) !== COMMA) return load<u8>(at) === CLOSE_BRACKET ? at + 1 : INVALID;
  }
  return INVALID;
}

/** Looks at 16 bytes at a time for a quote, a backslash or a control character. */
function skipString(start: usize): usize {
  escaped = false;
  let at = start + 1;
  while (at !== INVALID) {
    const bytes = v128.load(at);
    const special = v128.or(
      i8x16.eq(bytes, i8x16.splat(i8(QUOTE))),
      i8x16.eq(bytes, i8x16.splat(i8(BACKSLASH))),
    );
    const marks = i8x16.bitmask(v128.or(special, i8x16.le_u(bytes, i8x16.splat(0x1f))));
    if (marks === 0) {
      at += 16;
      continue;
    }
    at += ctz(marks);
    if (load<u8>(at) === QUOTE) return at + 1;
    escaped = true;
    at = load<u8>(at) === BACKSLASH ? skipEscape(at) : INVALID;
  }
  return INVALID;
}

function skipEscape(at: usize): usize {
  const letter: u32 = load<u8>(at, 1);
  if (letter !== LETTER_U) {
    // A quote, a backslash or a slash; or one of b, f, n, r and t.
    const isMark = letter === QUOTE || letter === BACKSLASH || letter === 0x2f;
    const isControl =
      letter === 0x62 || letter === 0x66 || letter === 0x6e || letter === 0x72 || letter === 0x74;
    return isMark || isControl ? at + 2 : INVALID;
  }
  for (let digit = at + 2; digit < at + 6; digit++) {
    const byte: u32 = load<u8>(digit);
    if (!isDigit(byte) && (byte | 0x20) - 0x61 > 5) return INVALID;
  }
  return at + 6;
}

/** Up to 15 digits and their power of ten are exact in a double, so one division rounds as the parser does. */
function readNumber(start: usize, result: usize): usize {
  const negative = load<u8>(start) === MINUS;
  const first = start + usize(negative);
  let at = first;
  let digits: u64 = 0;
  for (; inline.always(isDigit(load<u8>(at))); at++) digits = digits * 10 + (load<u8>(at) & 0xf);
  if (at === first || (load<u8>(first) === ZERO && at > first + 1)) return INVALID;

  let scale: f64 = 1;
  if (load<u8>(at) === DOT) {
    if (!isDigit(load<u8>(++at))) return INVALID;
    for (; isDigit(load<u8>(at)); at++, scale *= 10) digits = digits * 10 + (load<u8>(at) & 0xf);
  }
  if ((load<u8>(at) | 0x20) === LETTER_E) return note(result, Found.Other, start, skipExponent(at));
  if (result === 0) return at;
  if (at - first > 15) return note(result, Found.Other, start, at);

  if (scale === 1 && !negative && at - first <= 9) {
    store<i32>(result, Found.SmallInteger, Result.Found);
    store<i32>(result, i32(digits), Result.Start);
  } else {
    const magnitude = f64(i64(digits)) / scale;
    store<i32>(result, Found.Number, Result.Found);
    store<f64>(result, negative ? -magnitude : magnitude, Result.End);
  }
  return at;
}

function skipExponent(letter: usize): usize {
  const sign: u32 = load<u8>(letter, 1);
  let at = sign === PLUS || sign === MINUS ? letter + 2 : letter + 1;
  if (!isDigit(load<u8>(at))) return INVALID;
  while (isDigit(load<u8>(at))) at++;
  return at;
}
