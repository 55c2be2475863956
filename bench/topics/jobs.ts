// The topic-to-topic jobs as topologies. ../java/PlainStreams.java has the same jobs, written by hand.
import { chain } from "@casement/test-kit";
import type { Topology, TopologyEdge, TopologyNode } from "@casement/topology";
import { seriousBids, totals, totalsSoFar, windows } from "../jobs.ts";

export const jobNames = ["tumbling", "hopping", "session", "join", "route", "aggregate", "tables"] as const;
export type JobName = (typeof jobNames)[number];

/** How many times the peer's rate the built-in engine should reach. */
export const aims: Record<JobName, number> = {
  tumbling: 5,
  hopping: 5,
  session: 5,
  aggregate: 5,
  join: 3,
  tables: 3,
  route: 3,
};

export function inputTopicsOf(job: JobName, prefix: string): string[] {
  return (job === "join" || job === "tables" ? ["bids", "auctions"] : ["bids"]).map((name) => prefix + name);
}

/** A cache may skip some of a table's changes, so only its last rows can be compared. */
export function givesTable(job: JobName): boolean {
  return job === "aggregate" || job === "tables";
}

export function outputTopicsOf(job: JobName, prefix: string): string[] {
  return job === "route" ? [`${prefix}-web`, `${prefix}-other`] : [prefix];
}

function kafka(type: "source" | "sink", id: string, topic: string): TopologyNode {
  return { id, type, config: { connector: "kafka", topic } };
}

function extended(topology: Topology, nodes: TopologyNode[], edges: TopologyEdge[]): Topology {
  return { ...topology, nodes: [...topology.nodes, ...nodes], edges: [...topology.edges, ...edges] };
}

export function topologyOf(job: JobName, input: string, output: string): Topology {
  const bids = [kafka("source", "bids", `${input}bids`), seriousBids];
  if (job === "join") {
    const join: TopologyNode = { id: "early", type: "join", config: { within: "5s", grace: "1s" } };
    return extended(
      chain(...bids),
      [kafka("source", "auctions", `${input}auctions`), join, kafka("sink", "results", output)],
      [
        { from: "auctions", to: "early", toPort: "left" },
        { from: "serious", to: "early", toPort: "right" },
        { from: "early", to: "results" },
      ],
    );
  }
  if (job === "aggregate") return chain(...bids, totalsSoFar, kafka("sink", "results", output));
  if (job === "tables") {
    const latest = (id: string): TopologyNode => ({ id, type: "latest", config: {} });
    const join: TopologyNode = { id: "standing", type: "join", config: { with: "table" } };
    return extended(
      chain(...bids, latest("lastBid")),
      [
        kafka("source", "auctions", `${input}auctions`),
        latest("auction"),
        join,
        kafka("sink", "results", output),
      ],
      [
        { from: "auctions", to: "auction" },
        { from: "auction", to: "standing", toPort: "left" },
        { from: "lastBid", to: "standing", toPort: "right" },
        { from: "standing", to: "results" },
      ],
    );
  }
  if (job === "route") {
    const branches = [{ port: "web", where: 'channel == "web"' }];
    return extended(
      chain(...bids, { id: "byChannel", type: "route", config: { branches } }),
      [kafka("sink", "web", `${output}-web`), kafka("sink", "other", `${output}-other`)],
      [
        { from: "byChannel", fromPort: "web", to: "web" },
        { from: "byChannel", fromPort: "otherwise", to: "other" },
      ],
    );
  }
  return chain(...bids, totals(windows[job]), kafka("sink", "results", output));
}
