// Measures how a 200-node topology opens and drags: npx tsx apps/web/e2e/measure-large-topology.ts
import { type Browser, chromium, type Page } from "@playwright/test";
import config from "../../../playwright.config.ts";
import { centreOf, Editor } from "./support/editor.ts";
import { Runner } from "./support/runner.ts";
import { manyChains } from "./support/topologies.ts";

const runs = 5;
const dragSteps = 120;
const topology = { format: 1, name: "Large", ...manyChains(200) };

function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];
}

/** From the request for the page, with an empty cache, to the frame after the one with every card and edge. */
async function timeToOpen(page: Page, url: string): Promise<number> {
  await page.goto(url, { waitUntil: "commit" });
  const drawn = `document.querySelectorAll(".react-flow__edge").length === ${topology.edges.length}`;
  await page.waitForFunction(drawn);
  return page.evaluate("new Promise((done) => requestAnimationFrame(() => done(performance.now())))");
}

/** The times between frames while a connected card is dragged, with the whole topology in view. */
async function framesOfDrag(page: Page): Promise<number[]> {
  const editor = new Editor(page);
  await editor.figure("sink0", "written").waitFor();
  const { x, y } = await centreOf(editor.card("window0"));
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + 5, y + 5);
  await page.evaluate(`window.stamps = [];
    requestAnimationFrame(function note(time) { stamps.push(time); requestAnimationFrame(note); });`);
  await page.mouse.move(x + 240, y + 120, { steps: dragSteps });
  const stamps: number[] = await page.evaluate("stamps");
  await page.mouse.up();
  await editor.saved();
  return stamps.slice(1).map((time, at) => time - stamps[at]);
}

async function measure(browser: Browser, runner: Runner) {
  const { id } = await runner.api().topologies.create.mutate({ topology });
  const page = await browser.newPage({ viewport: config.use?.viewport });
  const openMs = await timeToOpen(page, `${runner.url}/topologies/${id}`);
  const frames = await framesOfDrag(page);
  await page.close();
  return { openMs, medianFrameMs: percentile(frames, 0.5), p95FrameMs: percentile(frames, 0.95) };
}

const browser = await chromium.launch(config.use?.launchOptions);
const runner = await Runner.start();
try {
  const results: Awaited<ReturnType<typeof measure>>[] = [];
  for (let run = 0; run < runs; run++) results.push(await measure(browser, runner));
  const median = (name: keyof (typeof results)[0]) =>
    percentile(
      results.map((result) => result[name]),
      0.5,
    ).toFixed(0);
  console.log(`${topology.nodes.length} nodes, median of ${runs} runs`);
  console.log(`opens in ${median("openMs")} ms`);
  console.log(
    `a frame while dragging: ${median("medianFrameMs")} ms, and ${median("p95FrameMs")} ms at the 95th percentile`,
  );
} finally {
  await browser.close();
  await runner.dispose();
}
