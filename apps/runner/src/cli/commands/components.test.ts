import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { node, tableSink } from "@casement/test-kit";
import { bearer, httpClient } from "@casement/test-kit/runner";
import { casement, tempFolder } from "@casement/test-kit/vitest";
import { readDraft, serializeTopology, withComponentAdded } from "@casement/topology";
import { expect, test } from "vitest";
import { ComponentStore } from "../../control/store/components.ts";
import { EDITOR, refusal, startRunner, tokens, VIEWER } from "../../server/testing/runner.ts";
import { readFolder } from "../apply/folder.ts";

const large = (where) => ({
  name: "Large / EU",
  parameters: { least: 2 },
  inputs: [{ name: "in", node: "large" }],
  outputs: [{ name: "out", node: "large" }],
  nodes: [node("large", "filter", { where })],
});

test("a file takes a new version only when it is told to, and runs with no library", async () => {
  const [data, folder] = [tempFolder(), tempFolder()];
  const { api, create, url } = await startRunner({ tokens, data });
  const env = { ...process.env, CASEMENT_URL: url, CASEMENT_TOKEN: EDITOR };
  const command = (...args) => casement(["components", ...args], { env });
  const [file, own] = ["orders.json", "large.component.json"].map((name) => join(folder, name));

  const first = await api.components.save.mutate({ component: large("n > $params.least"), after: 0 });
  const ends = [node("in", "source", { connector: "file", path: "in.jsonl" }), tableSink()];
  const topology = withComponentAdded(readDraft({ name: "Orders", nodes: ends }).topology, first);
  topology.edges.push({ from: "in", to: "largeEU.large" }, { from: "largeEU.large", to: "out" });
  await create(topology);
  writeFileSync(file, serializeTopology(topology));
  writeFileSync(join(folder, "in.jsonl"), '{"n":1}\n{"n":2}\n{"n":3}\n');
  writeFileSync(own, JSON.stringify(large("n >= $params.least")));

  expect((await command("save", own)).stdout).toBe('Saved version 2 of "Large / EU"\n');
  const [planned, versions, pulled] = await Promise.all([
    command("update", file),
    command("list", first.name),
    command("pull", first.name, "1"),
  ]);
  expect(planned.stdout).toMatch(/version 1 → 2\n {2}large: where was .*\nNothing was written/s);
  expect(readFileSync(file, "utf8")).toBe(serializeTopology(topology));
  expect(versions.stdout).toMatch(/\n2 +\S+Z +release\n1 +\S+Z +release +Orders\n$/);
  expect(JSON.parse(pulled.stdout)).toMatchObject(large("n > $params.least"));
  expect((await readFolder(folder, new Map())).others).toEqual(["large.component.json"]);
  expect(new ComponentStore(data, expect.unreachable).list()).toMatchObject([
    { name: first.name, version: 2 },
  ]);

  await command("update", file, "--yes");
  await api.components.delete.mutate({ name: first.name });
  expect(await api.components.list.query()).toEqual([]);
  const { stdout } = await casement(["run", file]);
  expect(stdout.match(/"n":\d/g)).toEqual(['"n":2', '"n":3']);
});

test("refuses a stale or faulty version, and shows a viewer no URL's path", async () => {
  const { api, create, http, url } = await startRunner({ tokens });
  const save = (component, after) => api.components.save.mutate({ component, after });
  await save(large("true"), 0);
  await expect(save(large("false"), 0)).rejects.toMatchObject(refusal("CONFLICT", /already a component/));
  await save(large("false"), 1);
  expect(await save(large("false"), 1)).toMatchObject({ version: 2 });
  await expect(save(large("n > 1"), 1)).rejects.toMatchObject(refusal("CONFLICT", /Version 2 .* meantime/));
  await expect(save(large("n >"), 2)).rejects.toMatchObject(
    refusal("BAD_REQUEST", /node "large", field "where"/),
  );

  const send = (id, address) =>
    node(id, "sink", { connector: "http", url: `https://hooks.example/${address}` });
  const nodes = [send("a", "s3cret"), send("b", "${token}")];
  const hook = await save({ name: "Hook", version: 7, parameters: { token: "s3cret" }, nodes }, 0);
  expect(hook.version).toBe(7);
  const id = await create(withComponentAdded(readDraft({ nodes: [] }).topology, hook));
  const viewer = httpClient(url, VIEWER);
  const seen = [
    await viewer.components.get.query({ name: "Hook" }),
    await viewer.topologies.get.query({ id }),
  ];
  expect(JSON.stringify(seen)).toContain("hooks.example");
  expect(JSON.stringify(seen)).not.toContain("s3cret");
  expect((await http("GET", "/api/v1/components/Hook/export", { headers: bearer(VIEWER) })).status).toBe(403);
});
