import type { KeptCause, KeptLetter, LetterFile, Selection } from "../../interface/letters.ts";
import { fits } from "../../letter-causes.ts";
import { idIn, parseLetter, readLines } from "./files.ts";

export interface Selected {
  cause: KeptCause;
  file: LetterFile;
  letter: KeptLetter;
}

/**
 * The letters of these causes that fit, in the order in which they were dropped. It gives null for each letter that it
 * has read in vain, so that a long search can be paused.
 */
export function* select(
  folder: string,
  causes: readonly KeptCause[],
  selection: Selection,
  after = 0,
): Generator<Selected | null, void> {
  const ids = selection.ids && new Set(selection.ids);
  const range = { after, upTo: selection.upTo ?? Infinity };
  const heads = causes.map((cause) => {
    const lines = linesOf(folder, cause, range);
    return { cause, lines, next: lines.next().value };
  });
  for (;;) {
    const idOf = ({ next }: (typeof heads)[number]): number => next?.id ?? Infinity;
    const head = heads.reduce((a, b) => (a && idOf(a) <= idOf(b) ? a : b), heads[0]);
    if (!head?.next) return;
    const { id, line, file } = head.next;
    head.next = head.lines.next().value;
    const letter = ids?.has(id) === false ? null : parseLetter(line, file);
    yield letter && fits(letter, selection) ? { cause: head.cause, file, letter } : null;
  }
}

export function causesIn(causes: readonly KeptCause[], { causes: wanted }: Selection): KeptCause[] {
  return causes.filter(({ id }) => wanted?.includes(id) ?? true);
}

function* linesOf(
  folder: string,
  { files }: KeptCause,
  { after, upTo }: { after: number; upTo: number },
): Generator<{ id: number; line: string; file: LetterFile }, void> {
  for (const file of files.filter(({ lastId }) => lastId > after)) {
    for (const line of readLines(folder, file)) {
      const id = idIn(line);
      if (id > upTo) return;
      // A damaged line has no id, and is given so that reading it fails.
      if (!(id <= after)) yield { id: id || 0, line, file };
    }
  }
}
