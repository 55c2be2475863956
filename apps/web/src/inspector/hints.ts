import type { Metrics } from "@casement/engine";

/** The nodes that are given records and pass none on. Those behind them are quiet only as a result. */
export function quietNodes(metrics: Metrics): string[] {
  return Object.entries(metrics.nodes)
    .filter(([, counts]) => counts.in > 0 && counts.out === 0)
    .map(([id]) => id);
}
