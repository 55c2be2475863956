import { chain, fileSource, tableSink } from "@casement/test-kit";
import { expect, test } from "vitest";
import { healthOf } from "./health.ts";

test.each([
  [{ follow: true }, ["in"]],
  [{ follow: true, speed: 10 }, []],
  [{}, []],
])("a file with %j can fall behind at %j", (config, sources) => {
  const version = { number: 1, topology: chain(fileSource(config), tableSink()) };
  const report = { lanes: { in: [{ partition: null, at: 0, end: 9, state: "reading" }] } };
  expect(Object.keys(healthOf("Test", version, { report, state: "running", restarts: 0 }).lanes)).toEqual(
    sources,
  );
});
