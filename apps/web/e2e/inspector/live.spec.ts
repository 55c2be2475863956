import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { laidOut } from "@casement/test-kit";
import { expect, expectAccessible } from "../support/test.ts";
import { table } from "../support/topologies.ts";
import { at, counting, fileSource, test, toLines } from "./support.ts";

test("follows a deployment's windows as they fill and close, and holds still when frozen", async ({
  runner,
  api,
  open,
  editor,
  inspector,
  page,
}) => {
  const source = { connector: "http", key: "k", time: "t", timeUnit: "ms" };
  const id = await open(laidOut(["in", "source", source], counting(), table));
  await editor.deploy();
  const { path, token } = await api.deployments.httpSource.query({ id, node: "in" });
  async function post(records: object[]): Promise<void> {
    const headers = { authorization: `Bearer ${token}` };
    expect((await fetch(runner.url + path, { method: "POST", headers, body: toLines(records) })).ok).toBe(
      true,
    );
  }
  const windows = (...rows: string[][]) => inspector.expectCells("Windows in view", ["State", "n"], rows);

  await post(at("a", 1, 4));
  await inspector.clickWindow("a", 5000);
  await expect(inspector.details).toContainText("The clock stands at 00:00:04, 6 s short");
  await expect(inspector.details).toContainText("only a later record moves the clock");
  await inspector.tab("Table");
  await windows(["open", "2"]);

  await inspector.button("Freeze").click();
  await post(at("a", 5, 12));
  await expect(inspector.root.getByRole("tab", { name: "Why" })).toHaveText("Why");
  await post(at("a", 3));
  await expect(inspector.root.getByRole("tab", { name: "Why" })).toHaveText("Why 1");
  await windows(["open", "2"]);
  await inspector.button("Freeze").click();
  await windows(["open", "1"], ["closed", "3"]);

  await post(at("a", 1000));
  await expect.poll(async () => (await inspector.range()).from).toBeGreaterThan(800_000);
  await page.reload();
  await inspector.show("out");
  await inspector.expectCells("Rows", ["n"], [["1"], ["3"]]);

  await editor.select("win");
  await editor.field("Size").fill("1m");
  await expect(inspector.root).toContainText("The draft has changed since");
  await inspector.button("Preview the draft").click();
  await expect(inspector.root.getByRole("radio", { name: "Preview" })).toBeChecked();
});

test("shows an HTTP sink's tasks and stuck keys, changes it live, and lists its health", async ({
  runner,
  api,
  open,
  inspector,
  page,
}) => {
  let healed = false;
  const endpoint = createServer(async (request, response) => {
    const { k } = JSON.parse(await text(request));
    response.writeHead(k === "jammed" && !healed ? 503 : 200).end();
  }).listen(0, "127.0.0.1");
  await once(endpoint, "listening");
  try {
    const url = `http://127.0.0.1:${(endpoint.address() as AddressInfo).port}/tasks`;
    const source = await fileSource(runner, [...at("jammed", 1, 2, 3), ...at("fine", 4, 5)]);
    const id = await open({
      name: "Jammed tasks",
      ...laidOut(source, ["out", "sink", { connector: "http", url, retries: 50, concurrency: 4 }]),
    });
    await api.deployments.deploy.mutate({ id, confirmed: true });
    await inspector.expectCells(
      "Stuck keys",
      ["Key", "Why", "Tasks behind"],
      [["jammed", "503 Service Unavailable", "2"]],
    );
    await expect(inspector.figure("Done")).toHaveText("2");
    await expect(inspector.figure("Retries")).not.toHaveText("0");
    await expect(inspector.figure("Median latency")).toHaveText(/\d/);

    await inspector.root.getByLabel("Concurrency").fill("9");
    await inspector.root.getByLabel("Requests a second").fill("50");
    await inspector.button("Apply").click();
    const settings = async () => (await api.deployments.status.query({ id })).tasks.out.settings;
    await expect.poll(settings).toEqual({ concurrency: 9, rateLimit: 50 });
    await expectAccessible(page);

    await page.goto("/deployments");
    const row = page.locator("tbody").filter({ hasText: "Jammed tasks" });
    await expect(row).toContainText("1 key stuck");
    await expectAccessible(page);
    await row.getByRole("button", { name: "Stop" }).click();
    await expect(row).toContainText("Stopped");
    healed = true;
    await row.getByRole("button", { name: "Resume" }).click();
    await row.getByRole("link", { name: "Jammed tasks" }).click();
    await expect(inspector.figure("Done")).toHaveText("5");
    await expect(inspector.root).toContainText("No key is stuck");
  } finally {
    endpoint.closeAllConnections();
    endpoint.close();
  }
});
