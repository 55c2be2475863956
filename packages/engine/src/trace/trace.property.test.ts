import { node } from "@casement/test-kit";
import { Dice } from "@casement/topology";
import fc from "fast-check";
import { expect, test } from "vitest";
import { pageOfTrace, sampleHistory, savedTestOfTrace, trace } from "../index.ts";
import { loadScriptHost } from "../operators/script/host.ts";
import { count, sink, source, through, topology } from "../testing/driver.ts";
import { KINDS, randomStages } from "../testing/random-events.ts";
import { outputOf, randomFollower, randomRecords, randomRoot } from "../testing/random-tables.ts";
import { RecordingDriver } from "../testing/recorded-history.ts";
import { runs, untidyStream, windowConfig, windowSettings, windowShapes } from "../testing/streams.ts";

const scriptHost = await loadScriptHost();
const seeds = fc.noShrink(fc.integer({ min: 1, max: 2 ** 30 }));
/** Without records to spare, a trace begins as late as it can, and has to find out when that is too late. */
const tight = { searchRecords: 0 };
const sorted = (ids) => [...new Set([ids].flat(Infinity))].filter((id) => id !== null).sort((a, b) => a - b);
const some = (items, most) =>
  [...items.entries()].filter(([index]) => index % Math.ceil(items.length / most) === 0);

test.each(Object.keys(windowShapes))(
  "a %s window is traced to just the records that it collected",
  async (kind) => {
    const settings = fc.record({ ...windowSettings, clock: fc.constantFrom("shared", "shared", "key") });
    const property = fc.asyncProperty(
      windowShapes[kind],
      settings,
      fc.record({ grace: windowSettings.grace, emit: windowSettings.emit }),
      untidyStream,
      async (shape, more, edit, steps) => {
        const aggregates = [count, { as: "ids", fn: "collect", of: "id" }];
        const version = (changes) =>
          through("window", windowConfig({ kind, ...shape, ...more, ...changes, aggregates }));
        const driver = new RecordingDriver(version({}));
        for (const [id, { record, restart }] of steps.entries()) {
          driver.send("in", { ...record, id });
          if (restart) driver.restart(version(id % 2 === 0 ? edit : {}));
          else if (id % 7 === 0) driver.pin();
        }
        const history = driver.send("in").finish().pin().history();
        const results = driver.output.filter((row) => row.sink === "out");
        for (const [index, { key, value }] of some(results, 4)) {
          const queries = [{ type: "sinkRow", node: "out", number: index + 1 }];
          if (more.emit === "final" && edit.emit === "final")
            queries.push({
              type: "window",
              node: "node",
              key,
              start: value.windowStart,
              end: value.windowEnd,
            });
          for (const query of queries) {
            const answer = await trace(history, { ...query, expected: value }, tight);
            expect(answer).toMatchObject({ complete: true, checked: "result" });
            if (value.retracted) continue;
            const { records, total } = pageOfTrace(answer);
            expect(total).toBe(value.n);
            expect(sorted(records.map((record) => record.value.id))).toEqual(sorted(value.ids));
            expect(records.map(({ origin }) => origin.line)).toEqual(
              records.map((record) => record.value.id + 1),
            );
          }
        }
      },
    );
    await fc.assert(property, runs(15));
  },
);

/** "a" is a file, and "b" takes posts, which get the time of their arrival. */
function playEvents(dice, stages, isUntidy = false) {
  const sources = [
    source("a", { idleAfter: 0 }),
    node("b", "source", { connector: "http", key: "k", idleAfter: 0 }),
  ];
  const document = topology(
    [...sources, ...stages.nodes, sink("out"), sink("posts")],
    [...stages.edges, `${stages.output}>out`, "b>posts"],
  );
  const driver = new RecordingDriver(document, { scriptHost });
  for (let id = 0; id < 40; id++) {
    driver.nowMs += 1 + dice.below(300);
    const t = driver.nowMs - (isUntidy && dice.chance(0.3) ? dice.below(2500) : 0);
    const value = { k: "xxyz"[dice.below(4)], v: dice.below(4), t, ids: [id] };
    driver.send(dice.chance(0.7) ? "a" : "b", value);
    if (dice.chance(0.1)) {
      driver.nowMs += 700 + dice.below(2000);
      driver.send("a");
    }
    if (dice.chance(0.1)) driver.pin();
    else if (dice.chance(0.06)) driver.restart();
  }
  return driver.send("a").finish().pin();
}

function idsIn({ records }) {
  const reached = new Set([0]);
  for (const id of reached) for (const input of records[id].inputs) if (!input.note) reached.add(input.id);
  return sorted([...reached].flatMap((id) => (records[id].origin ? records[id].value.ids : [])));
}

