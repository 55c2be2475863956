import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { chain, countWindow, fileSource, node, tableSink, times } from "@casement/test-kit";
import { bearer } from "@casement/test-kit/runner";
import { casement } from "@casement/test-kit/vitest";
import { expect, test } from "vitest";
import { startRunner, tokens, VIEWER } from "../testing/runner.ts";

const T = 1_700_000_000_000;
const at = (second, v, k = "a") => ({ k, t: T + second * 1000, v });
const posted = (config = {}) => node("in", "source", { connector: "http", key: "k", time: "t", ...config });
const sums = countWindow({ aggregates: [{ as: "sum", fn: "sum", of: "v" }] });

function lettersOf(runner, id) {
  const path = `/api/v1/deployments/${id}/letters`;
  const post = (action, body, options) =>
    runner.http("POST", `${path}/${action}`, { body: JSON.stringify(body), ...options });
  const overview = async () => (await runner.http("GET", path)).json();
  const until = async (expected) => {
    await expect.poll(overview, { interval: 50 }).toMatchObject(expected);
    return overview();
  };
  const outcomeOf = async ({ request }) => {
    const find = async () => (await overview()).requests.find((each) => each.id === request);
    await expect.poll(find, { interval: 50 }).toMatchObject({ state: "done" });
    return find();
  };
  return {
    post,
    until,
    outcomeOf,
    list: async (query = "") => (await runner.http("GET", `${path}/records?${query}`)).json().letters,
    send: async (body) => outcomeOf((await post("send", body)).json()),
  };
}

test("mended letters join their open window once, a closed one stays closed, and a trace checks out", async () => {
  const runner = await startRunner({ tokens });
  const id = await runner.deploy(chain(posted(), sums, tableSink()));
  const letters = lettersOf(runner, id);
  const quoted = (second, v) => ({ ...at(second, v), t: `@${T + second * 1000}` });
  await runner.post(id, [
    at(1, 1),
    quoted(2, 2),
    at(11, 10),
    quoted(12, 20),
    quoted(13, 40),
    { t: T + 14_000, v: 80, who: { id: "a" } },
  ]);
  const { causes, upTo } = await letters.until({ waiting: 4 });
  expect(causes).toMatchObject([
    { node: "in", reason: "bad-time", waiting: 3 },
    { node: "counts", reason: "no-key", waiting: 1 },
  ]);

  const sending = { upTo, replace: [{ find: '"@(\\d+)"', with: "$1", regex: true }], keyField: "who.id" };
  const outcome = { taken: 4, droppedAgain: 1, drops: [{ node: "counts", reason: "late", count: 1 }] };
  expect((await letters.post("trial", sending)).json()).toMatchObject({ ...outcome, changed: 3 });
  expect(await letters.post("send", sending, { headers: bearer(VIEWER) })).toMatchObject({ status: 403 });
  // Both wait, so that no checkpoint comes between them.
  await runner.api.deployments.pause.mutate({ id });
  const asked = await Promise.all([letters.post("send", sending), letters.post("send", sending)]);
  await runner.api.deployments.resume.mutate({ id });
  const clicks = await Promise.all(asked.map((reply) => letters.outcomeOf(reply.json())));
  expect(clicks.sort((a, b) => b.taken - a.taken)).toMatchObject([outcome, { taken: 0 }]);
  expect(await letters.list()).toMatchObject([
    {
      id: 5,
      reason: "late",
      key: "a",
      timestamp: T + 2000,
      origin: { source: "in", letter: 1 },
      original: JSON.stringify(quoted(2, 2)),
    },
  ]);

  await runner.post(id, [at(21, 0)]);
  await expect
    .poll(async () => (await runner.rows(id)).map(({ value }) => value.sum).sort())
    .toEqual([1, 150]);
  const trace = await runner.http(
    "GET",
    `/api/v1/deployments/${id}/windows/counts/records?key=a&start=${T + 10_000}`,
  );
  expect(trace.json()).toMatchObject({ complete: true, checked: "result", total: 4 });
  expect(trace.json().records.map(({ origin }) => origin.letter)).toEqual([undefined, 2, 3, 4]);

  // A rebuild reads the posts again, and would lack the letters.
  await runner.edit(id, chain(posted(), { ...sums, config: { ...sums.config, size: "1m" } }, tableSink()));
  expect(JSON.stringify(await runner.api.deployments.review.query({ id }))).toMatch(
    /dead letters have been sent/,
  );
});

