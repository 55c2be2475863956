import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { chain, node } from "@casement/test-kit";
import { bearer } from "@casement/test-kit/runner";
import { casement, tempFolder } from "@casement/test-kit/vitest";
import { expect, test } from "vitest";
import { startEndpoint } from "../../server/testing/endpoint.ts";
import { EDITOR, startRunner, tokens, VIEWER } from "../../server/testing/runner.ts";
import { httpSource, postedCounts } from "../../server/testing/topologies.ts";

const against =
  (url) =>
  (...args) =>
    casement(args, { env: { ...process.env, CASEMENT_URL: url, CASEMENT_TOKEN: EDITOR } });
const headers = bearer(VIEWER);

test("pauses, resumes, lists versions, pulls and deletes", async () => {
  const { api, deploy, edit, http, until, url } = await startRunner({ tokens });
  const command = against(url);
  const id = await deploy(postedCounts());
  await edit(id, { ...postedCounts({ size: "1m" }), name: "Orders" });

  await command("pause", "Orders");
  await until(id, { state: "paused" });
  await command("resume", "Orders");
  await until(id, { state: "running" });

  const [versions, first, refused] = await Promise.all([
    command("versions", id),
    command("pull", id, "1"),
    command("delete", id),
  ]);
  expect(versions.stdout).toMatch(/\n1 +\S+Z +release\n$/);
  expect(JSON.parse(first.stdout)).toMatchObject({ name: "Orders", nodes: postedCounts().nodes });
  expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining("Add --allow-loss") });
  const path = `/api/v1/topologies/${id}`;
  expect((await http("GET", `${path}/export`)).json().nodes[1].config.size).toBe("1m");
  expect((await http("GET", `${path}/export`, { headers })).status).toBe(403);
  expect((await http("DELETE", path, { headers })).status).toBe(403);

  expect(await command("delete", "Orders", "--allow-loss")).toMatchObject({ status: 0 });
  expect(await api.topologies.list.query()).toEqual([]);
});

test("exports a Kafka Streams project as a ZIP", async () => {
  const { create, http } = await startRunner();
  const topic = (id, type) => node(id, type, { connector: "kafka", topic: id });
  await create(chain(topic("in", "source"), topic("out", "sink")));
  const { status, text } = await http("GET", "/api/v1/topologies/Test/project");
  expect([status, text.slice(0, 2), text.includes("Pipeline.java")]).toEqual([200, "PK", true]);
});

test("saves, tests, lists and deletes a connection, and never shows its secret", async () => {
  const { create, http, logs, url } = await startRunner({ tokens });
  const command = against(url);
  const file = join(tempFolder(), "hook.json");
  const hook = { kind: "http", name: "hook", origin: "https://a.invalid", headers: { Key: "s3cret" } };
  const path = "/api/v1/connections/hook";
  writeFileSync(file, JSON.stringify([hook, hook]));
  expect(await command("connections", "save", file)).toMatchObject({ status: 0 });

  const replies = await Promise.all([command("connections", "test", "hook"), command("connections", "list")]);
  expect(replies).toMatchObject([{ status: 0 }, { stdout: expect.stringMatching(/hook +http +https:/) }]);
  const shown = (await http("GET", path, { headers })).json();
  expect(shown.headers).toEqual({ Key: { stored: true } });
  const put = async (body, as = undefined) =>
    (await http("PUT", path, { body: JSON.stringify(body), headers: as })).status;
  expect(await put(shown, headers)).toBe(403);
  expect(await put({ ...shown, origin: "https://b.invalid" })).toBe(400);
  expect([await put(shown), await put(shown)]).toEqual([200, 409]);
  expect(JSON.stringify([replies.map(({ stdout, stderr }) => stdout + stderr), logs])).not.toContain(
    "s3cret",
  );

  await create(chain(httpSource(), node("out", "sink", { connector: "http", connection: "hook" })));
  expect((await http("DELETE", path)).json().error).toMatch(/"Test" uses this connection/);
  expect(await command("connections", "delete", "hook", "--force")).toMatchObject({ status: 0 });
  expect((await http("GET", path)).status).toBe(404);
});

