import { type DeadLetter, takesLetters } from "@casement/engine";
import { nodesOfType, type Plan } from "@casement/topology";
import { CUT_SHORT } from "../../../connectors/api/source.ts";
import { traitsOf } from "../../../connectors/registry.ts";
import type { KeptCause, LetterIndex } from "../../interface/letters.ts";
import { fillsOnlyTables } from "../../losses.ts";

/** Past this many, a message that is new joins the other new ones of its node and reason. */
const MOST_CAUSES = 64;
const MESSAGE_LENGTH = 300;
const VARIOUS = "Various other messages.";

const READ_AGAIN =
  "A source has since read its input from the start, so these records may have been counted already.";

/** From the first quote to the last, as the text that a parser quotes has quotes of its own. */
const patternOf = (message: string): string =>
  message
    .replace(/\.{0,3}".*"\.{0,3}/s, '""')
    .replace(/'.'/gs, "''")
    .replace(/\d+(\.\d+)?/g, "0");

/** The cause that a letter belongs to, which is added if it is the first. */
export function causeOf(index: LetterIndex, letter: DeadLetter, id: number, at: number): KeptCause {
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

/** Follows an edit. `savedIds` has, for each node that keeps its state, the id that it had. */
export function carryCauses(
  { causes }: LetterIndex,
  plan: Plan,
  savedIds: ReadonlyMap<string, string>,
): void {
  const ids = new Map(Array.from(savedIds, ([id, savedId]) => [savedId, id]));
  const readsAgain = nodesOfType(plan, "source").some(
    (source) => !savedIds.has(source.id) && traitsOf(source).rereads !== null && !fillsOnlyTables(source),
  );
  for (const cause of causes) {
    const source = cause.source === null ? undefined : ids.get(cause.source);
    if (readsAgain && source === undefined) cause.caution ??= READ_AGAIN;
    cause.source = source ?? cause.source;
    // Another node has been given its id.
    if (!ids.has(cause.node) && savedIds.has(cause.node)) cause.input = null;
    cause.node = ids.get(cause.node) ?? cause.node;
  }
}

/** Why a cause's letters can't be sent into this plan. */
export function obstacleTo({ node: id, input, reason }: KeptCause, plan: Plan): string | null {
  const node = plan.nodes.find((each) => each.id === id);
  if (node === undefined) return `The deployed version has no node "${id}".`;
  if (takesLetters(node, input)) return null;
  if (node.type === "join" && reason === "late")
    return "A join has used these records as far as it could, and would give their pairs twice.";
  if (node.type === "pattern" && reason === "failed")
    return "These are a pattern's attempts, and not its input.";
  if (node.type === "source" && takesLetters(node, "in")) return "These records were not kept whole.";
  return "They would change a table, where an old change could undo later ones. Mend them where they come from.";
}

/** Why sending them may do harm. */
export function cautionFor(cause: KeptCause, plan: Plan): string | null {
  const reached = new Set(plan.nodes.filter(({ id }) => id === cause.node));
  for (const node of reached) {
    const keepsLast =
      node.type === "latest"
        ? node.by === "arrival" && !node.keepsAll
        : node.type === "join" &&
          node.with !== "table-as-of" &&
          node.inputs.some(({ from, toTable }) => toTable && [...reached].some(({ id }) => id === from));
    if (keepsLast)
      return (
        cause.caution ??
        `"${node.id}" keeps each key's last record, so an old letter may replace a newer one.`
      );
    // What these give out is never older than what they gave before.
    if (node.gives === "table" || node.type === "window") continue;
    for (const next of plan.nodes) if (node.outputs.some(({ to }) => to === next.id)) reached.add(next);
  }
  return cause.caution;
}
