// Writes the rows of a table as JSON objects, for src/decoding/plain-rows.ts. It takes only cells whose meaning is
// beyond doubt, and leaves any row with another to the connector, which has the whole rules.
import { Cells, ColumnWord, Table } from "../src/decoding/layout";

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const MINUS = 0x2d;
const DOT = 0x2e;
const ZERO = 0x30;
const SPACE = 0x20;
const CLOSE_BRACE = 0x7d;
/** Longer numbers may come out of their values in another spelling. */
const MOST_WHOLE_DIGITS: usize = 20;
const MOST_DIGITS_BEFORE_MARK: usize = 15;
const LONGEST_NUMBER: usize = 32;
/** Four letters each, as one little-endian word. */
const NULL = 0x6c6c756e;
/** Setting this bit in each byte turns capitals into small letters. */
const SMALL: u32 = 0x20202020;

/** Where the next byte of JSON goes. */
let out: usize = 0;
let keepsSpellings = false;

/**
 * Replaces each pair of addresses at `ranges` with the offsets of the row's JSON from `to`, or with -1 if the row is
 * left out. Gives the length of all the JSON.
 */
export function writeRows(table: usize, ranges: usize, count: usize, to: usize): usize {
  out = to;
  keepsSpellings = load<i32>(table, Table.KeepsSpellings) !== 0;
  for (let range = ranges; range < ranges + count * 8; range += 8) {
    const start = out;
    const isPlain = inline.always(writeRow(table, load<usize>(range), load<usize>(range, 4)));
    if (!isPlain) out = start;
    store<i32>(range, isPlain ? i32(start - to) : -1);
    store<usize>(range, out - to, 4);
  }
  return out - to;
}

function writeRow(table: usize, start: usize, end: usize): bool {
  const delimiter = load<u8>(table, Table.Delimiter);
  const beyondColumns = load<usize>(table, Table.BeyondColumns);
  const firstColumn = table + Table.Bytes;
  let isBlank = true;
  let at = start;
  for (let column = firstColumn; column < beyondColumns; column += ColumnWord.Bytes) {
    if (at > end) return false;
    const isQuoted = at < end && load<u8>(at) === QUOTE;
    const from = at + usize(isQuoted);
    const until = inline.always(endOfCell(from, end, isQuoted ? u8(QUOTE) : delimiter));
    if (isQuoted && (until === end || load<u8>(until) !== QUOTE)) return false;
    at = until + usize(isQuoted);
    if (at < end && load<u8>(at) !== delimiter) return false;
    at++;

    if (column <= firstColumn + ColumnWord.Bytes && inline.always(isWatched(table, from, until)))
      return false;
    inline.always(copy(load<usize>(column, ColumnWord.Label), load<usize>(column, ColumnWord.LabelLength)));
    if (from === until) {
      store<u32>(out, NULL);
      out += 4;
    } else if (inline.always(writeCell(from, until, load<i32>(column, ColumnWord.Cells)))) isBlank = false;
    else return false;
  }
  store<u8>(out++, CLOSE_BRACE);
  return at > end && !isBlank;
}

/** The first byte that is `closing`, or that JSON would have to escape. */
function endOfCell(from: usize, end: usize, closing: u8): usize {
  for (let at = from; at < end; at += 16) {
    const bytes = v128.load(at);
    const marks = v128.or(i8x16.eq(bytes, i8x16.splat(closing)), i8x16.eq(bytes, i8x16.splat(i8(QUOTE))));
    const others = v128.or(i8x16.eq(bytes, i8x16.splat(i8(BACKSLASH))), i8x16.le_u(bytes, i8x16.splat(0x1f)));
    const found = i8x16.bitmask(v128.or(marks, others));
    if (found !== 0) return min<usize>(at + ctz(found), end);
  }
  return end;
}

/** Neither a space nor a part of a character that might be one. */
function isSolid(byte: u32): bool {
  return byte - (SPACE + 1) < 0x7f - SPACE;
}

function isDigit(byte: u32): bool {
  return byte - ZERO <= 9;
}

function firstSolid(from: usize, until: usize): usize {
  let at = from;
  while (at < until && !isSolid(load<u8>(at))) at++;
  return at;
}

function beyondSolid(from: usize, until: usize): usize {
  let at = until;
  while (at > from && !isSolid(load<u8>(at - 1))) at--;
  return at;
}

/** Also true of a cell that begins with a byte order mark. */
function isWatched(table: usize, from: usize, until: usize): bool {
  if (from < until && load<u8>(from) === 0xef) return true;
  if (inline.always(isListed(table, from, until - from))) return true;
  const first = inline.always(firstSolid(from, until));
  const length = inline.always(beyondSolid(first, until)) - first;
  return length > 0 && length < until - from && isListed(table, first, length);
}

/** Capitals count as small letters, and a few other bytes as each other, which only leaves out a row more. */
function isListed(table: usize, text: usize, length: usize): bool {
  if (((load<u64>(table, Table.WatchedLengths) >> u64(length)) & 1) === 0) return false;
  const beyond = load<usize>(table, Table.BeyondWatched);
  for (let word = load<usize>(table, Table.Watched); word < beyond; word += 4 + load<usize>(word)) {
    if (load<usize>(word) !== length) continue;
    let at: usize = 0;
    while (at < length && ((load<u8>(word + at, 4) ^ load<u8>(text + at)) & ~SPACE) === 0) at++;
    if (at === length) return true;
  }
  return false;
}

