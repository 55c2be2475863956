import { filtersLeft, type JoinPlan } from "@casement/topology";
import type { Ending } from "../../operator-interface/lineage.ts";

/** Why a record or row that could have been in a join's result is in none. */
export function whyNotJoined(node: JoinPlan, port: string): Ending {
  if (filtersLeft(node) && port === "right")
    return { reason: "held", message: "The right side only decides which left records pass." };
  if (node.kind === "anti")
    return { reason: "no-output", message: "It has a partner on the right, so the anti join leaves it out." };
  return {
    reason: "unmatched",
    message: `It has found no partner on the ${port === "left" ? "right" : "left"}.`,
  };
}
