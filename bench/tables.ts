// What tables cost, in CPU time of the engine alone. It runs as in a deployment, with inspection and checkpoints.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createEngine, linesBatch } from "@casement/engine";
import { chain } from "@casement/test-kit";
import { checkTopology, type JsonObject, type TopologyNode } from "@casement/topology";
import { quietMarket, writeBids } from "./auctions.ts";
import { inRounds, median, printTable, rounded, times } from "./figures.ts";
import { totals } from "./jobs.ts";

const BIDS = Number(process.env.BIDS ?? 1_000_000);
const SIZES = [10_000, 100_000, 1_000_000].filter((size) => size <= BIDS);
const REMOVALS = 5000;
/** About a second of work, which is how often a deployment takes a checkpoint. */
const CHECKPOINT_BYTES = 2 ** 26;
const BATCH_BYTES = 2 ** 18;

/** Gives a function that feeds lines to the nodes, and tells the microseconds that took and the results that came. */
function start(key: string, ...nodes: TopologyNode[]) {
  const source = { connector: "file", path: "in.jsonl", key, time: "time", timeUnit: "ms" };
  const { plan, problems } = checkTopology(
    chain({ id: "in", type: "source", config: source }, ...nodes, {
      id: "out",
      type: "sink",
      config: { connector: "kafka", topic: "out" },
    }),
  );
  if (plan === null) throw new Error(problems[0]?.message);
  let results = 0;
  const engine = createEngine(plan, { checkpoints: true, sinks: { out: () => results++ } });
  const lane = engine.openLane({ source: "in" });
  return (lines: Buffer) => {
    const [before, resultsBefore] = [process.cpuUsage(), results];
    for (let from = 0; from < lines.length; ) {
      const to = lines.indexOf("\n", from + BATCH_BYTES) + 1 || lines.length;
      lane.push(linesBatch(lines.subarray(from, to), (lane.position?.next ?? 1) + lane.buffered));
      lane.caughtUp(0);
      engine.advance({ nowMs: Date.now() });
      if (Math.floor(to / CHECKPOINT_BYTES) > Math.floor(from / CHECKPOINT_BYTES)) engine.checkpoint();
      from = to;
    }
    const { user, system } = process.cpuUsage(before);
    return { micros: user + system, results: results - resultsBefore };
  };
}

async function compareWithWindows(): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "casement-bench-"));
  await writeBids(join(folder, "bids.jsonl"), BIDS, quietMarket);
  const bids = readFileSync(join(folder, "bids.jsonl"));
  rmSync(folder, { recursive: true });

  const window = totals({ kind: "tumbling", size: "10s" });
  const jobs = {
    "tumbling window": window,
    "tumbling window, every update": { ...window, config: { ...window.config, emit: "updates" } },
    aggregate: { ...window, type: "aggregate", config: { aggregates: window.config.aggregates ?? [] } },
  } satisfies Record<string, TopologyNode>;
  const names = Object.keys(jobs) as (keyof typeof jobs)[];
  const runs = await inRounds(7, names, async (name) => start("auction", jobs[name])(bids));
  const rateOf = (name: keyof typeof jobs) => (BIDS * 1e6) / median(runs[name].map(({ micros }) => micros));
  printTable(
    ["count and sum by auction", "records a CPU second", "of the window's", "results"],
    names.map((name) => [
      name,
      rounded(rateOf(name)),
      times(rateOf(name) / rateOf("tumbling window")),
      rounded(runs[name][0]?.results ?? 0),
    ]),
  );
}

/** Loads `size` rows in a scattered order, and then deletes the highest again and again. */
function microsPerRemoval(node: TopologyNode, size: number): number {
  const feed = start("id", { id: "rows", type: "latest", config: { deleteWhen: "gone" } }, node);
  const lines = (count: number, row: (index: number) => JsonObject) =>
    Buffer.from(
      Array.from({ length: count }, (_, index) => JSON.stringify({ ...row(index), time: 1 })).join("\n"),
    );
  const remove = (from: number, count: number) =>
    feed(lines(count, (index) => ({ id: size - 1 - from - index, gone: true })));
  feed(lines(size, (index) => ({ id: (index * 7919) % size })));
  // The first scan of a store sorts its keys, once.
  remove(0, 1000);
  const { micros, results } = remove(1000, REMOVALS);
  if (results < REMOVALS) throw new Error("A removal changed nothing.");
  return micros / REMOVALS;
}

function removeHighest(): void {
  const nodes: TopologyNode[] = [
    {
      id: "max",
      type: "aggregate",
      config: { groupBy: {}, aggregates: [{ as: "id", fn: "max", of: "id" }] },
    },
    { id: "top", type: "top", config: { n: 10, orderBy: [{ by: "id", descending: true }] } },
  ];
  printTable(
    ["µs to remove the highest of", ...SIZES.map((size) => `${rounded(size)} rows`)],
    nodes.map((node) => [node.id, ...SIZES.map((size) => rounded(microsPerRemoval(node, size)))]),
  );
}

await compareWithWindows();
removeHighest();
