import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { laidOut } from "@casement/test-kit";
import { expect, expectAccessible } from "../support/test.ts";
import { at, counting, fileSource, test } from "./support.ts";

test("shows a held sink, then the one key that stays stuck, and skips its task", async ({
  page,
  runner,
  api,
  open,
  editor,
  inspector,
}) => {
  let down = true;
  const endpoint = createServer(async (request, response) => {
    const { k, t } = JSON.parse(await text(request));
    response.writeHead(down ? 503 : k === "jammed" && t === 1000 ? 500 : 200).end();
  }).listen(0, "127.0.0.1");
  await once(endpoint, "listening");
  try {
    const url = `http://127.0.0.1:${(endpoint.address() as AddressInfo).port}/tasks`;
    const source = await fileSource(runner, [
      ...at("jammed", 1, 2),
      ...["a", "b", "c", "d"].flatMap((k) => at(k, 3)),
    ]);
    const id = await open({
      name: "Held tasks",
      ...laidOut(source, ["out", "sink", { connector: "http", url }]),
    });
    await api.deployments.deploy.mutate({ id, confirmed: true });
    const card = editor.cards.last();
    const held = /Held since [\d :-]+ UTC: 503 Service Unavailable/;
    await expect(card).toContainText(held);
    await expect(card).toContainText("0 written");
    await expect(inspector.root).toContainText(held);
    await expectAccessible(page);

    await page.goto("/deployments");
    const row = page.locator("tbody").filter({ hasText: "Held tasks" });
    await expect(row).toContainText(/has held its tasks since .*: 503 Service Unavailable/);
    down = false;
    await row.getByRole("link", { name: "Held tasks" }).click();
    await expect(card).toContainText("1 key stuck: 500 Internal Server Error");
    await expect(card).toContainText("4 written");

    await inspector.button("Skip").click();
    await expect(editor.dialog).toContainText("jammed");
    await editor.dialog.getByRole("button", { name: "Skip" }).click();
    await expect(card).toContainText(/5 written\s*1 dropped/);
    await expect(inspector.root).toContainText("No key is stuck");
  } finally {
    endpoint.closeAllConnections();
    endpoint.close();
  }
});

test("moves a URL into a connection, writes a window's key, and warns before the connection is deleted", async ({
  page,
  runner,
  api,
  open,
  editor,
}) => {
  const url = "https://hooks.example/services/T0KEN-0123456789";
  const source = await fileSource(runner, at("a", 1));
  const sink = { connector: "http", url };
  const id = await open({
    name: "Moved",
    ...laidOut(source, counting({ groupBy: "k" }), ["out", "sink", sink]),
  });
  await editor.select("out");
  await editor.button('Write the key as "k"').click();
  await editor.button("Keep this URL secret").click();
  await editor.dialog.getByLabel("Name").fill("moved");
  await editor.dialog.getByRole("button", { name: "Save" }).click();
  const saved = async () => (await api.topologies.get.query({ id })).topology.nodes[2].config;
  await expect.poll(saved).toEqual({ connector: "http", connection: "moved", keyField: "k" });
  await expect(editor.cards.last()).toContainText("Posts to the URL in moved");

  await page.goto("/connections");
  const row = page.getByRole("listitem", { name: "moved" });
  await expect(row).toContainText("secret URL");
  await row.getByRole("button", { name: "Delete" }).click();
  await expect(editor.dialog).toContainText("Used by Moved, in its draft.");
  await editor.dialog.getByRole("button", { name: "Delete" }).click();
  await expect(row).toBeHidden();
});

test("of two editors who add or change one connection, the second is refused and keeps what it typed", async ({
  page,
  context,
  api,
}) => {
  const tabs = [page, await context.newPage()];
  const [first, second] = tabs.map((tab) => tab.getByRole("dialog"));
  const save = { name: "Save", exact: true };
  const originOf = async (name: string) =>
    (await api.connections.list.query()).find((each) => each.name === name).origin;
  for (const [index, tab] of tabs.entries()) {
    await tab.goto("/connections");
    await tab.getByRole("button", { name: "Webhook" }).click();
    await tab.getByLabel("Name").fill("hook");
    await tab.getByLabel("URL", { exact: true }).fill(`https://team${index}.example/secret`);
  }
  await first.getByRole("button", save).click();
  await expect(first).toBeHidden();
  await second.getByRole("button", save).click();
  await expect(second.getByRole("alert")).toContainText('already a connection named "hook"');
  await expect(second.getByLabel("URL", { exact: true })).toHaveValue("https://team1.example/secret");
  await second.getByLabel("Name").fill("hook-2");
  await second.getByRole("button", save).click();
  await expect(second).toBeHidden();
  expect([await originOf("hook"), await originOf("hook-2")]).toEqual([
    "https://team0.example",
    "https://team1.example",
  ]);

  for (const [index, tab] of tabs.entries()) {
    await tab
      .getByRole("listitem", { name: "hook", exact: true })
      .getByRole("button", { name: "Edit" })
      .click();
    await tab.getByLabel("URL", { exact: true }).fill(`https://moved${index}.example/secret`);
  }
  await first.getByRole("button", save).click();
  await expect(first).toBeHidden();
  await second.getByRole("button", save).click();
  await expect(second.getByRole("alert")).toContainText("Somebody has changed");
  expect(await originOf("hook")).toBe("https://moved0.example");
  await second.getByRole("button", { name: "Save mine over theirs" }).click();
  await expect.poll(() => originOf("hook")).toBe("https://moved1.example");
});
