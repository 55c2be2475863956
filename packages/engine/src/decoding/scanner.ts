import { getField, type Json } from "@casement/topology";
import { Shape } from "./shape.ts";
import {
  byteAt,
  CLOSE_BRACE,
  COMMA,
  INVALID,
  isSpace,
  OPEN_BRACE,
  skipName,
  skipSpace,
  skipValue,
} from "./tokens.ts";
import { decodeValue } from "./values.ts";

export interface WantedField {
  /** Its index in `Fields`. */
  slot: number;
  path: readonly string[];
}

/** Values by slot: null where the record lacks the field, and undefined where it wasn't looked for. */
export type Fields = (Json | undefined)[];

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
    const fields = this.blank.slice();
    let at = readValue(this.root, bytes, view, skipSpace(bytes, start), end, 0, fields);
    if (at === INVALID) return null;
    while (at < end && isSpace(byteAt(bytes, at))) at++;
    return at === end ? fields : null;
  }
}

function readValue(
  shape: Shape,
  bytes: Uint8Array,
  view: DataView,
  start: number,
  end: number,
  depth: number,
  fields: Fields,
): number {
  if (shape.slot === -1) {
    // Of two fields with one name the last counts, so what an earlier one gave is forgotten.
    if (depth > 0) for (const { slot } of shape.paths) fields[slot] = null;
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
    at = skipSpace(bytes, at);
    at =
      label.shape === null
        ? skipValue(bytes, view, at, depth + 1)
        : readValue(label.shape, bytes, view, at, end, depth + 1, fields);
    if (at === INVALID) return INVALID;
  }
}
