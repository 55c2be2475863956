import { expect, test } from "./support/test.ts";

test("gives the figures that the tutorial promises", async ({ page, editor, open }) => {
  const add = (name: string) =>
    page.getByRole("navigation", { name: "Palette" }).getByRole("button", { name }).click();
  await open();
  await add("Source");
  await editor.field("File").click();
  await page.getByRole("option", { name: "examples/earthquakes.jsonl" }).click();
  await editor.field("Key").fill("properties.net");
  await editor.field("Time").fill("properties.time");
  await add("Filter");
  await editor.field("Condition").fill("properties.mag >= 2.5");
  await expect(editor.figure("filter", "out")).toHaveText("297");
  await add("Window");
  await editor.field("Size").fill("1d");
  await add("Sink");
  // The fourth card doesn't fit, so the view has zoomed out and not lost the first.
  await expect(editor.card("source")).toBeInViewport({ ratio: 0.99 });

  await expect(editor.figure("window", "late")).toHaveText("83");
  await editor.select("window");
  await editor.inspector.getByRole("tab", { name: "Why" }).click();
  await editor.button("Set grace to 7 d").click();
  await editor.button("Deploy").click();
  await expect(editor.deploymentState).toContainText("Finished");
  const counts = (await editor.rows("sink")).map(({ value }) => value.count);
  expect([counts.length, counts.reduce((sum, count) => sum + count)]).toEqual([38, 297]);
});
