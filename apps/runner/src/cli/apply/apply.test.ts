import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { chain, countWindow, node } from "@casement/test-kit";
import { casement, tempFolder } from "@casement/test-kit/vitest";
import { expect, test } from "vitest";
import { startEndpoint } from "../../server/testing/endpoint.ts";
import { startRunner } from "../../server/testing/runner.ts";
import { at, httpSource, postedCounts } from "../../server/testing/topologies.ts";
import { readFolder } from "./folder.ts";

function repository() {
  const folder = tempFolder();
  const write = (file, content) =>
    writeFileSync(join(folder, file), typeof content === "string" ? content : JSON.stringify(content));
  return { folder, write, remove: (file) => rmSync(join(folder, file)) };
}

test("makes a runner match a folder, and a renamed topology keeps its state and sends nothing twice", async () => {
  const endpoint = await startEndpoint();
  const { api, create, post, until, url } = await startRunner();
  const { folder, write, remove } = repository();
  const apply = (...flags) => casement(["apply", folder, "--url", url, ...flags]);
  const names = async () => (await api.topologies.list.query()).map(({ name }) => name).sort();
  const alerts = (name, window = {}) => ({
    ...chain(
      httpSource(),
      countWindow(window),
      node("out", "sink", { connector: "http", url: endpoint.url }),
    ),
    name,
  });
  await create({ ...postedCounts(), name: "Drawn" });
  write("alerts.json", alerts("Alerts"));
  write("counts.json", { ...postedCounts(), name: "Counts" });

  expect(await apply()).toMatchObject({
    status: 2,
    stdout: expect.stringMatching(
      /create +"Alerts" \(alerts.json\)\n.*It would write to .*Plan: 2 to create/s,
    ),
    stderr: expect.stringContaining("Add --yes"),
  });
  expect(await names()).toEqual(["Drawn"]);
  expect(await apply("--yes")).toMatchObject({ status: 0 });
  const { id } = (await api.topologies.list.query()).find(({ name }) => name === "Alerts");
  await post(id, at("a", 1, 11));
  await expect.poll(() => endpoint.requests).toHaveLength(1);

  remove("alerts.json");
  remove("counts.json");
  write("pages.json", alerts("Pages", { size: "1m" }));
  const dryRun = await apply("--dry-run", "--no-rebuild");
  expect(dryRun.stdout).toMatch(
    /rename +"Alerts" to "Pages" \(pages.json\), and update it\n.*loss: Node "counts"/s,
  );
  expect(dryRun.stdout).toMatch(/remove +"Counts".*this needs --allow-loss and --prune/s);

  write("pages.json", alerts("Pages"));
  expect(await apply("--yes", "--allow-loss")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("Add --prune"),
  });
  expect(await names()).toEqual(["Alerts", "Counts", "Drawn"]);
  expect(await apply("--prune")).toMatchObject({ status: 0 });
  expect(await names()).toEqual(["Drawn", "Pages"]);
  await until(id, { name: "Pages", state: "running", version: { number: 1 } });
  await post(id, at("a", 12, 21));
  await expect.poll(() => endpoint.requests.map(({ body }) => JSON.parse(body).n)).toEqual([1, 2]);

  expect(await apply("--group", "other")).toMatchObject({
    status: 2,
    stdout: expect.stringMatching(/unchanged "Pages".*\n.*belongs to the group "default"/),
    stderr: expect.stringContaining("Add --take-over"),
  });
});

test("passes over other JSON and data, and refuses a folder with a broken or doubled topology", async () => {
  const { folder, write } = repository();
  const read = (set = {}) => readFolder(folder, new Map(Object.entries(set)));
  await expect(read()).rejects.toThrow(/no topology in/);

  const source = node("in", "source", { connector: "file", path: "data.json", format: "jsonl" });
  write("a.json", { ...chain(source, node("out", "sink", { connector: "table" })), parameters: { n: 1 } });
  write("data.json", '{"k":1}\n{"k":2}\n');
  write("package.json", { name: "jobs" });
  expect(await read({ n: "2" })).toMatchObject({
    topologies: [{ file: "a.json", topology: { parameters: { n: 2 } } }],
    others: ["data.json", "package.json"],
  });
  await expect(read({ m: "2" })).rejects.toThrow(/No topology has a parameter "m"/);

  write("b.json", "<<<<<<< HEAD");
  await expect(read()).rejects.toThrow(/b.json can't be deployed/);
  write("b.json", postedCounts());
  await expect(read()).rejects.toThrow(/a.json and b.json are both named "Test"/);
});

test("takes SQL under its file's name, and refuses a folder with SQL that can't be drawn", async () => {
  const { folder, write } = repository();
  write("counts.json", postedCounts());
  write("big.sql", "CREATE TABLE t (n INT) WITH (connector = 'http'); SELECT n FROM t WHERE n > 9");
  const { topologies } = await readFolder(folder, new Map());
  expect(topologies.map(({ file, plan }) => [file, plan.name])).toEqual([
    ["big.sql", "big"],
    ["counts.json", "Test"],
  ]);
  write("broken.sql", "SELECT n FROM nowhere");
  await expect(readFolder(folder, new Map())).rejects.toThrow(/Nothing was changed.*broken.sql has 1 error/);
});
