import {
  CheckpointError,
  createEngine,
  type Engine,
  type EngineOptions,
  type StateCarryOver,
} from "@casement/engine";
import type { Plan } from "@casement/topology";
import { damaged, storageError } from "../checkpoints/errors.ts";
import type { SavedState } from "../checkpoints/store.ts";
import { scriptHostFor } from "./script-host.ts";
import { isSinkKey, type SinkEntries } from "./sink-entries.ts";

export interface Restored {
  engine: Engine;
  /** Null if there was no checkpoint. */
  carryOver: StateCarryOver | null;
}

/** An engine for the plan, holding the saved state if there is any. */
export async function restoreEngine(
  plan: Plan,
  options: EngineOptions,
  saved: SavedState | null,
  sinkEntries?: SinkEntries,
): Promise<Restored> {
  const engine = createEngine(plan, { ...options, scriptHost: await scriptHostFor(plan) });
  if (!saved?.checkpoint) return { engine, carryOver: null };
  try {
    const restore = engine.restore(saved.checkpoint.snapshot);
    await saved.read((key, value) => {
      if (isSinkKey(key)) sinkEntries?.restore(key, value);
      else restore.add(key, value);
    });
    return { engine, carryOver: restore.finish() };
  } catch (error) {
    engine.dispose();
    if (!(error instanceof CheckpointError)) throw storageError(saved.folder, error);
    throw damaged(saved.folder, error.message.replace(/\.$/, ""), error);
  }
}
