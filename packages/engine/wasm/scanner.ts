// The inner loop of the field scanner, whose memory src/decoding/scanner.ts lays out. It accepts
// exactly what JSON.parse does, up to a depth.
//
// Each reading function takes the address of a token's first byte, and gives the address after its last, or
// INVALID. None checks bounds: a zero, which no token may hold, stands after the record while it is read.
// biome-ignore-all lint/correctness/noPrecisionLoss: AssemblyScript keeps all 64 bits of an integer.
import { Found, Place, Result, Verdict } from "../src/decoding/layout";
import { isSame } from "./bytes";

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
/** A number with no more of them is well within the limits. */
const SAFE_DIGITS: usize = 255;
const SAFE_EXPONENT_DIGITS: usize = 3;
const powersOfTen = memory.data<u32>([1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000]);

/**
 * Records of one stream mostly have the same names in the same order. So the first names of a record are kept, each
 * with its quotes and its colon, and one comparison finds that the next record has the same one there.
 */
enum Known {
  Text = 0,
  Length = 16,
  Parent = 20,
  Child = 24,
  Bytes = 32,
}
const KNOWN_NAMES = 24;
/** A last entry takes all further names in turn. */
const knownNames = memory.data((KNOWN_NAMES + 1) * Known.Bytes, 16);
const lastKnown = knownNames + KNOWN_NAMES * Known.Bytes;

let nextKnown: usize = 0;
let maxDepth = 0;
/** The results of the record that is being read. */
let results: usize = 0;
/** A name on the way to a wanted field had an escape and could not be compared, or its value can have no fields. */
let unsure = false;
/** A number was so long, or its exponent was, that it may be past the limits. */
let doubtful = false;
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
  // The last call may have had other places.
  for (let known = knownNames; known <= lastKnown; known += Known.Bytes) store<i32>(known, -1, Known.Parent);
  for (let range = ranges; range < ranges + count * 8; range += 8) {
    const end = load<usize>(range, 4);
    const following = load<u8>(end);
    store<u8>(end, 0);
    unsure = false;
    doubtful = false;
    nextKnown = knownNames;
    const after = readValue(skipSpace(load<usize>(range)), root, 0);
    const valid = after !== INVALID && skipSpace(after) === end;
    const verdict = doubtful ? Verdict.Doubtful : unsure ? Verdict.Unsure : Verdict.Read;
    store<i32>(range, valid ? verdict : Verdict.Invalid);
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
  let at = inline.always(skipSpace(start + 1));
  if (load<u8>(at) === CLOSE_BRACE) return at + 1;
  while (true) {
    const known = nextKnown;
    nextKnown = min(known + Known.Bytes, lastKnown);
    const length = load<usize>(known, Known.Length);
    const differing = i8x16.bitmask(i8x16.ne(v128.load(at), v128.load(known, Known.Text)));
    const isKnown = load<usize>(known, Known.Parent) === place && usize(ctz(differing | 0x10000)) >= length;
    at = isKnown ? at + length : readName(at, place, known);
    if (at === INVALID) return INVALID;

    const child = load<usize>(known, Known.Child);
    at = inline.always(skipSpace(at));
    if (child !== 0 && load<usize>(child, Place.FirstBelow) < load<usize>(child, Place.BeyondBelow)) {
      inline.always(forgetBelow(child));
      if (load<u8>(at) !== OPEN_BRACE && load<u32>(at) !== NULL) unsure = true;
    }
    at = inline.always(readValue(at, child, depth));
    if (at === INVALID) return INVALID;
    if (load<u8>(at) !== COMMA) {
      at = inline.always(skipSpace(at));
      if (load<u8>(at) !== COMMA) return load<u8>(at) === CLOSE_BRACE ? at + 1 : INVALID;
    }
    at = inline.always(skipSpace(at + 1));
  }
}

