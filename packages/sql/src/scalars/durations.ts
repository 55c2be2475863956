import { formatDuration, limits } from "@casement/topology";
import type { Node } from "libpg-query";
import { locating, refuse } from "./code/refuse.ts";
import { locationOf } from "./code/tree.ts";
import { numberIn } from "./code/values.ts";
import { translate } from "./translate.ts";
import { widen } from "./types/casts.ts";
import { types } from "./types/names.ts";

const remedy = "Write it as in INTERVAL '10 seconds'.";
const notConstant = () => refuse("This must be a constant interval.", remedy);

/** A constant interval in milliseconds. Refuses all else, and months. */
export function intervalMs(node: Node): number {
  return locating(locationOf(node), () => {
    const value = translate(node, { column: notConstant });
    if (value.type.name !== "interval" && value.type.name !== "unknown") notConstant();
    return numberIn(widen(value, types.interval)) ?? notConstant();
  });
}

/** A constant interval as a node's option spells it: "10s". */
export function intervalDuration(node: Node): string {
  const ms = intervalMs(node);
  return locating(locationOf(node), () =>
    ms >= 0 && ms <= limits.durationMs
      ? formatDuration(ms)
      : refuse("This interval must be from zero to a hundred years.", remedy),
  );
}