function writeCell(from: usize, until: usize, cells: i32): bool {
  if (cells !== Cells.Text) {
    if (inline.always(writeNumber(from, until, cells))) return true;
    const first = inline.always(firstSolid(from, until));
    const length = inline.always(beyondSolid(first, until)) - first;
    if (inline.always(isLikeWord(first, length))) return length === until - from && writeWord(from, length);
    if (!inline.always(isSurelyText(from, until))) return false;
  } else if (!beginsText(load<u8>(from)) && firstSolid(from, until) === until) return false;
  store<u8>(out++, QUOTE);
  inline.always(copy(from, until - from));
  store<u8>(out++, QUOTE);
  return true;
}

/** A whole number, or one with the column's decimal mark. It is written as its value would be. */
function writeNumber(from: usize, until: usize, cells: i32): bool {
  const first = from + usize(load<u8>(from) === MINUS);
  const mark = inline.always(skipDigits(first, until));
  const isZero = load<u8>(first) === ZERO;
  if (mark === first || (isZero && mark > first + 1) || mark - first > MOST_WHOLE_DIGITS) return false;
  let end = until;
  if (mark < until) {
    if (i32(load<u8>(mark)) !== cells || mark + 1 === until || skipDigits(mark + 1, until) < until)
      return false;
    if (mark - first > MOST_DIGITS_BEFORE_MARK || until - first > LONGEST_NUMBER) return false;
    while (load<u8>(end - 1) === ZERO) end--;
    if (end === mark + 1) end = mark;
    if (keepsSpellings && (end < until || cells !== DOT)) return false;
    // After six zeros, it would be written with an exponent.
    if (isZero && end > mark + 7 && (load<u64>(mark + 1) & 0xffffffffffff) === 0x303030303030) return false;
  }
  if (isZero && end === mark && first > from) return false;
  inline.always(copy(from, end - from));
  if (end > mark) store<u8>(out - (end - mark), DOT);
  return true;
}

function skipDigits(from: usize, until: usize): usize {
  for (let at = from; at < until; at += 16) {
    const values = i8x16.sub(v128.load(at), i8x16.splat(i8(ZERO)));
    const others = i8x16.bitmask(i8x16.gt_u(values, i8x16.splat(9)));
    if (others !== 0) return min<usize>(at + ctz(others), until);
  }
  return until;
}

/** NA, null, true or false, in any mix of capitals. */
function isLikeWord(from: usize, length: usize): bool {
  const word = load<u32>(from) | SMALL;
  if (length === 2) return (word & 0xffff) === 0x616e;
  if (length === 4) return word === NULL || word === 0x65757274;
  return length === 5 && word === 0x736c6166 && (load<u8>(from, 4) | SPACE) === 0x65;
}

/** False for a mix of capitals that is no such word. */
function writeWord(from: usize, length: usize): bool {
  let capitals: usize = 0;
  for (let at = from; at < from + length; at++) capitals += usize(load<u8>(at) < 0x61);
  const isNull = (load<u8>(from) | SPACE) === 0x6e;
  const isCapitalized = !isNull && capitals === 1 && load<u8>(from) < 0x61;
  if (capitals !== length && !isCapitalized && (capitals > 0 || length === 2)) return false;
  store<u64>(out, isNull ? NULL : load<u64>(from) | 0x2020202020);
  out += isNull ? 4 : length;
  return true;
}

/** The first byte of a letter of most alphabets, none of which is a space, a digit or a sign. */
function beginsText(byte: u32): bool {
  return (byte >= 0xc3 && byte <= 0xdf) || (byte >= 0xe4 && byte <= 0xed);
}

/** Whether it has something that no spelling of a number does. */
function isSurelyText(from: usize, until: usize): bool {
  const first: u32 = load<u8>(from);
  if (beginsText(first)) return true;
  // A leading zero makes it an id.
  if (first === ZERO && until > from + 1 && isDigit(load<u8>(from, 1))) return true;
  for (let at = from; at < until; at += 16) {
    const bytes = v128.load(at);
    // From the colon on, but for the letter of an exponent; and # to &, and /.
    const late = v128.andnot(
      i8x16.gt_s(bytes, i8x16.splat(0x39)),
      i8x16.eq(v128.or(bytes, i8x16.splat(i8(SPACE))), i8x16.splat(0x65)),
    );
    const early = v128.or(
      i8x16.le_u(i8x16.sub(bytes, i8x16.splat(0x23)), i8x16.splat(3)),
      i8x16.eq(bytes, i8x16.splat(0x2f)),
    );
    const found = i8x16.bitmask(v128.or(late, early));
    if (found !== 0 && at + ctz(found) < until) return true;
  }
  // As in a date.
  for (let at = from + 1; at + 1 < until; at++) {
    if (load<u8>(at) === MINUS && isDigit(load<u8>(at - 1)) && isDigit(load<u8>(at + 1))) return true;
  }
  return false;
}

/** It writes up to 15 bytes too many, which the next write covers. */
function copy(from: usize, length: usize): void {
  const to = out;
  for (let at: usize = 0; at < length; at += 16) v128.store(to + at, v128.load(from + at));
  out = to + length;
}
