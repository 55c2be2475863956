// `casement run` on files, beside programs that only parse them. Every figure covers a whole process, its start included.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { COMMAND } from "@casement/test-kit/runner";
import type { JsonObject } from "@casement/topology";
import { busyMarket, closingRecords, quietMarket, writeBids } from "./auctions.ts";
import { againstAim, inRounds, median, printTable, rounded, times, withSpread } from "./figures.ts";
import { fromFile, totals, windows } from "./jobs.ts";
import { measure, type Usage } from "./run.ts";
import type { Settings } from "./settings.ts";

async function runWindow(path: string, bids: number, window: JsonObject): Promise<Usage> {
  await writeFile(`${path}.topology.json`, JSON.stringify(fromFile(path, totals(window))));
  return measure([COMMAND, "run", `${path}.topology.json`], bids + closingRecords);
}

const medianOf = (runs: Usage[], figure: keyof Usage) => median(runs.map((run) => run[figure]));

const formats = [
  { name: "JSON Lines", file: "bids.jsonl", bare: "parse-only.js", aim: 3 },
  { name: "CSV", file: "bids.csv", bare: "parse-csv-only.js", aim: 2 },
];

export async function benchFiles({ folder, records, runs }: Settings): Promise<void> {
  console.log(
    "Records per CPU second, for a filter and a tumbling window, beside a split and JSON.parse, or papaparse:",
  );
  const rows: string[][] = [];
  for (const { name, file, bare, aim } of formats) {
    const path = join(folder, file);
    await writeBids(path, records, busyMarket);
    const usages = await inRounds(runs, ["bare", "casement"], async (who) =>
      who === "bare"
        ? measure([fileURLToPath(new URL(bare, import.meta.url)), path], records + closingRecords)
        : runWindow(path, records, windows.tumbling),
    );
    rows.push([
      name,
      ...[usages.bare, usages.casement].map((own) => withSpread(own.map((run) => records / run.cpuSeconds))),
      againstAim(medianOf(usages.bare, "cpuSeconds") / medianOf(usages.casement, "cpuSeconds"), aim),
      rounded(medianOf(usages.casement, "peakMb")),
    ]);
  }
  printTable(["format", "parsing alone", "Casement", "ratio", "peak MB"], rows);
}

/** That neither overlapping windows nor a long file cost more than their share. */
export async function benchScaling({ folder, records, runs }: Settings): Promise<void> {
  const [small, large] = [join(folder, "small.jsonl"), join(folder, "large.jsonl")];
  const few = Math.round(records / 3);
  await writeBids(small, few, quietMarket);
  await writeBids(large, few * 10, quietMarket);

  // Hopping windows reach 59 s past each end of the data, so slightly shorter tumbling ones are as many.
  const spanSeconds = few / quietMarket.bidsPerSecond;
  const asManyMs = Math.round((1000 * spanSeconds) / (spanSeconds + 59));
  const groupBy = "floor(price) % 1000";
  const pairs: Record<string, [() => Promise<Usage>, () => Promise<Usage>]> = {
    "hopping with 60 windows a record, over tumbling with as many results": [
      () => runWindow(small, few, { kind: "hopping", size: "60s", advance: "1s", groupBy }),
      () => runWindow(small, few, { kind: "tumbling", size: asManyMs, groupBy }),
    ],
    "ten times the records": [
      () => runWindow(large, few * 10, windows.tumbling),
      () => runWindow(small, few, windows.tumbling),
    ],
  };
  const rows: string[][] = [];
  for (const [name, [one, other]] of Object.entries(pairs)) {
    const usages = await inRounds(runs, ["one", "other"], (which) => (which === "one" ? one() : other()));
    const ratio = (figure: keyof Usage) =>
      times(medianOf(usages.one, figure) / medianOf(usages.other, figure));
    rows.push([name, ratio("results"), ratio("cpuSeconds"), ratio("peakMb")]);
  }
  printTable(["work", "results", "CPU time", "memory"], rows);
}
