// The nodes that the benchmark's jobs share.
import { chain } from "@casement/test-kit";
import type { JsonObject, Topology, TopologyNode } from "@casement/topology";

export const seriousBids: TopologyNode = {
  id: "serious",
  type: "filter",
  config: { where: "price >= 1000" },
};

export const windows = {
  tumbling: { kind: "tumbling", size: "10s" },
  hopping: { kind: "hopping", size: "20s", advance: "5s" },
  session: { kind: "session", gap: "3s" },
};

const aggregates: JsonObject[] = [
  { as: "bids", fn: "count" },
  { as: "total", fn: "sum", of: "price" },
];

export function totals(window: JsonObject): TopologyNode {
  return { id: "totals", type: "window", config: { ...window, grace: "1s", aggregates } };
}

export const totalsSoFar: TopologyNode = { id: "totals", type: "aggregate", config: { aggregates } };

export const topThree: TopologyNode = {
  id: "highest",
  type: "top",
  config: { n: 3, groupBy: "auction", orderBy: [{ by: "price", descending: true }], rankAs: "place" },
};

/** Reads a file of bids, keeps the serious ones, and prints what `node` makes of them. */
export function fromFile(path: string, node: TopologyNode): Topology {
  const config = { connector: "file", path, key: "auction", time: "time" };
  const results: TopologyNode = { id: "results", type: "sink", config: { connector: "table" } };
  return chain({ id: "bids", type: "source", config }, seriousBids, node, results);
}
