// The main path in an installed Firefox. Playwright drives only its own build of it, so this test uses Puppeteer.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { RunnerProcess } from "@casement/test-kit/runner";
import { launch } from "puppeteer-core";
import { expect, onTestFinished, test } from "vitest";
import { findFirefox } from "./programs.js";

async function openApp() {
  const runner = new RunnerProcess(mkdtempSync(join(tmpdir(), "casement-firefox-")));
  onTestFinished(async () => {
    await runner.kill("SIGTERM");
    rmSync(runner.dataFolder, { recursive: true, force: true, maxRetries: 5 });
  });
  await runner.start();
  const browser = await launch({
    browser: "firefox",
    executablePath: findFirefox(),
    timeout: 90_000,
  });
  onTestFinished(() => browser.close());
  const [page] = await browser.pages();
  await page.setViewport({ width: 1440, height: 900 });
  page.setDefaultTimeout(60_000);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  await page.goto(runner.url);
  return { page, faults };
}

const card = (id) => `.react-flow__node[data-id="${id}"]`;

test("a template is previewed, extended, deployed and read in Firefox", async () => {
  const { page, faults } = await openApp();
  const textOf = (selector) => () => page.$$eval(selector, (all) => all.map((one) => one.textContent).join());

  async function centreOf(selector) {
    const { x, y, width, height } = await (
      await page.waitForSelector(selector, { visible: true })
    ).boundingBox();
    return { x: x + width / 2, y: y + height / 2 };
  }

  async function drag(from, to) {
    await page.mouse.move(from.x, from.y);
    await page.mouse.down();
    await page.mouse.move(to.x, to.y, { steps: 5 });
    await page.mouse.up();
  }

  await page.locator(".template ::-p-text(Stock trades per company)").click();
  await expect.poll(textOf(card("trades"))).toContain("10,000 read");
  await expect.poll(textOf(card("results"))).toMatch(/[1-9]\d* written/);

  // Where the new card is whole in view, so that the canvas doesn't move to show it.
  const middle = await centreOf(card("perCompany"));
  await drag(await centreOf(".palette-item ::-p-text(Sink)"), { x: middle.x + 120, y: middle.y - 190 });
  await drag(
    await centreOf(`${card("trades")} [data-handleid="out"]`),
    await centreOf(`${card("sink")} [data-handleid="in"]`),
  );
  await expect.poll(textOf(card("sink"))).toContain("10,000 written");

  await page.locator(".deploy-button").click();
  await expect.poll(textOf('[aria-label="Deployment"]')).toContain("Running");
  await expect.poll(textOf(".canvas-notes")).toContain("Counts of the deployment");
  await page.locator(`${card("results")} .card-title`).click();
  await expect.poll(textOf('.inspector-header [data-state="checked"]')).toBe("Live");
  await expect.poll(textOf(".tile-legend")).toMatch(/[A-Z]{4}/);
  await page.locator('[role="tab"]::-p-text(Rows)').click();
  await expect.poll(textOf('table[aria-label="Rows"] thead')).toContain("volume");
  await expect.poll(textOf('table[aria-label="Rows"] tbody')).toMatch(/[A-Z]{4}/);
  expect(faults).toEqual([]);
});