/** Reads a name and its colon, and notes in `known` which child of the place it is. */
function readName(start: usize, place: usize, known: usize): usize {
  const nameEnd = load<u8>(start) === QUOTE ? inline.always(skipString(start)) : INVALID;
  if (nameEnd === INVALID) return INVALID;
  const colon = inline.always(skipSpace(nameEnd));
  if (load<u8>(colon) !== COLON) return INVALID;

  const firstChild: usize = place === 0 ? 0 : load<usize>(place, Place.FirstChild);
  const beyondChildren: usize = place === 0 ? 0 : load<usize>(place, Place.BeyondChildren);
  if (escaped && firstChild < beyondChildren) unsure = true;
  const child = inline.always(findChild(firstChild, beyondChildren, start + 1, nameEnd - start - 2));
  v128.store(known, v128.load(start), Known.Text);
  // A name of more than 16 bytes never matches.
  store<usize>(known, colon + 1 - start, Known.Length);
  store<i32>(known, escaped ? -1 : i32(place), Known.Parent);
  store<usize>(known, child, Known.Child);
  return colon + 1;
}

function findChild(first: usize, beyond: usize, name: usize, length: usize): usize {
  for (let child = first; child < beyond; child += Place.Bytes) {
    if (load<usize>(child, Place.NameLength) !== length) continue;
    if (inline.always(isSame(load<usize>(child, Place.Name), name, length))) return child;
  }
  return 0;
}

/** Of two fields with one name the last counts, so what an earlier one gave below it is forgotten. */
function forgetBelow(place: usize): void {
  const beyondBelow = load<usize>(place, Place.BeyondBelow);
  for (let below = load<usize>(place, Place.FirstBelow); below < beyondBelow; below += Result.Bytes) {
    store<i32>(results + below, Found.Null, Result.Found);
  }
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
  // Eight bytes at a time, as a loop over digits would mostly guess wrong where they end.
  for (let count: usize = 8; count === 8; at += count) {
    const values = load<u64>(at) ^ 0x3030303030303030;
    count = usize(ctz(((values + 0x7676767676767676) | values) & 0x8080808080808080)) >> 3;
    if (result === 0 || count === 0) continue;
    digits =
      digits * load<u32>(powersOfTen + count * 4) + inline.always(fromDigits(values << (64 - count * 8)));
  }
  if (at === first || (load<u8>(first) === ZERO && at > first + 1)) return INVALID;

  let scale: f64 = 1;
  if (load<u8>(at) === DOT) {
    if (!isDigit(load<u8>(++at))) return INVALID;
    for (; isDigit(load<u8>(at)); at++, scale *= 10) digits = digits * 10 + (load<u8>(at) & 0xf);
  }
  if (at - first > SAFE_DIGITS) doubtful = true;
  if ((load<u8>(at) | 0x20) === LETTER_E) return note(result, Found.Other, start, skipExponent(at));
  if (result === 0) return at;
  if (at - first > 15) return note(result, Found.Other, start, at);

  if (scale === 1 && !negative && at - first <= 9) {
    store<i32>(result, Found.SmallInteger, Result.Found);
    store<i32>(result, i32(digits), Result.Start);
  } else {
    const magnitude = scale === 1 ? f64(i64(digits)) : f64(i64(digits)) / scale;
    store<i32>(result, Found.Number, Result.Found);
    store<f64>(result, negative ? -magnitude : magnitude, Result.End);
  }
  return at;
}

/** The number that eight digits spell, one in each byte, with the first in the lowest. */
function fromDigits(digits: u64): u64 {
  const pairs = (digits * 10 + (digits >> 8)) & 0x00ff00ff00ff00ff;
  const fours = (pairs * 100 + (pairs >> 16)) & 0x0000ffff0000ffff;
  return (fours * 10_000 + (fours >> 32)) & 0xffffffff;
}

function skipExponent(letter: usize): usize {
  const sign: u32 = load<u8>(letter, 1);
  let at = sign === PLUS || sign === MINUS ? letter + 2 : letter + 1;
  if (!isDigit(load<u8>(at))) return INVALID;
  const first = at;
  while (isDigit(load<u8>(at))) at++;
  if (at - first > SAFE_EXPONENT_DIGITS) doubtful = true;
  return at;
}
