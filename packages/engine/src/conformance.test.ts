import { readdirSync, readFileSync } from "node:fs";
import { nodesOfType } from "@casement/topology";
import { describe, expect, test } from "vitest";
import { linesBatch } from "./index.ts";
import { Driver } from "./testing/driver.ts";
import { asMultiset } from "./testing/rows.ts";

const root = new URL("../../../conformance/", import.meta.url);
const cases = readdirSync(root, { withFileTypes: true }).filter((entry) => entry.isDirectory());

test("finds the cases", () => expect(cases.length).toBeGreaterThanOrEqual(58));

describe.each(cases.map((entry) => entry.name))("%s", (name) => {
  const read = (file) => readFileSync(new URL(`${name}/${file}`, root));
  const parse = (file) =>
    String(read(file))
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  const expected = asMultiset(parse("expected.jsonl"));

  const asBytes = (path) => linesBatch(read(path));
  const asValues = (path) => ({ count: parse(path).length, values: parse(path), positions: 1 });

  function run(batchOf, limit = Infinity) {
    const driver = new Driver(JSON.parse(String(read("topology.json"))));
    for (;;) {
      for (const { id, connector } of nodesOfType(driver.plan, "source")) {
        driver.lane(id).push(batchOf(connector.path));
        driver.lane(id).end();
      }
      if (driver.advance({ limit }).stop === "ended") return driver.finish();
      driver.restart();
    }
  }

  test("gives the results of Kafka Streams, from bytes and from decoded values", () => {
    expect(asMultiset(run(asBytes).output)).toEqual(expected);
    expect(asMultiset(run(asValues).output)).toEqual(expected);
  });

  test("gives the same rows in the same order, and the same counts, when it is stopped and resumed", () => {
    const whole = run(asBytes);
    // A short case is stopped after every record.
    const resumed = run(asBytes, Math.ceil(whole.engine.metrics().read / 25));
    expect(resumed.output).toEqual(whole.output);
    const counts = ({ engine }) =>
      JSON.stringify(engine.metrics(), (key, value) => (key === "stateBytes" ? 0 : value));
    expect(counts(resumed)).toEqual(counts(whole));
  });
});
