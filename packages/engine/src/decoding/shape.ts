import { internText } from "./text.ts";
import { QUOTE, skipString } from "./tokens.ts";
import { decodeValue } from "./values.ts";

/** Objects used as dictionaries have no end of names, and aren't worth learning. */
const MAX_LABELS = 256;
const LONGEST_LABEL = 256;

/** What is wanted of one place in a value: the value there, some fields below it, or both. */
export class Shape {
  /** Where the value at this place goes, or -1 if only what lies below is wanted. */
  slot = -1;
  readonly children = new Map<string, Shape>();
  /** Every wanted path from here down, its own included. */
  readonly paths: { slot: number; path: readonly string[] }[] = [];
  /** Stands before an object's first label. */
  readonly opening = new Label(0, new Int32Array(), null);
  private readonly labels = new Map<string, Label>();

  want(path: readonly string[], slot: number): void {
    this.paths.push({ slot, path });
    const [name, ...rest] = path;
    if (name === undefined) {
      this.slot = slot;
      return;
    }
    const child = this.children.get(name) ?? new Shape();
    this.children.set(name, child);
    child.want(rest, slot);
  }

  /** The label in a range that is known to be one. It is noted as the likely one after `previous`. */
  learn(bytes: Uint8Array, view: DataView, start: number, end: number, previous: Label): Label {
    const text = internText(bytes, start, end);
    let label = this.labels.get(text);
    if (label === undefined) {
      const nameStart = bytes.indexOf(QUOTE, start);
      const name = decodeValue(bytes, nameStart, skipString(bytes, view, nameStart)) as string;
      const shape = this.children.get(name) ?? null;
      if (this.labels.size >= MAX_LABELS || end - start > LONGEST_LABEL) {
        return new Label(0, this.opening.words, shape);
      }
      label = new Label(end - start, wordsOf(view, start, end), shape);
      this.labels.set(text, label);
    }
    previous.next = label;
    return label;
  }
}

/**
 * The bytes that lead up to a field's value, such as `{"id":` or `, "price":`. The records of a stream
 * nearly always repeat them in one order, so the scanner guesses the next and compares four bytes at a time.
 */
export class Label {
  next: Label | null = null;
  /** Where the field's value goes, if nothing below it is wanted as well; else -1. */
  readonly slot: number;

  constructor(
    readonly length: number,
    readonly words: Int32Array,
    /** Null for a field that nobody reads. */
    readonly shape: Shape | null,
  ) {
    this.slot = shape?.paths.length === 1 ? shape.slot : -1;
  }

  standsAt(view: DataView, at: number, end: number): boolean {
    const { words, length } = this;
    if (at + length > end) return false;
    const last = words.length - 1;
    for (let index = 0; index < last; index++) {
      if (view.getInt32(at + index * 4, true) !== words[index]) return false;
    }
    return view.getInt32(at + length - 4, true) === words[last];
  }
}

/** The last word overlaps the one before it. The shortest label, `{"":`, is one word long. */
function wordsOf(view: DataView, start: number, end: number): Int32Array {
  return Int32Array.from({ length: Math.ceil((end - start) / 4) }, (_, index) =>
    view.getInt32(Math.min(start + index * 4, end - 4), true),
  );
}
