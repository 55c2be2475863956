import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { bearer } from "@casement/test-kit/runner";
import { casement, tempFolder } from "@casement/test-kit/vitest";
import { expect, test } from "vitest";
import { ADMIN, admin, startRunner, tokens, VIEWER } from "../../server/testing/runner.ts";
import { postedCounts } from "../../server/testing/topologies.ts";

const against =
  (url, token) =>
  (...args) =>
    casement([...args, "--url", url], { env: { CASEMENT_TOKEN: token } });

test("the audit log has every way in, and apply sets an owner and tags without a deploy", async () => {
  const { url, api, http, edit, status, until, create } = await startRunner({ tokens: [admin, ...tokens] });
  const root = against(url, ADMIN);
  const token = (await root("tokens", "add", "ci", "--role", "editor")).stdout.trim();
  const ci = against(url, token);
  const folder = tempFolder();
  const apply = (more, ...flags) => {
    writeFileSync(
      join(folder, "orders.json"),
      JSON.stringify({ ...postedCounts(), name: "Orders", ...more }),
    );
    return ci("apply", folder, ...flags);
  };

  await apply({ owner: "ada" });
  const [{ id }] = await api.topologies.list.query();
  const { pid } = await until(id, { state: "running", owner: "ada", tags: [] });
  const edited = { ...postedCounts({ grace: "1s" }), name: "Orders", owner: "ada" };
  await edit(id, edited);
  const ownership = { owner: "Data team", tags: ["prod", "EU"] };
  expect((await apply(ownership)).stdout).toMatch(
    /^update +"Orders".*\n +note: The owner changes from "ada" to "Data team"/,
  );
  expect(await status(id)).toMatchObject({ ...ownership, pid, version: { number: 1 } });
  expect((await api.topologies.get.query({ id })).topology).toMatchObject({ ...edited, ...ownership });

  await create({ ...postedCounts(), name: "Other", tags: ["prod"] });
  const namesIn = async (path) => (await http("GET", `/api/v1/${path}`)).json().map(({ name }) => name);
  expect(await namesIn("topologies?tag=prod")).toEqual(["Other", "Orders"]);
  expect(await namesIn("deployments?owner=data+team")).toEqual(["Orders"]);
  expect(await namesIn("deployments?owner=ada")).toEqual([]);
  expect((await root("list", "--tag", "prod", "--tag", "eu")).stdout).toMatch(
    /TAGS\n\w+ +Orders +running +Data team +prod,EU\n$/,
  );

  await api.deployments.deploy.mutate({ id, confirmed: true, allowLoss: true });
  await until(id, { state: "running" });
  await http("POST", "/api/v1/deployments/Orders/rollback", { body: '{"allowLoss":true}' });
  await until(id, { state: "running" });
  await api.deployments.pause.mutate({ id });
  await http("POST", "/api/v1/deployments/Orders/stop");
  await api.topologies.delete.mutate({ id });
  const hook = { kind: "http", name: "hook", origin: "https://a.invalid", headers: { Key: "s3cret" } };
  await api.connections.save.mutate(hook);
  await http("PUT", "/api/v1/connections/hook", {
    body: JSON.stringify({ ...hook, origin: "https://b.invalid" }),
  });
  await http("DELETE", "/api/v1/connections/hook");
  // What is refused has changed nothing.
  expect((await http("DELETE", "/api/v1/connections/hook")).status).toBe(404);
  await root("tokens", "withdraw", "ci");

  const { entries } = (await http("GET", "/api/v1/audit")).json();
  expect(
    entries
      .map(({ by, via, action, target, detail }) => [by, via, action, target, detail].join("|"))
      .reverse(),
  ).toEqual([
    "root|command|token.add|ci|Role editor",
    "ci|apply|deploy|Orders|Version 1",
    'ci|apply|ownership|Orders|The owner changes from "ada" to "Data team". The tags change from none to prod, EU.',
    "release|app|deploy|Orders|Version 2",
    "release|api|rollback|Orders|Version 3, back to version 1",
    "release|app|pause|Orders|",
    "release|api|stop|Orders|",
    "release|app|delete|Orders|",
    "release|app|connection.add|hook|",
    "release|api|connection.change|hook|Changed: origin. Entered again: headers.Key.",
    "release|api|connection.delete|hook|",
    "root|command|token.withdraw|ci|Role editor",
  ]);
  expect(await root("audit", id, "--by", "ci", "--limit", "1")).toMatchObject({
    stdout: expect.stringMatching(/DETAIL\n\S+Z +ci +apply +ownership +Orders +The owner.*\n$/),
    stderr: expect.stringContaining("There are older entries"),
  });
  expect((await http("GET", "/api/v1/audit", { headers: bearer(VIEWER) })).status).toBe(403);
  expect((await http("GET", "/api/v1/audit?action=deployed")).json().error).toContain("Give one of deploy");
});
