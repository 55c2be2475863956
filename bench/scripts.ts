// Scripts on the built-in engine, through `casement run`. Every figure covers a whole process, its start included.

import { createHash } from "node:crypto";
import { appendFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { chain } from "@casement/test-kit";
import { COMMAND } from "@casement/test-kit/runner";
import { inRounds, median, printTable, rounded, withSpread } from "./figures.ts";
import { measure } from "./run.ts";
import type { Settings } from "./settings.ts";

const keyCount = 90_000;
const recordsPerWrite = 10_000;

const counting = `const count = (ctx.store.get(record.key) ?? 0) + 1;
  ctx.store.put(record.key, count);`;
const each = (body: string) => `function process(record, ctx) {\n  ${body}\n}`;

const scripts = {
  "counts by key": each(counting),
  "counts by key, and forwards each count": each(`${counting} ctx.forward({ value: { count } });`),
  "sums a field by key": each(
    "ctx.store.put(record.key, (ctx.store.get(record.key) ?? 0) + record.value.amount);",
  ),
  "changes a field, and forwards the record": each("record.value.amount *= 2; ctx.forward(record);"),
  "counts by key, with an expiry and a timer": `${each(`
    ctx.store.put(record.key, (ctx.store.get(record.key) ?? 0) + 1, { expireAfter: "10m" });
    ctx.timers.set(record.key, record.timestamp + 300000);`)}
    function onTimer(timer, ctx) { ctx.forward({ value: ctx.store.get(timer.key) }); }`,
};

const uuidOf = (number: number) =>
  createHash("md5")
    .update(String(number))
    .digest("hex")
    .replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");

/** Of about 150 bytes each, a millisecond apart, with their keys in a scattered order. */
async function writePayments(path: string, records: number): Promise<void> {
  const keys = Array.from({ length: keyCount }, (_, number) => uuidOf(number));
  let seed = 1;
  const payment = (number: number) => {
    seed = (seed * 48_271) % 2_147_483_647;
    return JSON.stringify({
      customer: keys[seed % keyCount],
      time: 1_760_000_000_000 + number,
      amount: (seed % 99_991) / 100,
      currency: "EUR",
      merchant: `merchant-${seed % 997}`,
      channel: "online",
    });
  };
  for (let from = 0; from < records; from += recordsPerWrite) {
    const length = Math.min(recordsPerWrite, records - from);
    await appendFile(path, `${Array.from({ length }, (_, at) => payment(from + at)).join("\n")}\n`);
  }
}

export async function benchScripts({ folder, records: all, runs }: Settings): Promise<void> {
  const records = Math.ceil(all / 6);
  const [input, topology] = [join(folder, "payments.jsonl"), join(folder, "script.json")];
  await writePayments(input, records);
  const names = Object.keys(scripts) as (keyof typeof scripts)[];
  const usages = await inRounds(runs, names, async (name) => {
    const drawing = chain(
      { id: "in", type: "source", config: { connector: "file", path: input, key: "customer", time: "time" } },
      { id: "script", type: "script", config: { code: scripts[name] } },
      { id: "out", type: "sink", config: { connector: "table" } },
    );
    await writeFile(topology, JSON.stringify(drawing));
    return measure([COMMAND, "run", topology], records);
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
