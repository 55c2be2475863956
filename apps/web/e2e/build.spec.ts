import { readFileSync } from "node:fs";
import { expect, test } from "./support/test.ts";
import { earthquakesFile } from "./support/topologies.ts";

const day = 86_400_000;
const csv = (name: string, ...lines: string[]) => ({
  name,
  mimeType: "text/csv",
  buffer: Buffer.from(lines.join("\n")),
});

/** Earthquakes of magnitude 2.5 or more for each network and day, counted without the engine. */
function strongPerDay(): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const line of readFileSync(earthquakesFile, "utf8").trim().split("\n")) {
    const { net, mag, updated } = JSON.parse(line).properties;
    const name = `${net} ${updated - (updated % day)}`;
    if (mag >= 2.5) counts[name] = (counts[name] ?? 0) + 1;
  }
  return counts;
}

test("builds source, filter, window and sink by drags, and counts a real file", async ({ page, editor }) => {
  await page.goto("/");
  await editor.button("New topology").click();
  await expect(editor.canvas).toContainText("Start with a source");

  await editor.dragFromPalette("Source", await editor.pointOnCanvas(130, 50));
  await editor.upload(earthquakesFile);
  await editor.field("Key").fill("properties.net");
  await editor.field("Time").fill("properties.updated");
  await editor.dragFromPalette("Filter", await editor.pointOnCanvas(410, 50));
  await editor.field("Condition").fill("properties.mag >= 2.5");
  await editor.dragFromPalette("Window", await editor.pointOnCanvas(690, 50));
  await editor.field("Size").fill("1d");
  await editor.dragFromPalette("Sink", await editor.pointOnCanvas(840, 270));
  await editor.connect("source", "filter");
  await editor.connect("filter", "window");
  await editor.connect("window", "sink");
  await expect(editor.button("No problems")).toBeVisible();

  await editor.button("Deploy").click();
  await expect(editor.deploymentState).toContainText("Finished");
  const expected = strongPerDay();
  const rows = await editor.rows("sink");
  expect(
    Object.fromEntries(rows.map((row) => [`${row.key} ${row.value.windowStart}`, row.value.count])),
  ).toEqual(expected);

  const strong = Object.values(expected).reduce((sum, count) => sum + count);
  await expect(editor.figure("source", "read")).toHaveText("1,707");
  await expect(editor.edge("filter", "window")).toHaveText(String(strong));
  await expect(editor.figure("window", "closed")).toHaveText(String(rows.length));
  await editor.select("sink");
  await expect(editor.inspector).toContainText(`${rows.length} rows`);
});

test("builds a join of two files by drags, and pairs what is close in time", async ({ editor, open }) => {
  await open();
  await editor.dragFromPalette("Source", await editor.pointOnCanvas(130, 40));
  await editor.upload(
    csv(
      "orders.csv",
      "user,at,item",
      "ann,2024-03-01T10:00:00Z,tea",
      "bob,2024-03-01T10:01:00Z,jam",
      "ann,2024-03-01T10:30:00Z,rye",
    ),
  );
  await editor.field("Key").fill("user");
  await editor.field("Time").fill("at");
  await editor.dragFromPalette("Source", await editor.pointOnCanvas(130, 220));
  await editor.upload(
    csv(
      "payments.csv",
      "user,at,amount",
      "ann,2024-03-01T10:02:00Z,4",
      "bob,2024-03-01T10:06:01Z,7",
      "ann,2024-03-01T10:35:00Z,9",
    ),
  );
  await editor.field("Key").fill("user");
  await editor.field("Time").fill("at");
  await editor.dragFromPalette("Join", await editor.pointOnCanvas(450, 100));
  await editor.settings.getByLabel("Kind", { exact: true }).selectOption("left");
  await editor.dragFromPalette("Sink", await editor.pointOnCanvas(760, 100));
  await editor.connect("source", "join", { toPort: "left" });
  await editor.connect("source2", "join", { toPort: "right" });
  await editor.connect("join", "sink");

  await editor.button("Deploy").click();
  await expect(editor.deploymentState).toContainText("Finished");
  // Within 5 min: the payment for jam is one second too late, and that for rye is just in time.
  const pairs = (await editor.rows("sink")).map(
    ({ value }) => `${value.left.item} ${value.right?.amount ?? "unpaid"}`,
  );
  expect(pairs.sort()).toEqual(["jam unpaid", "rye 9", "tea 4"]);
  await editor.select("sink");
  await expect(editor.inspector).toContainText("3 rows");
  await expect(editor.inspector).toContainText("jam");
});

test("builds and deploys a whole topology by keyboard", async ({ page, editor, open, api }) => {
  const id = await open();
  const { keyboard } = page;
  async function pick(key: string, words: string, focused: string) {
    await keyboard.press(key);
    await expect(page.locator(".picker input")).toBeFocused();
    await keyboard.type(words);
    await keyboard.press("Enter");
    await expect(editor.card(focused)).toBeFocused();
  }

  await pick("/", "generator", "source");
  await pick("/", "filter", "filter");
  await keyboard.press("e");
  await expect(editor.field("Condition")).toBeFocused();
  await keyboard.type("qty > 10");
  await keyboard.press("Escape");
  await expect(editor.card("filter")).toBeFocused();
  await pick("/", "tumbling", "window");
  await keyboard.press("e");
  await expect(editor.settings.getByRole("radio", { name: "Tumbling" })).toBeFocused();
  await keyboard.press("Tab");
  await expect(editor.field("Size")).toBeFocused();
  await keyboard.type("2s");
  await keyboard.press("Escape");
  await expect(editor.card("window")).toBeFocused();
  await pick("/", "table sink", "sink");
  await keyboard.press("[");
  await expect(editor.card("window")).toBeFocused();
  await pick("c", "dropped sink", "window");

  await keyboard.press("ControlOrMeta+Enter");
  await expect(editor.deploymentState).toContainText("Running");
  const { nodes, edges } = (await api.versions.get.query({ id, version: 1 })).topology;
  expect(nodes.map(({ config }) => config)).toMatchObject([
    { connector: "generator" },
    { where: "qty > 10" },
    { kind: "tumbling", size: "2s" },
    { connector: "table" },
  ]);
  expect(edges).toEqual([
    { from: "source", to: "filter" },
    { from: "filter", to: "window" },
    { from: "window", to: "sink" },
    { from: "window", fromPort: "dropped", to: "sink" },
  ]);
});
