import { nodesOfType, type Plan, type Problem } from "@casement/topology";
import type { ReviewContext } from "./review.ts";

/** What a source would process before it has caught up. */
export interface Backlog {
  node: string;
  /** Null where it isn't known, or has no end. */
  amount: number | null;
  unit: "records" | "bytes";
  /** The timestamp of the oldest waiting record, where it is known. */
  oldest: number | null;
}

export async function measureBacklog(
  { store }: ReviewContext,
  plan: Plan,
  _resumed: string[],
): Promise<{ backlog: Backlog[]; warnings: Problem[] }> {
  const backlog = nodesOfType(plan, "source").map(({ id: node, connector }): Backlog => {
    if (connector.kind === "file") {
      return { node, amount: store.files.info(connector.path).bytes, unit: "bytes", oldest: null };
    }
    return { node, amount: null, unit: "records", oldest: null };
  });
  return { backlog, warnings: [] };
}
