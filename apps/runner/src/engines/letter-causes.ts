// How both engines group dead letters, and pick among them.

import type { DeadLetter } from "@casement/engine";
import { CUT_SHORT } from "../connectors/api/source.ts";
import type { KeptCause, KeptLetter, LetterIndex, Selection } from "./interface/letters.ts";

/** A page of letters ends once their texts are longer. */
export const PAGE_BYTES = 4 * 2 ** 20;
/** Past this many, a message that is new joins the other new ones of its node and reason. */
const MOST_CAUSES = 64;
const MESSAGE_LENGTH = 300;
const VARIOUS = "Various other messages.";

/** From the first quote to the last, as the text that a parser quotes has quotes of its own. */
const patternOf = (message: string): string =>
  message
    .replace(/\.{0,3}".*"\.{0,3}/s, '""')
    .replace(/'.'/gs, "''")
    .replace(/\d+(\.\d+)?/g, "0");

/** The cause that a letter belongs to, which is added if it is the first. */
export function causeOf(
  index: Pick<LetterIndex, "causes">,
  letter: DeadLetter,
  id: number,
  at: number,
): KeptCause {
  const { node, reason, details, origin } = letter;
  const said = typeof details.message === "string" ? details.message : null;
  const source = typeof origin?.source === "string" ? origin.source : null;
  const isCut = reason === "unreadable" && (letter.content.text === "" || said?.includes(CUT_SHORT));
  const input = isCut ? null : letter.input;
  const find = (pattern: string): KeptCause | undefined =>
    index.causes.find(
      (cause) =>
        cause.pattern === pattern &&
        cause.node === node &&
        cause.reason === reason &&
        cause.source === source &&
        cause.input === input &&
        cause.caution === null,
    );

  let message = said?.slice(0, MESSAGE_LENGTH) ?? null;
  let pattern = said === null ? "" : patternOf(said.slice(0, 10 * MESSAGE_LENGTH)).slice(0, MESSAGE_LENGTH);
  let cause = find(pattern);
  if (cause === undefined && index.causes.length >= MOST_CAUSES) {
    message = pattern = VARIOUS;
    cause = find(pattern);
  }
  if (cause === undefined) {
    const counts = { pushedOut: 0, firstAt: at, lastAt: at, files: [] };
    cause = { id, node, reason, message, pattern, source, input, caution: null, ...counts };
    index.causes.push(cause);
  }
  return cause;
}

/** Whether it fits a selection's text and time. */
export function fits(
  { at, content, key }: KeptLetter,
  { contains = "", from = -Infinity, to = Infinity }: Selection,
): boolean {
  return at >= from && at < to && (content.text.includes(contains) || key?.includes(contains) === true);
}
