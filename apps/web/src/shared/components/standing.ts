import { type Component, type ComponentUse, componentOf, editsOf, isNewer } from "@casement/topology";
import { useMemo } from "react";
import { useLibrary } from "../../api/library.ts";
import { useEditor } from "../../model/context.ts";

/** How a use stands to its own version, and to the library. */
export interface Standing {
  used: Component;
  /** The library's latest version, if it has the name. */
  latest: Component | undefined;
  /** That version, if it is one to offer. */
  newer: Component | undefined;
  isEdited: boolean;
}

export function useStanding(use: ComponentUse): Standing {
  const topology = useEditor((state) => state.topology);
  const readOnly = useEditor((state) => state.readOnly);
  const used = componentOf(topology, use);
  const latest = useLibrary().find(({ name }) => name === used.name);
  const newer = useMemo(
    () => (latest && !readOnly && isNewer(latest, used) ? latest : undefined),
    [latest, used, readOnly],
  );
  const isEdited = useMemo(() => editsOf(topology, use).length > 0, [topology, use]);
  return { used, latest, newer, isEdited };
}
