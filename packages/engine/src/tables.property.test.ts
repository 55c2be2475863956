import { canonicalJson, Dice } from "@casement/topology";
import { DuckDBInstance } from "@duckdb/node-api";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { Driver, sink, source, topology } from "./testing/driver.ts";
import {
  outputOf,
  randomFollower,
  randomRecords,
  randomRoot,
  type TableNode,
} from "./testing/random-tables.ts";
import { asMultiset } from "./testing/rows.ts";
import { runs } from "./testing/streams.ts";

const STEPS = 36;
const EDIT_AT = 24;

function documentOf(tables: TableNode[]) {
  const nodes = tables.flatMap(({ id, nodes }) => [...nodes, sink(`${id}Sink`)]);
  const edges = tables.flatMap((table) => [...table.edges, `${outputOf(table)}>${table.id}Sink`]);
  return JSON.parse(JSON.stringify(topology([source("in", { timeUnit: "ms" }), ...nodes], edges)));
}

/** Gives each table's rows after any step, as DuckDB works them out. */
async function ask(database, records, tables: TableNode[]) {
  const cell = (value) => (typeof value === "string" ? `'${value}'` : String(value));
  const values = records.map(
    ({ k, t, gone, a, b, c }, index) => `(${[index, k, t, gone, a, b, c].map(cell)})`,
  );
  const columns = "step int, key varchar, a decimal(30, 2), b varchar, c bigint, x varchar";
  await database.run(`create or replace table events as select *, null::varchar as x
    from (values ${values}) input(arrival, key, t, gone, a, b, c) join range(${records.length}) steps(step) on arrival <= step`);
  const found = new Map<string, object[]>();
  for (const { id, sql } of tables) {
    await database.run(`create or replace table ${id} (${columns}); insert into ${id} ${sql}`);
    const result = await database.runAndReadAll(`select step, key, a::double, b, c::int, x from ${id}`);
    for (const [step, key, a, b, c, x] of result.getRows()) {
      const place = `${id} ${step}`;
      found.set(place, [...(found.get(place) ?? []), { key, a, b, c, x: JSON.parse(x) }]);
    }
  }
  return (id: string, step: number) => asMultiset(found.get(`${id} ${step}`) ?? []);
}

const comparable = (rows) =>
  asMultiset(rows.map(({ key, value: { a = null, b = null, c = null, x = null } }) => ({ key, a, b, c, x })));

/** Applies a step's output to what each sink has been told, and checks that it is one real change for a key at most. */
function applyChanges(told: Map<string, Map<string, unknown>>, output, timestamp: number) {
  const changed = new Set(output.map(({ sink, key }) => `${sink} ${key}`));
  expect(changed.size, "keys that changed").toBe(output.length);
  for (const change of output) {
    const rows = told.get(change.sink) ?? new Map();
    told.set(change.sink, rows);
    if (
      change.timestamp !== timestamp ||
      canonicalJson(rows.get(change.key) ?? null) === canonicalJson(change.value)
    )
      expect.fail(`This change is none, or is not at ${timestamp}: ${JSON.stringify(change)}`);
    if (change.value === null) rows.delete(change.key);
    else rows.set(change.key, change.value);
  }
}

test(
  "after every step, restart and edit, each table of a random graph is what SQL gives",
  async () => {
    const instance = await DuckDBInstance.create(":memory:", {
      threads: "1",
      autoinstall_known_extensions: "false",
    });
    const database = await instance.connect();
    onTestFinished(() => instance.closeSync());

    const property = fc.asyncProperty(fc.noShrink(fc.noBias(fc.nat())), async (seed) => {
      const dice = new Dice(seed, 0);
      const records = randomRecords(dice, STEPS);
      const first = [randomRoot(dice, "n0"), randomRoot(dice, "n1")];
      while (first.length < 6) first.push(randomFollower(dice, `n${first.length}`, first));
      // The edit gives one node other settings and inputs, and adds one behind the running ones.
      const at = 2 + dice.below(first.length - 2);
      const second = first.slice(0, at);
      second.push(randomFollower(dice, `n${at}`, second, first[at].kind));
      for (const table of first.slice(at + 1)) {
        const moved = (edge: string) =>
          edge.replace(new RegExp(`^n${at}(\\.\\w+)?>`), `${outputOf(second[at])}>`);
        second.push({ ...table, edges: table.edges.map(moved) });
      }
      second.push(randomFollower(dice, "added", second));

      const driver = new Driver(documentOf(first), {
        yielding: dice.chance(0.3),
        spilling: dice.chance(0.1),
      });
      const told = new Map();
      let [tables, expected] = [first, await ask(database, records, first)];
      const check = (step: number, timestamp: number) => {
        applyChanges(told, driver.output.splice(0), timestamp);
        for (const { id, port } of tables) {
          const sent = Array.from(told.get(`${id}Sink`) ?? [], ([key, value]) => ({ key, value }));
          const shown = driver.inspect("table", { node: id, port, limit: 1e6 }).rows;
          const wanted = expected(id, step);
          if ([sent, shown].every((rows) => String(comparable(rows)) === String(wanted))) continue;
          const context = `${id} after step ${step} of ${JSON.stringify(documentOf(tables))}`;
          expect({ sent: comparable(sent), shown: comparable(shown) }, context).toEqual({
            sent: wanted,
            shown: wanted,
          });
        }
      };

      // A row that is there over no input comes before any record.
      applyChanges(told, driver.send("in").output.splice(0), 0);
      for (const [step, record] of records.entries()) {
        driver.send("in", record);
        check(step, record.t);
        if (dice.chance(0.05)) driver.restart();
        if (step !== EDIT_AT) continue;
        driver.restart(documentOf(second));
        if (dice.chance(0.5)) driver.restart();
        driver.send("in");
        [tables, expected] = [second, await ask(database, records, second)];
        check(step, Math.max(...records.slice(0, step + 1).map(({ t }) => t)));
      }
      expect(driver.finish().output).toEqual([]);
    });
    await fc.assert(property, runs(18));
  },
  60_000 * Number(process.env.CASEMENT_FUZZ ?? 1),
);
