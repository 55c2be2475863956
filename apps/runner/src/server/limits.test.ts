import { once } from "node:events";
import { readFileSync } from "node:fs";
import { MAX_DEPTH } from "@casement/engine";
import { maxBatchBytes } from "@casement/kafka-client";
import { sqlLimits } from "@casement/sql";
import { chain, node, times } from "@casement/test-kit";
import { bearer } from "@casement/test-kit/runner";
import { defaultDeploySettings, limits, nestingOf, stringifyJson, tileLimits } from "@casement/topology";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { WebSocket } from "ws";
import { maxRecordBytes } from "../connectors/file/formats/framing.ts";
import { SAVEPOINT_POST_BYTES } from "../connectors/spool/segments.ts";
import { KEPT_SAVEPOINTS } from "../control/deployments/stored/savepoints.ts";
import { SAMPLE_RECORDS } from "../control/samples/sample.ts";
import { MOST_SEGMENTS } from "../engines/builtin/history/shelf.ts";
import { MAX_INGEST_BYTES, megabytes, runnerLimits } from "../platform/limits.ts";
import { rateLimit } from "./access/rate-limit.ts";
import { collect, lower, refusal, startRunner, tokens, VIEWER } from "./testing/runner.ts";
import { at, postedCounts } from "./testing/topologies.ts";

const json = { "content-type": "application/json" };

async function openSocket(url) {
  const socket = new WebSocket(`${url.replace("http", "ws")}/trpc`);
  await once(socket, "open");
  return socket.on("error", () => {});
}

test("refuses what is too large or too deep, and a deployment goes on", async () => {
  const { api, create, deploy, http, post, until, url } = await startRunner();
  const id = await deploy(postedCounts());

  const large = { ...postedCounts(), description: "x".repeat(5_000_000) };
  await expect(create(large)).rejects.toMatchObject(refusal("PAYLOAD_TOO_LARGE", /5 MB/));
  const crowded = chain(...times(1001, (index) => node(`n${index}`, "filter", { where: "true" })));
  await expect(create(crowded)).rejects.toMatchObject(refusal("BAD_REQUEST", /1,?000/));

  const deep = `{"topology":${"[".repeat(100_000)}${"]".repeat(100_000)}}`;
  for (const [path, body] of [
    ["/api/v1/deployments", deep],
    ["/trpc/topologies.create", JSON.stringify(deep)],
  ]) {
    const reply = await http("POST", path, { body, headers: json });
    expect(reply).toMatchObject({ status: 400, text: expect.stringContaining("nested more than") });
  }
  await expect(api.topologies.import.mutate({ text: deep })).rejects.toMatchObject(refusal("BAD_REQUEST"));

  const huge = " ".repeat(runnerLimits.requestBytes + 1);
  const reply = await http("POST", "/trpc/topologies.create", { body: huge, headers: json });
  expect(reply).toMatchObject({ status: 413, text: expect.stringContaining("32 MB") });
  const socket = await openSocket(url);
  socket.send(huge);
  await new Promise((resolve) => socket.on("close", resolve));

  await post(id, at("a", 1));
  await until(id, { state: "running", restarts: 0, metrics: { read: 1 } });
});

test("limits each token's rate by itself, and wrong tokens lock nobody out", async () => {
  lower("requestsPerSecond", 0.001);
  lower("requestBurst", 3);
  lower("failedSignInsPerMinute", 0.001);
  const { api, http } = await startRunner({ tokens });
  const statusAs = async (token) => (await http("GET", "/metrics", { headers: bearer(token) })).status;

  for (let call = 0; call < 3; call++) await api.topologies.list.query();
  await expect(api.topologies.list.query()).rejects.toMatchObject(refusal("TOO_MANY_REQUESTS"));
  expect(await http("GET", "/metrics")).toMatchObject({ status: 429, headers: { "retry-after": "1" } });
  expect([await statusAs("wrong"), await statusAs(VIEWER)]).toEqual([429, 200]);
});

