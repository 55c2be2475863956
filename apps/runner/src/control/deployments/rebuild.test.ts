import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { chain, countWindow, fileSource, graph, node, tableSink, times, toLines } from "@casement/test-kit";
import { bearer } from "@casement/test-kit/runner";
import { casement, project } from "@casement/test-kit/vitest";
import { expect, test } from "vitest";
import { rowFilesIn } from "../../engines/builtin/testing/large-table.ts";
import { lower, startRunner } from "../../server/testing/runner.ts";
import { at, counted, httpSource, postedCounts } from "../../server/testing/topologies.ts";

const send = async (runner, id, topology, choices = {}) =>
  (
    await runner.http("POST", "/api/v1/deployments", { body: JSON.stringify({ id, topology, ...choices }) })
  ).json();

test("the command rebuilds a window of another size, and the open hour's minutes all come out", async () => {
  const { deploy, http, post, until, rows, url } = await startRunner();
  const id = await deploy(postedCounts({ size: "1h" }));
  await post(id, at("a", 10, 3610, 3620, 3670, 3790));
  await until(id, { metrics: { read: 5 } });

  const { path } = project(postedCounts({ size: "1m" }));
  const dryRun = await casement(["deploy", path, "--url", url, "--dry-run"]);
  expect(dryRun.stdout).toContain("would go ahead");
  expect(dryRun.stderr).toMatch(/node "counts" is rebuilt from the input.*\n.*reads back 5 records/);
  expect(await casement(["deploy", path, "--url", url])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("is deployed as version 2: running"),
  });
  await post(id, at("a", 3795, 4000));
  await until(id, { metrics: { read: 7 }, draftDiffers: false, rebuild: { state: "done" } });
  expect(counted(await rows(id))).toEqual([
    ["a", 0, 1],
    ["a", 3600, 2],
    ["a", 3660, 1],
    ["a", 3780, 2],
  ]);
  // One of its records came before the switch.
  const traced = await http("GET", `/api/v1/deployments/${id}/windows/counts/records?key=a&start=3780000`);
  expect(traced.json()).toMatchObject({
    complete: true,
    records: at("a", 3790, 3795).map((value) => ({ value })),
  });
});

test("a name, an owner and tags that come with a rebuild hold at once, and the draft still follows", async () => {
  const runner = await startRunner();
  const id = await runner.deploy(postedCounts({ size: "1h" }));
  await runner.post(id, at("a", 10));
  await runner.until(id, { metrics: { read: 1 } });

  const listing = { name: "Minutes", owner: "ada", tags: ["prod"] };
  expect(await send(runner, id, { ...postedCounts({ size: "1m" }), ...listing })).toMatchObject({
    outcome: "rebuilding",
    deployment: { ...listing, version: { number: 1 } },
  });
  await runner.api.topologies.setOwnership.mutate({ id, owner: "grace" });
  await runner.until(id, { ...listing, owner: "grace", draftDiffers: false, rebuild: { state: "done" } });
  const { entries } = (await runner.http("GET", "/api/v1/audit?limit=3")).json();
  expect(entries.map(({ action }) => action)).toEqual(["ownership", "ownership", "rename"]);
});

test("a rebuilt window is not taken for the earlier version's that had the same start", async () => {
  const runner = await startRunner();
  const id = await runner.deploy(postedCounts({ size: "1h" }));
  await runner.post(id, at("a", 10, 3610, 3620));
  await runner.until(id, { metrics: { read: 3 } });
  await send(runner, id, postedCounts({ size: "3h" }));
  await runner.until(id, { state: "running", version: { number: 2 } });
  const trace = async () =>
    (await runner.http("GET", `/api/v1/deployments/${id}/windows/counts/records?key=a&start=0`)).json();
  const whole = { complete: true, total: 3, result: { version: 2 } };
  expect(await trace()).toMatchObject(whole);
  await runner.post(id, at("a", 20_000));
  await runner.until(id, { metrics: { read: 4 } });
  expect(await trace()).toMatchObject(whole);
});

test("with no history, a file is read from its start, and a table's sink gets the difference", async () => {
  const runner = await startRunner();
  const records = [...at("a", 1, 2), ...at("b", 3), ...at("c", 9e6, 18e6)].map((each) => ({
    ...each,
    shop: "x",
  }));
  await runner.upload("in.jsonl", records);
  const totals = (groupBy) => ({
    ...chain(
      fileSource({ speed: 100 }),
      node("totals", "aggregate", { groupBy, aggregates: [{ as: "n", fn: "count" }] }),
      tableSink(),
    ),
    deploy: { historyMb: 0 },
  });
  const id = await runner.deploy(totals("k"));
  await runner.until(id, { metrics: { read: 3 } });

  const reply = await send(runner, id, totals("shop"));
  expect(reply).toMatchObject({
    outcome: "rebuilding",
    review: { losses: [], rebuild: { records: 3, since: null } },
  });
  // A replay goes on at once with its next record.
  await runner.until(id, { state: "running", version: { number: 2 }, metrics: { read: 4 } });
  await expect
    .poll(async () => (await runner.rows(id)).map(({ key, value }) => [key, value.n]))
    .toEqual([["x", 4]]);
});

