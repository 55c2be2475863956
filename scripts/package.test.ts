// Installs Casement outside the checkout, as a user would. CASEMENT_INSTALL_FROM=git takes the last commit
// through a git URL in place of the tarball.
import { execFile } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { chain } from "@casement/test-kit";
import { RunnerProcess } from "@casement/test-kit/runner";
import { templates } from "@casement/topology";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { root } from "./command.js";

const folder = mkdtempSync(join(tmpdir(), "casement-package-"));
const command = join(folder, "node_modules", ".bin", "casement");
// npm hands its own settings down to scripts, and the user's shell has none of them.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cache)$)/.test(name)),
);
const run = (program, args, cwd = folder) => promisify(execFile)(program, args, { cwd, env });

function save(name, content) {
  writeFileSync(join(folder, name), typeof content === "string" ? content : JSON.stringify(content));
  return name;
}

const count = {
  id: "count",
  type: "window",
  config: { kind: "tumbling", size: "10s", aggregates: [{ as: "total", fn: "sum", of: "n" }] },
};

beforeAll(async () => {
  let source = `git+${pathToFileURL(root)}`;
  if (process.env.CASEMENT_INSTALL_FROM !== "git") {
    await run("npm", ["pack", "--pack-destination", folder], root);
    source = join(folder, readdirSync(folder)[0]);
  }
  save("package.json", { private: true });
  await run("npm", ["install", "--no-audit", "--no-fund", "--prefer-offline", source]);
}, 600_000);

afterAll(() => rmSync(folder, { recursive: true, force: true }));

test("runs a topology, with a script and checkpoints", async () => {
  const code = "function process(record, ctx) { ctx.forward({ value: { n: record.value.n * 2 } }); }";
  const path = save("in.csv", "k,t,n\na,1000,1\na,2000,2\n");
  const topology = chain(
    { id: "in", type: "source", config: { connector: "file", path, key: "k", time: "t" } },
    { id: "double", type: "script", config: { code } },
    count,
    { id: "out", type: "sink", config: { connector: "table" } },
  );
  const { stdout } = await run(command, ["run", save("run.json", topology), "--state", "state"]);
  expect(JSON.parse(stdout).value).toEqual({ windowStart: 0, windowEnd: 10_000, total: 6 });
});

test("runs SQL, whose parser is WebAssembly", async () => {
  const path = save("numbers.csv", "n\n1\n2\n");
  const sql = `CREATE TABLE t (n INT) WITH (connector = 'file', path = '${path}'); SELECT sum(n) FROM t`;
  const { stdout } = await run(command, ["run", save("sum.sql", sql), "--final"]);
  expect(JSON.parse(stdout).value).toEqual({ sum: 3 });
});

test("serves the app, and deploys the template that needs the bundled data", async () => {
  const runner = new RunnerProcess(join(folder, "data"), { command });
  onTestFinished(() => runner.kill("SIGTERM"));
  await runner.start();
  const { url } = runner;
  const get = async (path) => (await fetch(new URL(path, url))).text();
  const [, script] = /<script type="module"[^>]* src="([^"]+)"/.exec(await get("/"));
  expect((await fetch(new URL(script, url))).headers.get("content-type")).toContain("javascript");

  const topology = structuredClone(templates.find(({ id }) => id === "earthquakes").topology);
  delete topology.nodes[0].config.speed;
  await run(command, ["deploy", save("earthquakes.json", topology), "--url", url]);
  await expect.poll(() => get("/metrics")).toMatch(/^casement_records_in_total\{.*node="feed"\} 1707$/m);
});

test("exports a Java project", async () => {
  const topic = (type, id) => ({ id, type, config: { connector: "kafka", topic: id } });
  const topology = chain(topic("source", "orders"), count, topic("sink", "totals"));
  await run(command, ["export", save("export.json", topology), "--out", "java"]);
  expect(readFileSync(join(folder, "java", "pom.xml"), "utf8")).toContain("kafka-streams");
  expect(readdirSync(join(folder, "java"), { recursive: true })).toContainEqual(
    expect.stringMatching(/Launcher\.java$/),
  );
});

test("brings the Grafana dashboard and the Prometheus rules", () => {
  expect(readdirSync(join(folder, "node_modules", "casement", "monitoring"))).toEqual([
    "grafana-dashboard.json",
    "prometheus-rules.yml",
  ]);
});

test("brings the codecs that can't be bundled", async () => {
  const { dependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const program = `for (const name of ${JSON.stringify(Object.keys(dependencies))}) await import(name);
    console.log("loaded");`;
  const installed = join(folder, "node_modules", "casement");
  const { stdout } = await run(process.execPath, ["--input-type=module", "--eval", program], installed);
  expect(stdout).toBe("loaded\n");
});