test("a rate limit allows its burst, and then fills up again", () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const allows = rateLimit(10, 2);
  const allowsAfter = (ms) => {
    vi.advanceTimersByTime(ms);
    return allows("a");
  };
  expect([0, 0, 0, 99, 2, 0].map(allowsAfter)).toEqual([true, true, false, false, true, false]);
});

test("limits subscriptions, sockets and deployments, and gives the room back", async () => {
  lower("sockets", 1);
  lower("deployments", 1);
  const { connect, create, url } = await startRunner();
  const { api } = connect();
  const watchers = times(runnerLimits.subscriptionsPerSocket + 1, () => collect(api.deployments.watchList));
  await expect
    .poll(() => watchers.flatMap(({ errors }) => errors))
    .toMatchObject([refusal("TOO_MANY_REQUESTS")]);
  for (const watcher of watchers) watcher.stop();
  await api.topologies.list.query();
  await expect.poll(collect(api.deployments.watchList).latest).toEqual([]);
  await expect(openSocket(url)).rejects.toThrow("429");

  const [first, second] = [await create(postedCounts()), await create(postedCounts())];
  await api.deployments.deploy.mutate({ id: first });
  await expect(api.deployments.deploy.mutate({ id: second })).rejects.toMatchObject(
    refusal("CONFLICT", /at most 1/),
  );
  await api.deployments.stop.mutate({ id: first });
  await api.deployments.deploy.mutate({ id: second });
});

test("closes a socket that keeps asking and never reads", async () => {
  lower("unreadBytesPerSocket", 1_000_000);
  const { api, create, url } = await startRunner();
  const id = await create(postedCounts());
  await api.samples.pin.mutate({ id, node: "in", records: [{ value: "x".repeat(2_000_000) }] });
  const socket = await openSocket(url);
  socket.pause();

  const params = { path: "samples.pinned", input: stringifyJson({ id }) };
  const ask = () => {
    socket.send(JSON.stringify({ id: 1, method: "query", params }));
    return socket.readyState;
  };
  await expect.poll(ask, { interval: 10 }).not.toBe(WebSocket.OPEN);
});

test("no input makes a procedure fail unexpectedly or a deployment crash", async () => {
  const { connect, deploy, logs, post, status } = await startRunner();
  const id = await deploy(postedCounts());
  await post(id, at("a", 1, 20));
  const { api } = connect();
  const odd = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom("__proto__", "constructor", -1, 1e300, 2n ** 70n),
  );
  const often = (...values) => fc.oneof({ arbitrary: fc.constantFrom(...values), weight: 5 }, odd);
  const some = (fields) => fc.record(fields, { requiredKeys: Object.keys(fields).slice(0, 2) });
  const query = some({
    type: often(
      "timeline",
      "window",
      "series",
      "clock",
      "drops",
      "join",
      "records",
      "rows",
      "silence",
      "script",
    ),
    node: often("in", "counts", "out"),
    ...Object.fromEntries(["from", "limit", "start", "top"].map((name) => [name, often(0, 1, 2 ** 40)])),
    ...Object.fromEntries(["key", "sort", "port", "aggregate"].map((name) => [name, often("a", "toString")])),
  });
  const config = some({
    connector: often("file", "generator", "http"),
    with: often("table"),
    path: odd,
    key: odd,
  });
  const nodes = fc.array(some({ id: often("a", "b"), type: often("source", "join"), config }), {
    maxLength: 3,
  });
  const edges = fc.array(
    some({ from: often("a", "b"), to: often("a", "b"), toPort: often("left", "right") }),
  );
  const topology = fc.record({ format: often(1), name: often("A"), nodes, edges });

  const outcomes = new Set();
  for (const [call, input] of [
    [api.deployments.inspect.query, fc.record({ id: often(id), query: fc.oneof(query, query, odd) })],
    [api.samples.take.mutate, fc.record({ topology, limit: often(5) })],
    [api.topologies.create.mutate, fc.record({ topology })],
    [api.versions.get.query, fc.record({ id: often(id), version: odd })],
    [api.files.delete.mutate, fc.record({ path: odd })],
    [api.connections.save.mutate, some({ kind: often("http"), name: often("a"), origin: odd, headers: odd })],
  ]) {
    for (const each of fc.sample(input, { seed: 8, numRuns: 150 })) {
      outcomes.add(
        await call(each).then(
          () => "done",
          (error) => error.data.code,
        ),
      );
    }
  }
  expect(logs.filter(({ level }) => level >= 50)).toEqual([]);
  expect([...outcomes].sort()).toEqual(["BAD_REQUEST", "NOT_FOUND", "done"]);
  expect(await status(id)).toMatchObject({ state: "running", restarts: 0 });
});