test("a rebuild reads back only as far as its windows need, across a restart and a rename", async () => {
  const runner = await startRunner();
  const id = await runner.deploy(postedCounts());
  await runner.post(id, at("a", 1, 2, 3, 50));
  await runner.until(id, { metrics: { read: 4 } });
  // Each start pins a checkpoint.
  await runner.api.deployments.stop.mutate({ id });
  await runner.api.deployments.resume.mutate({ id });
  await runner.until(id, { state: "running" });
  await runner.post(id, at("a", 61, 75));
  await runner.until(id, { metrics: { read: 6 } });

  const renamed = (size) => chain({ ...httpSource(), id: "posts" }, countWindow({ size }), tableSink());
  expect((await send(runner, id, renamed("2m"), { dryRun: true })).review.rebuild.records).toBe(6);
  expect((await send(runner, id, renamed("1m"))).review.rebuild.records).toBe(2);
  await runner.until(id, { state: "running", version: { number: 2 } });
  const { path, token } = await runner.api.deployments.httpSource.query({ id, node: "posts" });
  await runner.http("POST", path, { body: toLines(at("a", 121)), headers: bearer(token) });
  await expect.poll(async () => counted(await runner.rows(id)).at(-1)).toEqual(["a", 60, 2]);
});

test("rebuilt rows that lie on disk are taken over, and are there after a restart", async () => {
  const runner = await startRunner();
  const padding = "x".repeat(30_000);
  const latest = (key) => ({
    ...chain(
      httpSource(),
      node("rows", "latest", { key }),
      node("slim", "map", { drop: ["padding"] }),
      tableSink(),
    ),
    deploy: { memoryLimitMb: 128 },
  });
  const id = await runner.deploy(latest("k"));
  for (let first = 0; first < 600; first += 20)
    await runner.post(
      id,
      times(20, (n) => ({ k: "a", n: first + n, t: 0, padding })),
    );
  await runner.until(id, { metrics: { read: 600 } });

  await send(runner, id, latest("n"));
  await runner.until(id, {
    state: "running",
    version: { number: 2 },
    metrics: { nodes: { out: { rows: 600 } } },
  });
  await runner.api.deployments.stop.mutate({ id });
  expect(rowFilesIn(join(runner.data, "topologies", id, "state", "builtin"))).not.toEqual([]);
  await runner.api.deployments.resume.mutate({ id });
  await runner.until(id, { state: "running", metrics: { nodes: { rows: { rows: 600 } } } });
});

test("a rebuild takes the lookup file that comes with its deploy, and so does one right after it", async () => {
  const { api, post, rows, until, url } = await startRunner();
  const deploy = (size, table) => {
    const ref = node("ref", "source", { connector: "file", path: "ref.csv", key: "k" });
    const nodes = [
      httpSource(),
      ref,
      node("named", "join", { with: "table" }),
      countWindow({ size, groupBy: "right.team" }),
      tableSink(),
    ];
    const { at: place, path } = project(
      graph(nodes, "in>named.left", "ref>named.right", "named>counts", "counts>out"),
    );
    writeFileSync(place("ref.csv"), table);
    return casement(["deploy", path, "--upload", "--url", url]);
  };
  await deploy("10s", "k,team\na,red\n");
  const [{ id }] = await api.topologies.list.query();
  await post(id, [...at("a", 1), ...at("b", 2)]);
  await until(id, { metrics: { nodes: { in: { in: 2 } } } });
  for (const size of ["1m", "2m"]) {
    const { status, stderr } = await deploy(size, "k,team\na,blue\nb,blue\n");
    expect(status, stderr).toBe(0);
  }
  await post(id, at("a", 3, 121));
  await expect.poll(async () => counted(await rows(id))).toEqual([["blue", 0, 3]]);
});

test("a row that a rebuild made is traced in full, and under a later version no part is passed for all", async () => {
  const runner = await startRunner();
  const totals = (groupBy) =>
    chain(
      httpSource(),
      node("totals", "aggregate", { groupBy, aggregates: [{ as: "n", fn: "count" }] }),
      tableSink(),
    );
  const id = await runner.deploy(totals("t"));
  await runner.post(id, at("a", 1, 2));
  await runner.until(id, { metrics: { read: 2 } });
  await send(runner, id, totals("k"));
  await runner.until(id, { state: "running", version: { number: 2 } });
  await runner.post(id, [...at("a", 3), ...at("b", 4)]);
  await runner.until(id, { metrics: { read: 4 } });
  const trace = async (key) =>
    (await runner.http("GET", `/api/v1/deployments/${id}/rows/out/records?key=${key}`)).json();
  expect(await trace("a")).toMatchObject({
    complete: true,
    checked: "result",
    records: at("a", 1, 2, 3).map((value, offset) => ({ value, origin: { offset } })),
  });

  await send(runner, id, { ...totals("k"), deploy: { historyMb: 100 } });
  await runner.until(id, { state: "running", version: { number: 3 } });
  await runner.post(id, at("c", 5));
  await runner.until(id, { metrics: { read: 5 } });
  expect(await Promise.all([trace("a"), trace("b")])).toMatchObject([
    {
      complete: false,
      reason: expect.stringContaining("took over from a rebuild"),
      result: { value: { n: 3 } },
    },
    { complete: true, total: 1 },
  ]);
});

