import { getField, type Json } from "@casement/topology";
import { viewOf } from "../records/arena.ts";
import { Shape } from "./shape.ts";
import {
  byteAt,
  CLOSE_BRACE,
  COMMA,
  INVALID,
  isSpace,
  OPEN_BRACE,
  QUOTE,
  skipName,
  skipSpace,
  skipString,
  skipValue,
} from "./tokens.ts";
import { decodeValue, type Fields, readString, readWholeNumber } from "./values.ts";

export interface WantedField {
  /** Its index in `Fields`. */
  slot: number;
  path: readonly string[];
}

export function valueAtPath(value: Json, path: readonly string[]): Json {
  let found = value;
  for (const name of path) found = getField(found, name);
  return found;
}

/** Checks that bytes are JSON, as strictly as `JSON.parse`, while decoding only the wanted fields. */
export class FieldScanner {
  private readonly root = new Shape();
  private readonly blank: Fields;

  constructor(wanted: readonly WantedField[]) {
    const slots = new Set(wanted.map(({ slot }) => slot));
    const length = Math.max(-1, ...slots) + 1;
    this.blank = Array.from({ length }, (_, slot) => (slots.has(slot) ? null : undefined));
    for (const { path, slot } of wanted) this.root.want(path, slot);
  }

  /** `view` covers the same memory as `bytes`. Gives null for what isn't JSON, or is nested too deeply. */
  scan(bytes: Uint8Array, view: DataView, start: number, end: number): Fields | null {
    const first = skipSpace(bytes, start);
    if (byteAt(bytes, first) !== OPEN_BRACE) return this.scanOther(bytes.subarray(start, end));
    const fields = this.blank.slice();
    let at = readObject(this.root, bytes, view, first, end, 0, fields);
    if (at === INVALID) return null;
    while (at < end && isSpace(byteAt(bytes, at))) at++;
    return at === end ? fields : null;
  }

  /** A value that is no object has no fields. It is cut out, as a bare number would run on into what follows. */
  private scanOther(bytes: Uint8Array): Fields | null {
    const after = skipValue(bytes, viewOf(bytes), skipSpace(bytes, 0), 0);
    return after !== INVALID && skipSpace(bytes, after) === bytes.length ? this.blank : null;
  }
}

function readValue(
  shape: Shape | null,
  bytes: Uint8Array,
  view: DataView,
  start: number,
  end: number,
  depth: number,
  fields: Fields,
): number {
  if (shape === null) return skipValue(bytes, view, start, depth);
  if (shape.slot === -1) {
    // Of two fields with one name the last counts, so what an earlier one gave is forgotten.
    for (const { slot } of shape.paths) fields[slot] = null;
    return byteAt(bytes, start) === OPEN_BRACE
      ? readObject(shape, bytes, view, start, end, depth, fields)
      : skipValue(bytes, view, start, depth);
  }
  const after = skipValue(bytes, view, start, depth);
  if (after === INVALID) return INVALID;
  const value = decodeValue(bytes, start, after);
  if (shape.paths.length === 1) fields[shape.slot] = value;
  else for (const { slot, path } of shape.paths) fields[slot] = valueAtPath(value, path);
  return after;
}

function readObject(
  shape: Shape,
  bytes: Uint8Array,
  view: DataView,
  start: number,
  end: number,
  depth: number,
  fields: Fields,
): number {
  let label = shape.opening;
  let at = start;
  for (;;) {
    const guess = label.next;
    if (guess?.standsAt(view, at, end)) {
      label = guess;
      at += guess.length;
    } else {
      const opening = at === start;
      const next = skipSpace(bytes, opening ? at + 1 : at);
      if (byteAt(bytes, next) === CLOSE_BRACE) return next + 1;
      if (!opening && byteAt(bytes, next) !== COMMA) return INVALID;
      const labelEnd = skipName(bytes, view, opening ? next : skipSpace(bytes, next + 1));
      if (labelEnd === INVALID) return INVALID;
      label = shape.learn(bytes, view, at, labelEnd, label);
      at = labelEnd;
    }

    // Compact text and plain whole numbers are most of all input, and take the shortest way.
    const first = byteAt(bytes, at);
    const { slot, shape: wanted } = label;
    let after = INVALID;
    if (first === QUOTE) {
      if (wanted === null) after = skipString(bytes, view, at);
      else if (slot >= 0) after = readString(bytes, view, at, fields, slot);
    } else if (wanted === null || slot >= 0) {
      after = readWholeNumber(bytes, at, fields, slot);
    }
    if (after === INVALID)
      after = readValue(wanted, bytes, view, skipSpace(bytes, at), end, depth + 1, fields);
    if (after === INVALID) return INVALID;
    at = after;
    if (byteAt(bytes, at) === CLOSE_BRACE) return at + 1;
  }
}