test("measures the depth of any JSON text as that of its value", () => {
  const depthOf = (value) =>
    typeof value === "object" && value !== null ? 1 + Math.max(0, ...Object.values(value).map(depthOf)) : 0;
  const tricky = fc.string({ unit: fc.constantFrom("[", "]", "{", '"', "\\") });
  fc.assert(
    fc.property(fc.tuple(tricky, fc.jsonValue(), tricky), (value) => {
      const text = JSON.stringify(value);
      expect(nestingOf(text)).toBe(depthOf(value));
    }),
    { seed: 8, numRuns: 500 },
  );
});

test("the manual states the limits that hold", () => {
  const manual = readFileSync(new URL("../../../../docs/limits.md", import.meta.url), "utf8");
  const stated = [...manual.matchAll(/\| (\d[^|]*) \|$/gm)].map(([, limit]) => limit);
  const of = (source, names) =>
    names.split(" ").map((name) => (name.includes("Bytes") ? megabytes(source[name]) : source[name]));
  const actual = [
    `${limits.documentBytes / 1e6} MB`,
    ...of(limits, "documentDepth nodes edges idLength"),
    tileLimits.tilesPerSink,
    ...of(limits, "listLength drawnItems componentPorts"),
    `${limits.componentNameLength} and ${limits.descriptionLength.toLocaleString("en-US")}`,
    ...of(limits, "parameters optionLength"),
    ...of(limits, "parametersLength expressionLength expressionsLength"),
    limits.expressionDepth,
    ...of(limits, "expressionOperations patternLength scriptLength patternRecords windowsPerRecord"),
    ...of(limits, "filledWindows collectedValues topPlaces copiesPerRecord"),
    ...Object.values(sqlLimits),
    ...[megabytes(maxRecordBytes), megabytes(maxBatchBytes)],
    ...[MAX_DEPTH, megabytes(MAX_INGEST_BYTES), limits.textLength],
    ...[runnerLimits.deployments, megabytes(defaultDeploySettings.memoryLimitMb * 2 ** 20)],
    ...[
      megabytes(runnerLimits.uploadBytes),
      KEPT_SAVEPOINTS,
      limits.componentVersions,
      megabytes(SAVEPOINT_POST_BYTES),
    ],
    ...of(runnerLimits, "requestBytes plainRequestBytes requestDepth requestsPerSecond requestBurst"),
    ...of(runnerLimits, "failedSignInsPerMinute sockets subscriptionsPerSocket unreadBytesPerSocket"),
    ...[SAMPLE_RECORDS, ...of(runnerLimits, "sampleBytes samplesBytes")],
    ...of(runnerLimits, "jobSeconds jobMemoryBytes jobOutputBytes waitingJobs"),
    ...[...of(runnerLimits, "rerunsAtOnce waitingReruns rerunMemoryBytes"), MOST_SEGMENTS],
  ];
  expect(stated).toEqual(actual.map((limit) => limit.toLocaleString("en-US")));
});
