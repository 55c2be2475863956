import type { StateIdentity } from "@casement/topology";
import type { StoredState } from "../../api/checkpoint.ts";
import { figure } from "../../operators/common/wording.ts";
import { definitionOf } from "../../operators/registry.ts";
import { parseSnapshot, type SavedNode } from "./snapshot.ts";

/** What a snapshot says of each node, without reading any entry. Give it to `carryState` to review an edit. */
export function storedState(snapshot: string, known: readonly StateIdentity[] = []): StoredState[] {
  return parseSnapshot(snapshot, known).nodes.map((saved) => {
    const { id, type, fingerprint, renamedFrom, settings, inputs, aggregates, guesses, timeOptions, hint } =
      saved;
    const words = contentsOf(saved)
      .filter(({ count }) => count > 0)
      .map(({ count, one, many }) => `${figure(count)} ${count === 1 ? one : many}`);
    return {
      id,
      type,
      fingerprint,
      renamedFrom,
      settings,
      inputs,
      aggregates,
      guesses,
      timeOptions,
      hint,
      holds: words.join(" and ") || null,
    };
  });
}

function contentsOf(saved: SavedNode) {
  const { journals, openWindows, waiting, state } = saved;
  const rows = (name: string) => journals.find((journal) => journal.name === name)?.rows ?? 0;
  return definitionOf(saved).savedState?.contents({ rows, state, openWindows, waiting }) ?? [];
}
