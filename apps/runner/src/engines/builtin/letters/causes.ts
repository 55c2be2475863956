import { firstKeepingLast, letterObstacle } from "@casement/engine";
import { nodesOfType, type Plan } from "@casement/topology";
import { traitsOf } from "../../../connectors/registry.ts";
import type { KeptCause, LetterIndex } from "../../interface/letters.ts";
import { fillsOnlyTables } from "../../losses.ts";

const READ_AGAIN =
  "A source has since read its input from the start, so these records may have been counted already.";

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
  return letterObstacle(node, input, reason);
}

/** Why sending them may do harm. */
export function cautionFor(cause: KeptCause, plan: Plan): string | null {
  const node = firstKeepingLast(plan, cause.node);
  return (
    cause.caution ??
    (node && `"${node.id}" keeps each key's last record, so an old letter may replace a newer one.`)
  );
}
