import { isDeepStrictEqual } from "node:util";
import { createEngine, feedSample, type Metrics } from "@casement/engine";
import { checkTopology, generateRecord, type Json, nodesOfType, type Topology } from "@casement/topology";
import type { Poster } from "./poster.ts";
import { START_MS } from "./topologies.ts";

type Result = { windowStart: number; n: number };

/** Compares with an undisturbed run over as many generated records as the deployment says it has read. */
export function checkGenerated(topology: Topology, metrics: Metrics, results: Json[]): string[] {
  const { plan } = checkTopology(topology);
  if (plan === null) return ["its topology is invalid"];
  const inputs = nodesOfType(plan, "source").map(({ id, connector }) => {
    const length = metrics.nodes[id]?.in ?? 0;
    if (connector.kind !== "generator") throw new Error(`"${id}" is no generator.`);
    return [id, Array.from({ length }, (_, index) => generateRecord(connector, START_MS, index))];
  });
  const expected: Json[] = [];
  const engine = createEngine(plan, {
    inspection: false,
    sinks: { file: ({ value }) => expected.push(value) },
  });
  const nowMs = Date.now();
  for (const lane of feedSample(engine, plan, Object.fromEntries(inputs), nowMs)) lane.end();
  while (engine.advance({ nowMs }).processed > 0);

  const totals = ({ read, written, dropped }: Metrics) => ({ read, written, dropped });
  return [
    ...differences("totals", totals(metrics), totals(engine.metrics())),
    ...differences("results", results, expected),
  ];
}

export function checkPosted(poster: Poster, metrics: Metrics, results: Result[]): string[] {
  const counts = new Map<number, number>();
  for (const { windowStart, n } of results) counts.set(windowStart, (counts.get(windowStart) ?? 0) + n);
  return [
    ...differences("records read", metrics.read, poster.accepted),
    ...differences("counts per window", [...counts], [...poster.closedCounts()]),
  ];
}

function differences(what: string, found: unknown, expected: unknown): string[] {
  if (Array.isArray(expected) && expected.length === 0) return [`there were no ${what} to compare`];
  if (isDeepStrictEqual(found, expected)) return [];
  const show = (value: unknown): string =>
    Array.isArray(value) ? `${value.length} of them` : JSON.stringify(value);
  return [`its ${what} differ: ${show(found)}, where ${show(expected)} were expected`];
}