test("the next runner takes a rebuild up, and one that fails leaves the old version as it was", async () => {
  const first = await startRunner();
  const restore = lower("rerunsAtOnce", 0);
  const id = await first.deploy(postedCounts());
  await first.post(id, at("a", 1, 2));
  await first.until(id, { metrics: { read: 2 } });
  await send(first, id, postedCounts({ size: "1m" }));
  await first.close();
  restore();
  rmSync(join(first.data, "topologies", id, "state", "builtin", "history"), { recursive: true });

  const { post, rows, until } = await startRunner({ data: first.data });
  const problem = expect.stringContaining("its input is posts");
  await until(id, { state: "running", version: { number: 1 }, rebuild: { state: "failed", problem } });
  await post(id, at("a", 11));
  await expect.poll(async () => counted(await rows(id))).toEqual([["a", 0, 2]]);
});

test("where the posts are gone, the review says so and the loss has to be allowed", async () => {
  const runner = await startRunner();
  const forgetful = (size) => ({ ...postedCounts({ size }), deploy: { historyMb: 0 } });
  const id = await runner.deploy(forgetful("10s"));
  await runner.post(id, at("a", 1));
  await runner.until(id, { metrics: { read: 1 } });
  expect(await send(runner, id, forgetful("1m"))).toMatchObject({
    outcome: "would-lose",
    review: {
      rebuild: null,
      noRebuild: [`"counts" can't be rebuilt, as its input is posts, and the deployment keeps no history.`],
    },
  });
});

test("a window of what a sink refuses is not rebuilt, as with sinks off it would be empty", async () => {
  const runner = await startRunner();
  // A record is no topology, so the runner answers each with 400.
  const refusals = (size) =>
    graph(
      [
        httpSource(),
        node("hook", "sink", { connector: "http", url: `${runner.url}/api/v1/deployments` }),
        countWindow({ size, groupBy: "reason" }),
        tableSink(),
      ],
      ...["in>hook", "hook.dropped>counts", "counts>out"],
    );
  const { id } = (await send(runner, undefined, refusals("10s"), { confirmed: true })).deployment;
  await runner.until(id, { state: "running" });
  await runner.post(id, at("a", 1));
  await runner.until(id, { metrics: { nodes: { counts: { in: 1 } } } });
  expect(await send(runner, id, refusals("1m"))).toMatchObject({
    outcome: "would-lose",
    review: { rebuild: null, noRebuild: [expect.stringContaining('what "hook" has refused')] },
  });
});

test("a rebuild gives the lines of a followed file with no time the times at which they came", async () => {
  const runner = await startRunner();
  await runner.upload("in.jsonl", [{ k: "a", other: "a" }]);
  const seen = (groupBy) =>
    chain(
      node("in", "source", { connector: "file", path: "in.jsonl", follow: true }),
      node("seen", "aggregate", { groupBy, aggregates: [{ as: "at", fn: "max", of: "$time" }] }),
      tableSink(),
    );
  const id = await runner.deploy(seen("k"));
  await runner.until(id, { metrics: { written: 1 } });
  const [{ value }] = await runner.rows(id);
  await send(runner, id, seen("other"));
  await runner.until(id, { state: "running", version: { number: 2 }, checkpoint: { current: true } });
  const { rows } = await runner.api.deployments.inspect.query({ id, query: { type: "table", node: "seen" } });
  expect(rows).toMatchObject([{ value: { at: value.at } }]);
});

test("a rebuild that waits can be cancelled, taken back or done without, and the old version never notices", async () => {
  const runner = await startRunner();
  lower("rerunsAtOnce", 0);
  const id = await runner.deploy(postedCounts());
  await runner.post(id, at("a", 1));
  const { pid } = await runner.until(id, { metrics: { read: 1 } });
  const edited = postedCounts({ size: "1m" });

  const { deployment } = await send(runner, id, edited);
  expect(deployment.rebuild).toMatchObject({ state: "queued", nodes: ["counts"] });
  expect((await send(runner, id, edited)).deployment.rebuild.id).toBe(deployment.rebuild.id);
  const cancelled = await runner.http("DELETE", `/api/v1/deployments/${id}/rebuild`);
  expect(cancelled.json()).toMatchObject({ pid, version: { number: 1 }, rebuild: { state: "cancelled" } });

  await send(runner, id, edited);
  expect(await send(runner, id, postedCounts())).toMatchObject({
    outcome: "unchanged",
    deployment: { pid, rebuild: { state: "cancelled" } },
  });
  expect(await send(runner, id, edited, { rebuild: false })).toMatchObject({ outcome: "would-lose" });
  expect(await send(runner, id, edited, { allowLoss: true })).toMatchObject({
    outcome: "deployed",
    deployment: { version: { number: 2 }, rebuild: null },
  });
});
