import { readFile } from "node:fs/promises";
import { laidOut, type Step, times, toLines } from "@casement/test-kit";
import type { Locator } from "@playwright/test";
import { centreOf } from "./support/editor.ts";
import { expect, expectAccessible, test } from "./support/test.ts";
import { large, perMinute, table } from "./support/topologies.ts";

test("saves running nodes as a component, edits it in one topology, and updates the other by choice", async ({
  page,
  editor,
  open,
  runner,
  api,
}) => {
  const sold = toLines(times(10, (qty) => ({ qty, at: 1e12 + qty, till: "a" })));
  await runner.upload("tills.jsonl", sold);
  const sales = (config: object): Step => ["sales", "source", { ...config, key: "till", time: "at" }];
  const first = await open(
    laidOut(sales({ connector: "http" }), ["large", "filter", { where: "qty > 5" }], perMinute, table),
  );
  const deployment = `/api/v1/deployments/${first}`;
  const post = async () => {
    const { path, token } = await (await page.request.get(`${deployment}/sources/sales`)).json();
    await page.request.post(path, {
      data: sold,
      headers: { authorization: `Bearer ${token}` },
      failOnStatusCode: true,
    });
  };
  const cards = page.getByRole("group", { name: "Component: Big sales" });
  const inDialog = (name: string) => editor.dialog.getByRole("button", { name, exact: true });
  await editor.deploy();
  await post();

  await editor.select("large");
  await editor
    .card("perMinute")
    .locator(".card-title")
    .click({ modifiers: ["Shift"] });
  await editor.button("Save as component…").click();
  await editor.dialog.getByLabel("Name", { exact: true }).fill("Big sales");
  await editor.dialog.getByLabel("Name for perMinute (out)").fill("counts");
  await editor.dialog.getByRole("checkbox", { name: "large: 5 in qty > 5" }).check();
  await editor.dialog.getByLabel("Name for large: 5").fill("least");
  await expectAccessible(page);
  await inDialog("Save").click();
  await expect(editor.cards).toHaveCount(3);
  await expect(cards).toContainText(/counts.*10 in.*1 open.*v1/);
  await editor.saved();

  // Elsewhere it is dropped on an edge, and has a value of its own.
  await open(laidOut(sales({ connector: "file", path: "tills.jsonl" }), table));
  await editor.dragFromPalette("Big sales", editor.edge("sales", "out").locator(".edge-count"));
  await expect(cards).toContainText("10 in");
  await editor.field("least").fill("7");
  await cards.locator(".card-sentence").dblclick();
  const within = editor.edge("bigSales.large", "bigSales.perMinute");
  await expect(within).toHaveText("2");
  await editor.select("bigSales.large");
  await editor.field("Condition").fill("qty >=");
  await editor.button("Back").click();
  await expect(cards.locator('.card-note[data-tone="error"]')).toContainText("bigSales.large:");
  await editor.settings.getByRole("button", { name: "bigSales.large" }).click();
  await editor.field("Condition").fill("qty >= $params.bigSales_least");
  await expect(within).toHaveText("3");
  await expectAccessible(page);
  await editor.button("Save a version…").click();
  await inDialog("Save version 2").click();
  await expect(page.getByRole("region", { name: "Open component" })).not.toContainText("edited");
  await editor.saved();

  await page.goto(`/topologies/${first}`);
  await cards.getByRole("button", { name: "Version 2 is available" }).click();
  await expect(editor.dialog).toContainText(
    'large: where was "qty > $params.least", and is now "qty >= $params.least"',
  );
  await expect(editor.dialog).toContainText("would keep all its state");
  await inDialog("Use version 2").click();
  await expect(cards).toContainText("v2");
  await editor.button("Deploy").click();
  await inDialog("Deploy").click();
  await expect
    .poll(() => api.deployments.status.query({ id: first }))
    .toMatchObject({ state: "running", version: { number: 2 } });
  await post();
  // Four from before the nodes were a component, and five by version 2.
  await expect
    .poll(async () => (await page.request.get(`${deployment}/windows/perMinute?key=a`)).text())
    .toContain('"count":9');

  // A copy has its own value, and is wired by its ports.
  await cards.locator(".card-title strong").click();
  await page.keyboard.press("ControlOrMeta+C");
  await page.keyboard.press("ControlOrMeta+V");
  await expect(cards).toHaveCount(2);
  await editor.field("least").fill("1");
  await editor.button("Fit to view").click();
  await editor.drag(
    editor.port("sales", "out"),
    cards.last().locator('[data-port="in"] .react-flow__handle'),
  );
  await expect(editor.edge("sales", "large2")).toBeAttached();
  await editor.button("Detach").click();
  await expect(editor.card("large2")).toContainText("$params.bigSales2_least");
  await page.keyboard.press("ControlOrMeta+Z");
  await expect(cards).toHaveCount(2);
  await editor.saved();
  const { topology } = await api.topologies.get.query({ id: first });
  expect(topology.parameters).toEqual({ bigSales_least: 5, bigSales2_least: 1 });
  expect(Object.keys(topology.components ?? {})).toEqual(["Big sales@2"]);

  await editor.button("Library…").click();
  const exporting = page.waitForEvent("download");
  await inDialog("Export Big sales").click();
  const exported = await readFile(await (await exporting).path(), "utf8");
  await inDialog("Delete Big sales").click();
  await inDialog("Delete").click();
  await expect(editor.dialog).toContainText("There are none");

  // Its file brings it back, and a changed one is shown before it becomes the next version.
  const choose = (text: string) =>
    editor.dialog
      .locator("input[type=file]")
      .setInputFiles({ name: "big.json", mimeType: "application/json", buffer: Buffer.from(text) });
  await choose(JSON.stringify(topology));
  await expect(editor.dialog).toContainText("big.json is a topology");
  await choose(exported.slice(0, -9));
  await expect(editor.dialog).toContainText("The component is not valid JSON");
  await choose(`\ufeff${exported}`);
  await inDialog("Import").click();
  await expect(editor.dialog.getByRole("listitem")).toContainText("Big sales v2");
  await choose(exported.replace("qty >=", "qty <"));
  await expect(editor.dialog).toContainText('is now "qty < $params.least"');
  await inDialog("Save version 3").click();
  await expect(editor.dialog.getByRole("listitem")).toContainText("Big sales v3");
  await expect(api.topologies.import.mutate({ text: exported })).rejects.toThrow("a component's file");
});

