import { writeFile } from "node:fs/promises";
import { expect, test } from "./support/test.ts";

test("each of two files that are dropped on the canvas becomes a source", async ({ editor, open, page }) => {
  const files = ["first.csv", "second.csv"].map((name) => test.info().outputPath(name));
  await writeFile(files[0], "n\n1\n");
  await writeFile(files[1], "n\n1\n2\n");
  await open();
  // The browser itself makes the events and reads the files, as for a drag from the desktop.
  const browser = await page.context().newCDPSession(page);
  const drag = {
    ...(await editor.pointOnCanvas(300, 120)),
    data: { items: [], files, dragOperationsMask: 1 },
  };
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await browser.send("Input.dispatchDragEvent", { type, ...drag });
  }
  await expect(editor.cards).toHaveText([/first\.csv.*1 read/, /second\.csv.*2 read/]);
});

test("double clicks act once, and a phone can pause and stop what they started", async ({
  api,
  editor,
  page,
}) => {
  const before = (await api.topologies.list.query()).length;
  await page.goto("/");
  await page.getByRole("button", { name: /^Site visits in sessions/ }).dblclick();
  await editor.button("Deploy").dblclick();
  await expect(editor.deploymentState).toContainText("Running");
  await expect(editor.dialog).toHaveCount(0);
  expect(await api.topologies.list.query()).toHaveLength(before + 1);
  const name = await page.getByLabel("Name of the topology").inputValue();

  await page.setViewportSize({ width: 375, height: 667 });
  await expect(editor.button("Stop")).toBeInViewport({ ratio: 1 });
  await editor.button("Pause").dblclick();
  await expect(editor.deploymentState).toContainText("Paused");

  await page.goto("/deployments");
  const row = page.getByRole("row").filter({ has: page.getByRole("link", { name, exact: true }) });
  await row.scrollIntoViewIfNeeded();
  expect((await row.getByRole("link", { name }).boundingBox())?.width).toBeGreaterThan(200);
  await expect(editor.button(`Stop ${name}`)).toBeInViewport({ ratio: 1 });
  await editor.button(`Stop ${name}`).click();
  await expect(row).toContainText("Stopped");
});
