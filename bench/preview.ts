// From a keystroke in a window's size to the last change that it makes on screen, over a sample of 10,000.
import { templates } from "@casement/topology";
import { chromium } from "@playwright/test";
import { Runner } from "../apps/web/e2e/support/runner.ts";
import { findBrowser } from "../scripts/programs.js";
import { percentile, printTable } from "./figures.ts";

const edits = 20;
const cases = [
  { template: "trades-tumbling", node: "perCompany", option: "Size", values: ["30s", "20s"] },
  { template: "trades-hopping", node: "perCompany", option: "Size", values: ["30s", "20s"] },
  { template: "visit-sessions", node: "sessions", option: "Gap", values: ["2m", "5m"] },
  { template: "ad-funnel", node: "perCampaign", option: "Size", values: ["30s", "20s"] },
];

// It is text, since the compiler that runs this file adds helpers to functions, which the page doesn't have.
const timeNextEdit = `window.timed = new Promise((resolve) => {
  let paintedAt = Number.NaN;
  const changes = new MutationObserver(() => {
    requestAnimationFrame(() => setTimeout(() => { paintedAt = performance.now(); }));
  });
  document.addEventListener("input", ({ timeStamp }) => {
    const watched = { subtree: true, childList: true, characterData: true };
    changes.observe(document.querySelector(".inspector"), watched);
    setTimeout(() => [changes.disconnect(), resolve(paintedAt - timeStamp)], 2000);
  }, { once: true, capture: true });
}); null`;

const runner = await Runner.start();
const browser = await chromium.launch({
  executablePath: findBrowser(),
  args: ["--disable-gpu", "--disable-background-networking"],
});
try {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const rows: string[][] = [];
  for (const { template, node, option, values } of cases) {
    const topology = templates.find(({ id }) => id === template)?.topology;
    const { id } = await runner.api().topologies.create.mutate({ topology });
    await page.goto(`${runner.url}/topologies/${id}`);
    await page.getByLabel("Node to inspect").selectOption(node);
    // The table lists what the timeline draws, and unlike a canvas it shows when it changes.
    await page.getByRole("tab", { name: "Table" }).click();
    const times: number[] = [];
    for (let edit = 0; edit < edits; edit++) {
      await page.evaluate(timeNextEdit);
      await page.getByLabel(option, { exact: true }).fill(values[edit % values.length] ?? "");
      times.push(await page.evaluate<number>("window.timed"));
    }
    rows.push([template, ...[50, 95].map((p) => `${Math.round(percentile(times, p))} ms`)]);
  }
  printTable(["template", "median", "95th percentile"], rows);
} finally {
  await browser.close();
  await runner.dispose();
}