async function boxOf(locator: Locator) {
  return (await locator.boundingBox()) ?? { x: Number.NaN, y: Number.NaN, width: 0, height: 0 };
}

test("writes notes and draws frames, which are saved and change nothing that runs", async ({
  page,
  editor,
  open,
  api,
}) => {
  const id = await open(
    laidOut(["trades", "source", { connector: "generator", stream: "trades" }], large, perMinute, table),
  );
  const [frame, note] = ["Frame", "Note"].map((kind) => page.getByRole("group", { name: `${kind}:` })) as [
    Locator,
    Locator,
  ];
  const draft = async () => {
    await editor.saved();
    return (await api.topologies.get.query({ id })).topology;
  };
  const isFramed = async (card: string) => {
    const [{ x, y, width, height }, at] = await Promise.all([boxOf(frame), centreOf(editor.card(card))]);
    return at.x > x && at.x < x + width && at.y > y && at.y < y + height;
  };
  await editor.deploy();
  const before = await draft();

  await editor.select("large");
  await editor
    .card("perMinute")
    .locator(".card-title")
    .click({ modifiers: ["Shift"] });
  await page.keyboard.press("g");
  await page.getByLabel("Title of the frame").pressSequentially("Counting\n");
  await editor.select("trades");
  await editor.button("Add a note").click();
  const text = "<img src=x> **Ask** ${nobody}\nfirst";
  await page.getByLabel("Text of the note").fill(text);
  await page.keyboard.press("Escape");
  await expect(note).toHaveText(text);
  await expect(note.locator("img")).toHaveCount(0);
  await expectAccessible(page);

  const grip = await centreOf(note.locator(".annotation-grip"));
  await editor.drag(grip, { x: grip.x - 40, y: grip.y - 20 });
  const title = await centreOf(frame.getByText("Counting"));
  await editor.drag(title, { x: title.x, y: title.y + 60 });
  const moved = await draft();
  const falls = moved.nodes.map(
    ({ position }, index) => (position?.y ?? 0) - (before.nodes[index]?.position?.y ?? 0),
  );
  expect(falls[1]).toBeGreaterThan(30);
  expect(falls).toEqual([0, falls[1], falls[1], 0]);
  expect(moved.notes?.[0]?.width).toBeLessThan(190);
  expect(moved).toMatchObject({ notes: [{ text }], frames: [{ text: "Counting" }] });

  await editor.button("Tidy the layout").click();
  await editor.saved();
  await page.reload();
  await expect
    .poll(() => Promise.all(["trades", "large", "perMinute", "out"].map(isFramed)))
    .toEqual([false, true, true, false]);
  await expect(editor.settings).toContainText("Same as deployed");

  await note.dblclick();
  await page.keyboard.insertText("!\n\n\n\n\nlast");
  await expect.poll(async () => (await draft()).notes?.[0]?.height).toBeGreaterThanOrEqual(7 * 17 + 18);
  await frame.getByText("Counting").click();
  await expect(note).toContainText("first!");
  await page.keyboard.press("Delete");
  await expect(editor.cards).toHaveCount(5);
  await page.keyboard.press("ControlOrMeta+Z");
  await expect(frame).toHaveText("Counting");
});
