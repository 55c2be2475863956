// From a file of bids to totals and rankings by auction, beside Flink SQL.
import { join } from "node:path";
import type { TopologyNode } from "@casement/topology";
import { busyMarket, closingRecords, writeBids } from "../auctions.ts";
import { fromFile, topThree, totals, totalsSoFar, windows } from "../jobs.ts";
import type { Settings } from "../settings.ts";
import { contest, type Job, method, printOutcomes } from "./contest.ts";

const input = "bids.jsonl";

function job(name: string, node: TopologyNode, query: string): Job {
  return {
    name,
    inputs: [input],
    casement: { extension: "json", text: JSON.stringify(fromFile(input, node)) },
    flink: (folder) => `
      CREATE TABLE bids (auction STRING, bidder STRING, price DECIMAL(12, 2), channel STRING, \`time\` BIGINT
        ${node.type === "window" ? ", ts AS TO_TIMESTAMP_LTZ(`time`, 3), WATERMARK FOR ts AS ts - INTERVAL '1' SECOND" : ""})
        WITH ('connector' = 'filesystem', 'format' = 'json', 'path' = '${join(folder, input).replaceAll("'", "''")}');
      CREATE VIEW serious AS SELECT * FROM bids WHERE price >= 1000;
      ${query}`,
    asRow: ({ key, value }) => ({ auction: key, ...value }),
  };
}

function windowed(from: string, end = "window_end"): string {
  return `SELECT auction, window_start AS windowStart, ${end} AS windowEnd, count(*) AS bids, sum(price) AS total
    FROM TABLE(${from}) GROUP BY auction, window_start, window_end`;
}

const jobs = [
  job(
    "tumbling",
    totals(windows.tumbling),
    windowed("TUMBLE(TABLE serious, DESCRIPTOR(ts), INTERVAL '10' SECOND)"),
  ),
  job(
    "hopping",
    totals(windows.hopping),
    windowed("HOP(TABLE serious, DESCRIPTOR(ts), INTERVAL '5' SECOND, INTERVAL '20' SECOND)"),
  ),
  job(
    "session",
    totals(windows.session),
    // Flink's session ends a gap after its last record.
    windowed(
      "SESSION(TABLE serious PARTITION BY auction, DESCRIPTOR(ts), INTERVAL '3' SECOND)",
      "window_end - INTERVAL '3' SECOND",
    ),
  ),
  job(
    "aggregate",
    totalsSoFar,
    "SELECT auction, count(*) AS bids, sum(price) AS total FROM serious GROUP BY auction",
  ),
  job(
    "top",
    topThree,
    "SELECT * FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY auction ORDER BY price DESC) AS place FROM serious) WHERE place <= 3",
  ),
];

export async function benchFlink(settings: Settings): Promise<void> {
  console.log(method);
  const write = async (folder: string, bids: number) => {
    await writeBids(join(folder, input), bids, busyMarket);
    return { [input]: bids + closingRecords };
  };
  printOutcomes(await contest(jobs, write, settings), 3);
}
