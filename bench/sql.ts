// What a job loses by being drawn from SQL and not by hand.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { COMMAND } from "@casement/test-kit/runner";
import { busyMarket, closingRecords, writeBids } from "./auctions.ts";
import { againstAim, inRounds, median, printTable, withSpread } from "./figures.ts";
import { fromFile, topThree, totals, totalsSoFar, windows } from "./jobs.ts";
import { measure } from "./run.ts";
import type { Settings } from "./settings.ts";

const table = `CREATE TABLE bids (auction TEXT, bidder TEXT, price NUMERIC, channel TEXT, time TIMESTAMP)
  WITH (connector = 'file', path = 'bids.jsonl', time = 'time', grace = '1s');`;

const windowed = (
  from: string,
) => `SELECT auction, window_start, window_end, count(*) AS bids, sum(price) AS total
  FROM ${from} WHERE price >= 1000 GROUP BY auction, window_start, window_end`;

const jobs = [
  {
    name: "tumbling",
    node: totals(windows.tumbling),
    query: windowed("TUMBLE(bids, time, INTERVAL '10 seconds')"),
  },
  {
    name: "hopping",
    node: totals(windows.hopping),
    query: windowed("HOP(bids, time, INTERVAL '5 seconds', INTERVAL '20 seconds')"),
  },
  {
    name: "session",
    node: totals(windows.session),
    query: `WITH serious AS (SELECT * FROM bids WHERE price >= 1000)
      SELECT auction, window_start, window_end, count(*) AS bids, sum(price) AS total
      FROM SESSION(serious, time, INTERVAL '3 seconds') GROUP BY auction, window_start, window_end`,
  },
  {
    name: "aggregate",
    node: totalsSoFar,
    query:
      "SELECT auction, count(*) AS bids, sum(price) AS total FROM bids WHERE price >= 1000 GROUP BY auction",
  },
  {
    name: "top",
    node: topThree,
    query: `SELECT * FROM (SELECT *, row_number() OVER (PARTITION BY auction ORDER BY price DESC) AS place
      FROM bids WHERE price >= 1000) ranked WHERE place <= 3`,
  },
];

export async function benchSql({ folder, records, runs, isChosen }: Settings): Promise<void> {
  console.log("Records per CPU second of `casement run --final`, over the whole process:");
  await writeBids(join(folder, "bids.jsonl"), records, busyMarket);
  const rows: string[][] = [];
  for (const { name, node, query } of jobs.filter((job) => isChosen(job.name))) {
    await writeFile(join(folder, "job.json"), JSON.stringify(fromFile("bids.jsonl", node)));
    await writeFile(join(folder, "job.sql"), `${table}\n${query}`);
    const { json: byHand, sql: fromSql } = await inRounds(runs, ["json", "sql"], async (extension) => {
      const { cpuSeconds } = measure(
        [COMMAND, "run", join(folder, `job.${extension}`), "--final"],
        records + closingRecords,
      );
      return records / cpuSeconds;
    });
    rows.push([
      name,
      withSpread(byHand),
      withSpread(fromSql),
      againstAim(median(fromSql) / median(byHand), 0.8),
    ]);
  }
  printTable(["job", "drawn by hand", "from SQL", "ratio"], rows);
}
