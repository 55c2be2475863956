// How a 200-node topology opens and drags.
import { type Browser, chromium, type Page } from "@playwright/test";
import { centreOf, Editor } from "../apps/web/e2e/support/editor.ts";
import { Runner } from "../apps/web/e2e/support/runner.ts";
import { manyChains } from "../apps/web/e2e/support/topologies.ts";
import config from "../playwright.config.ts";
import { percentile } from "./figures.ts";

const runs = 5;
const dragSteps = 120;
const topology = { format: 1, name: "Large", ...manyChains(200) };

/** The CPU time of the page's main thread, which a busy machine disturbs less than it does the clock. */
async function cpuClock(page: Page): Promise<() => Promise<number>> {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  return async () => {
    const { metrics } = await session.send("Performance.getMetrics");
    return 1000 * (metrics.find(({ name }) => name === "TaskDuration")?.value ?? Number.NaN);
  };
}

async function measure(browser: Browser, runner: Runner): Promise<Record<string, number>> {
  const { id } = await runner.api().topologies.create.mutate({ topology });
  // A page of its own starts with an empty cache.
  const page = await browser.newPage({ viewport: config.use?.viewport });
  const editor = new Editor(page);
  const cpuMs = await cpuClock(page);

  await page.goto(`${runner.url}/topologies/${id}`, { waitUntil: "commit" });
  await page.waitForFunction(
    (edges) => document.querySelectorAll(".react-flow__edge").length === edges,
    topology.edges.length,
  );
  const openMs = await page.evaluate(
    () => new Promise<number>((done) => setTimeout(() => done(performance.now()))),
  );
  const openCpuMs = await cpuMs();

  // With the preview's counts on every card, and the whole topology in view.
  await editor
    .figure("trades", "read")
    .filter({ hasText: "10,000" })
    .waitFor({ state: "attached", timeout: 300_000 });
  const { x, y } = await centreOf(editor.card("window0"));
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + 10, y + 10, { steps: 10 });
  await page.evaluate(`window.stamps = [];
    requestAnimationFrame(function note(time) { stamps.push(time); requestAnimationFrame(note); });`);
  const beforeDrag = await cpuMs();
  await page.mouse.move(x + 250, y + 130, { steps: dragSteps });
  const stamps: number[] = await page.evaluate("stamps");
  const dragCpuMs = (await cpuMs()) - beforeDrag;
  const reached = await centreOf(editor.card("window0"));
  if (reached.x < x + 200) throw new Error("The card did not follow the pointer.");
  await page.close();

  const frames = stamps.slice(1).map((time, at) => time - (stamps[at] ?? time));
  return {
    "open, until every card and edge is drawn": openMs,
    "open, main thread's CPU time": openCpuMs,
    "drag, median frame": percentile(frames, 50),
    "drag, 95th percentile frame": percentile(frames, 95),
    "drag, main thread's CPU time for each move": dragCpuMs / dragSteps,
  };
}

const browser = await chromium.launch(config.use?.launchOptions);
const runner = await Runner.start();
try {
  const results: Record<string, number>[] = [];
  for (let run = 0; run < runs; run++) results.push(await measure(browser, runner));
  console.log(`${topology.nodes.length} nodes, median of ${runs} runs`);
  for (const name of Object.keys(results[0] ?? {})) {
    const values = results.map((result) => result[name] ?? Number.NaN);
    console.log(`${name}: ${percentile(values, 50).toFixed(1)} ms`);
  }
} finally {
  await browser.close();
  await runner.dispose();
}
