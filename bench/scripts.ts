// Scripts on the built-in engine, through `casement run`. Every figure covers a whole process, its start included.

import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { chain } from "@casement/test-kit";
import { COMMAND } from "@casement/test-kit/runner";
import { busyMarket, closingRecords, writeBids } from "./auctions.ts";
import { inRounds, median, printTable, rounded, withSpread } from "./figures.ts";
import { measure } from "./run.ts";
import type { Settings } from "./settings.ts";

const counting = `const count = (ctx.store.get(record.key) ?? 0) + 1;
  ctx.store.put(record.key, count);`;
const each = (body: string) => `function process(record, ctx) {\n  ${body}\n}`;

const scripts = {
  "counts by key": each(counting),
  "counts by key, and forwards each count": each(`${counting} ctx.forward({ value: { count } });`),
  "sums a field by key": each(
    "ctx.store.put(record.key, (ctx.store.get(record.key) ?? 0) + record.value.price);",
  ),
  "changes a field, and forwards the record": each("record.value.price *= 2; ctx.forward(record);"),
  "counts by key, with an expiry and a timer": `${each(`
    ctx.store.put(record.key, (ctx.store.get(record.key) ?? 0) + 1, { expireAfter: "10m" });
    ctx.timers.set(record.key, record.timestamp + 300000);`)}
    function onTimer(timer, ctx) { ctx.forward({ value: ctx.store.get(timer.key) }); }`,
};

export async function benchScripts({ folder, records: all, runs }: Settings): Promise<void> {
  const records = Math.ceil(all / 6);
  const [input, topology] = [join(folder, "bids.jsonl"), join(folder, "script.json")];
  await writeBids(input, records, busyMarket);
  const names = Object.keys(scripts) as (keyof typeof scripts)[];
  const usages = await inRounds(runs, names, async (name) => {
    const drawing = chain(
      { id: "in", type: "source", config: { connector: "file", path: input, key: "auction", time: "time" } },
      { id: "script", type: "script", config: { code: scripts[name] } },
      { id: "out", type: "sink", config: { connector: "table" } },
    );
    await writeFile(topology, JSON.stringify(drawing));
    return measure([COMMAND, "run", topology], records + closingRecords);
  });
  printTable(
    ["a script that", "results", "records per CPU second"],
    names.map((name) => [
      name,
      rounded(median(usages[name].map(({ results }) => results))),
      withSpread(usages[name].map(({ cpuSeconds }) => records / cpuSeconds)),
    ]),
  );
}