test("each result, computed again from its traced records alone, is the same, and it has no record that it is not from", async () => {
  const checked = new Set();
  let run = 0;
  const property = fc.asyncProperty(seeds, async (seed) => {
    const dice = new Dice(seed, 0);
    const stages = randomStages(dice, run++);
    const driver = playEvents(dice, stages);
    const results = driver.output.filter((row) => row.sink === "out");
    for (const [index, result] of some(results, 3)) {
      const answer = await trace(
        driver.history(),
        { type: "sinkRow", node: "out", number: index + 1 },
        tight,
      );
      const about = `${stages.kinds}, result ${index + 1}`;
      expect(answer, about).toMatchObject({
        reason: null,
        checked: "counts",
        result: { value: result.value },
      });
      expect(idsIn(answer), about).toEqual(sorted(result.value.ids));
      // A record brings all of its items along, also those that an earlier match had used up.
      if (/flatten.*(pattern|timedOut)/.test(about)) continue;
      const { expected } = savedTestOfTrace(answer, driver.plan, { nowMs: driver.nowMs, scriptHost });
      expect(expected, about).toContainEqual(result);
      for (const kind of stages.kinds) checked.add(kind);
    }
  });
  await fc.assert(property, runs(68));
  expect([...checked].sort()).toEqual(KINDS);
});

// These can't be computed again from their records alone: whether one was late depends on the others.
test("a result of records that came out of order is traced to just those that it is from", async () => {
  let run = 0;
  const property = fc.asyncProperty(seeds, async (seed) => {
    const dice = new Dice(seed, 0);
    const stages = randomStages(dice, run++);
    const driver = playEvents(dice, stages, true);
    for (const [index, expected] of some(driver.values(), 2)) {
      const answer = await trace(
        driver.history(),
        { type: "sinkRow", node: "out", number: index + 1, expected },
        tight,
      );
      expect([answer.reason, idsIn(answer)], `${stages.kinds}`).toEqual([null, sorted(expected.ids)]);
    }
  });
  await fc.assert(property, runs(34));
});

test("a search finds a record in just the results that are made of it", async () => {
  let run = 0;
  const property = fc.asyncProperty(seeds, async (seed) => {
    const dice = new Dice(seed, 0);
    const stages = randomStages(dice, run++);
    const driver = playEvents(dice, stages);
    const id = dice.below(40);
    const answer = await trace(driver.history(), { type: "record", field: "ids", value: [id] });
    const found = answer.matches[0].results.flatMap(({ query }) =>
      query.node === "out" ? query.number : [],
    );
    const results = driver.output.filter((row) => row.sink === "out");
    const numbers = results.flatMap(({ value }, index) => (sorted(value.ids).includes(id) ? index + 1 : []));
    expect(answer.matches).toHaveLength(1);
    expect(
      answer.complete ? numbers : numbers.filter((number) => found.includes(number)),
      `${stages.kinds}`,
    ).toEqual(found);
  });
  await fc.assert(property, runs(34));
});

test("each row of a table, computed again from its traced records alone, is the same", async () => {
  let checked = 0;
  const property = fc.asyncProperty(seeds, async (seed) => {
    const dice = new Dice(seed, 0);
    const tables = [randomRoot(dice, "t0")];
    /** The root stays, and so keeps its state. What follows it is rebuilt. */
    const version = () => {
      tables.length = 1;
      for (let left = dice.below(4); left > 0; left--)
        tables.push(randomFollower(dice, `t${tables.length}`, tables));
      const nodes = [source("in"), ...tables.flatMap((table) => table.nodes), sink("out")];
      return topology(nodes, [...tables.flatMap(({ edges }) => edges), `${outputOf(tables.at(-1))}>out`]);
    };
    const driver = new RecordingDriver(version());
    for (const record of randomRecords(dice, 30)) {
      if (dice.chance(0.1)) driver.pin();
      else if (dice.chance(0.06)) driver.restart(dice.chance(0.5) ? version() : undefined);
      driver.send("in", record);
    }
    const history = driver.pin().history();
    for (const [, { key, value }] of some(driver.inspect("rows", { node: "out" }).rows, 3)) {
      const query = { type: "row", node: "out", key, expected: value };
      const answer = await trace(history, query, tight);
      const about = `${tables.map(({ kind }) => kind)}, row ${key}`;
      expect(answer, about).toMatchObject({ reason: null, checked: "result" });
      // An event of `changes` is also from the row before. Alone, that may keep a place which it had lost to others.
      if (/top.*changes,/.test(about.replace(", row", ""))) continue;
      // Such a row's key counts the records before it, of which it is not made.
      if (tables[0].kind === "all") continue;
      const { inputs, now } = savedTestOfTrace(answer, driver.plan, { nowMs: driver.nowMs });
      const again = await trace(sampleHistory(driver.plan, inputs, { nowMs: now }), {
        ...query,
        expected: undefined,
      });
      expect(again.result?.value, about).toEqual(value);
      checked++;
    }
  });
  await fc.assert(property, runs(50));
  expect(checked).toBeGreaterThan(60);
});
