// Draws the picture in docs/components.md from the built app: `npx tsx apps/web/e2e/components-picture.ts`.
import { fileURLToPath } from "node:url";
import { chain, laidOut, node } from "@casement/test-kit";
import { readDraft, withComponentAdded } from "@casement/topology";
import { chromium } from "@playwright/test";
import { findBrowser } from "../../../scripts/programs.js";
import { Runner } from "./support/runner.ts";
import { table, trades } from "./support/topologies.ts";

const runner = await Runner.start();
const api = runner.api();

function save(where: string, after: number) {
  const { nodes, edges } = chain(
    node("large", "filter", { where }),
    node("counted", "window", {
      kind: "tumbling",
      size: "${size}",
      aggregates: [{ as: "trades", fn: "count" }],
    }),
  );
  const component = {
    name: "Big trades",
    description: "Counts the trades of some size, by company",
    parameters: { least: 50, size: "1m" },
    inputs: [{ name: "trades", node: "large" }],
    outputs: [{ name: "counts", node: "counted" }],
    nodes,
    edges,
  };
  return api.components.save.mutate({ component, after });
}

const ends = readDraft({ ...laidOut(trades, table), name: "Trading desk" }).topology;
const topology = withComponentAdded(ends, await save("qty > $params.least", 0), { x: 300, y: 0 });
topology.nodes[1].position = { x: 600, y: 0 };
topology.edges.splice(
  0,
  1,
  { from: "trades", to: "bigTrades.large" },
  { from: "bigTrades.counted", to: "out" },
);
topology.frames = [{ id: "frame", text: "For the risk team", x: 276, y: -48, width: 556, height: 270 }];
topology.notes = [
  { id: "note", text: "Ask the desk before you lower the limit.", x: 0, y: 140, width: 208, height: 56 },
];
await save("qty >= $params.least", 1);
const { id } = await api.topologies.create.mutate({ topology });

const browser = await chromium.launch({ executablePath: findBrowser() });
const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, deviceScaleFactor: 1.5 });
await page.goto(`${runner.url}/topologies/${id}`);
const card = page.getByRole("group", { name: "Component: Big trades" });
await card.getByText(/\d+ out/).waitFor();
await card.locator(".card-sentence").click();
const path = fileURLToPath(new URL("../../../docs/images/components.png", import.meta.url));
await page.screenshot({ path, clip: { x: 0, y: 0, width: 1440, height: 488 } });
await browser.close();
await runner.dispose();