test("a renamed file is refused until its topology is renamed, and is then steered by its new name", async () => {
  const endpoint = await startEndpoint();
  const { api, deploy, http, post, until, url } = await startRunner({ tokens });
  const command = against(url);
  const script = node("say", "script", { code: "function process(record) { console.log(record.key); }" });
  const sink = node("out", "sink", { connector: "http", url: endpoint.url });
  const topology = chain(httpSource(), script, sink);
  const id = await deploy(topology);
  const file = join(tempFolder(), "pages.json");
  writeFileSync(file, JSON.stringify({ ...topology, name: "Pages" }));

  expect(await command("deploy", file, "--yes")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(`casement rename ${id}`),
  });
  expect(await api.topologies.list.query()).toHaveLength(1);
  await command("rename", id, "Pages");
  await post(id, [{ k: "a", t: 1 }]);
  await until(id, { metrics: { read: 1 } });
  const before = await api.deployments.httpSource.query({ id, node: "in" });
  const [again, logs, tasks, source] = await Promise.all([
    command("deploy", file, "--yes"),
    command("logs", "Pages", "say"),
    command("tasks", "Pages", "out", "--concurrency", "3", "--rate-limit", "0.5"),
    command("source", "Pages", "in", "--renew"),
  ]);
  expect(again.stdout).toContain(`"Pages" (${id}) is unchanged`);
  expect(logs.stdout).toMatch(/^log.*: a\n$/);
  expect(JSON.parse(tasks.stdout)).toEqual({ concurrency: 3, rateLimit: 0.5 });
  const { path, token } = await api.deployments.httpSource.query({ id, node: "in" });
  expect(JSON.parse(source.stdout)).toEqual({ url: url + path, token });
  expect(token).not.toBe(before.token);

  const body = JSON.stringify({ topology: { ...topology, name: "Twin" }, separate: true, dryRun: true });
  expect((await http("POST", "/api/v1/deployments", { body, headers: bearer(EDITOR) })).json().outcome).toBe(
    "reviewed",
  );
});

test("drafts, files and tables are reached without the app", async () => {
  const { deploy, http, post, until, url } = await startRunner({ tokens });
  const command = against(url);
  const call = (method, path, body) =>
    http(method, `/api/v1${path}`, { body: JSON.stringify(body), headers: bearer(EDITOR) });
  const id = await deploy(postedCounts());
  await post(id, [
    { k: "a", t: 1 },
    { k: "a", t: 60_000 },
  ]);
  await until(id, { metrics: { read: 2 } });
  const file = join(tempFolder(), "counts.json");
  const text = JSON.stringify(postedCounts());
  writeFileSync(file, text);

  const [imported, table] = await Promise.all([
    command("import", file),
    command("table", id, "out", "--format", "csv"),
    command("files", "put", file, "kept/c.json"),
  ]);
  expect(imported.stdout).toMatch(/^"Test 2" \(\w+\) is saved as a draft/);
  expect(table.stdout).toBe((await call("GET", `/deployments/${id}/tables/out?format=csv`)).text);
  const [got, missing] = await Promise.all(
    ["kept/c.json", "none"].map((path) => command("files", "get", path)),
  );
  expect([got.stdout, missing.stdout, missing.status]).toEqual([text, "", 2]);
  const paths = async () => (await call("GET", "/files")).json().map(({ path }) => path);
  expect(await paths()).toContain("kept/c.json");
  await command("files", "delete", "kept/c.json");
  expect(await paths()).not.toContain("kept/c.json");

  const { revision } = (await call("GET", `/topologies/${id}`)).json();
  const save = (size) =>
    call("PUT", `/topologies/${id}/draft`, { topology: postedCounts({ size }), revision });
  expect([(await save("1m")).status, (await save("2m")).status]).toEqual([200, 409]);
  expect((await call("GET", `/topologies/${id}/versions/1/changes`)).text).toContain("1m");
  expect((await call("POST", `/topologies/${id}/duplicate`)).json()).toMatchObject({ name: "Test copy" });
});