test("each letter is kept once and sent once across kills, after an edit that is the fix", async () => {
  const runner = await startRunner();
  const total = node("total", "aggregate", {
    aggregates: [
      { as: "n", fn: "count" },
      { as: "sum", fn: "sum", of: "v" },
    ],
  });
  const script = (name, body) =>
    node(name, "script", { code: `function process(record, context) { ${body} }` });
  const [count, followed] = [2000, fileSource({ follow: true })];
  await runner.upload(
    "in.jsonl",
    times(count, (n) => at(0, n)),
  );
  const id = await runner.deploy(
    chain(followed, script("check", 'throw new Error("no " + record.value.v);'), total, tableSink()),
    expect.any(String),
  );
  const letters = lettersOf(runner, id);
  const killOnce = async (isDue) => {
    await expect.poll(async () => isDue(await runner.status(id)), { interval: 10 }).toBe(true);
    process.kill((await runner.status(id)).pid, "SIGKILL");
  };
  await killOnce(({ deadLetters }) => deadLetters > 0);
  await runner.until(id, { state: "running", restarts: 1 });
  await letters.until({ waiting: count, upTo: count, causes: [{ reason: "failed" }] });

  await runner.api.deployments.stop.mutate({ id });
  const asked = (await letters.post("send", {})).json();
  await letters.until({ requests: [{ state: "waiting" }] });
  await runner.edit(id, chain(followed, script("check", "context.forward(record);"), total, tableSink()));
  await runner.api.deployments.deploy.mutate({ id, confirmed: true });
  await killOnce(({ metrics, pid }) => pid !== null && metrics?.nodes.total.in > 0);
  expect(await letters.outcomeOf(asked)).toMatchObject({ taken: count, droppedAgain: 0 });
  await runner.until(id, { state: "running", deadLetters: 0 });
  const { rows } = await runner.api.deployments.inspect.query({
    id,
    query: { type: "table", node: "total" },
  });
  expect(rows).toMatchObject([{ value: { n: count, sum: (count * (count - 1)) / 2 } }]);
});

test("the command mends rows of a CSV file that has been read to its end", async () => {
  const runner = await startRunner();
  await runner.upload("in.csv", `k;t;v\na;${T};1,5\nb;;${T};2,5\nc;;${T};3,5\nd;1;2;3;\u0085€\n`);
  const id = await runner.deploy(chain(fileSource({ path: "in.csv" }), tableSink()), "finished");
  const command = (...args) => casement(["letters", ...args, id, "--url", runner.url]);
  expect((await command()).stdout).toMatch(/^Cause 1: 3 letters, unreadable at "in". This row has 4 cells/);

  const sent = await command("send", "--replace", ";;", "--with", ";");
  expect(sent).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/Sent 3 letters.\n {2}1 unreadable at "in"/),
  });
  expect((await runner.rows(id)).map(({ value }) => value.v).sort()).toEqual([1.5, 2.5, 3.5]);
  expect(JSON.parse((await command("list")).stdout)).toMatchObject({
    origin: { line: 5 },
    content: { text: "d;1;2;3;\u0085€" },
  });
  expect((await command("discard", "--all")).stdout).toBe("Discarded 1 letter.\n");
});

test("a flood pushes out its own oldest letters, within the budget, and a reread source calls for a word", async () => {
  const runner = await startRunner();
  const flood = times(12_000, (n) => JSON.stringify({ k: "a", t: "never", v: n }));
  await runner.upload("in.jsonl", `${[JSON.stringify(at(0, 0)), "{rare", ...flood].join("\n")}\n`);
  const reading = (path) => ({
    ...chain(fileSource({ path, follow: true }), tableSink()),
    deploy: { deadLettersMb: 1 },
  });
  const id = await runner.deploy(reading("in.jsonl"));
  const letters = lettersOf(runner, id);
  const { waiting, pushedOut, causes } = await letters.until({ upTo: 12_001 });
  expect(waiting + pushedOut).toBe(12_001);
  expect(causes).toMatchObject([
    { reason: "bad-time", pushedOut },
    { reason: "unreadable", waiting: 1 },
  ]);
  expect(await letters.list("after=12000")).toMatchObject([{ origin: { line: 12_002 } }]);
  const folder = join(runner.data, "topologies", id, "state", "builtin", "letters");
  const bytes = readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);
  expect(bytes).toBeLessThanOrEqual(2 ** 20);
  expect(bytes).toBeGreaterThan(0.9 * 2 ** 20);

  const { losses } = await runner.api.deployments.review.query({ id, reset: true });
  expect(losses.at(-1).message).toMatch(/^It would lose [\d,]+ dead letters, as its input is followed/);

  await runner.upload("mended.jsonl", [at(0, 0)]);
  await runner.edit(id, reading("mended.jsonl"));
  await runner.api.deployments.deploy.mutate({ id, confirmed: true, allowLoss: true });
  await letters.until({ causes: [{ caution: expect.any(String) }, {}] });
  expect((await letters.post("send", { causes: [1] })).json().error).toMatch(/may have been counted already/);
  expect(await letters.send({ causes: [1], anyway: true })).toMatchObject({ taken: 1 });
});
