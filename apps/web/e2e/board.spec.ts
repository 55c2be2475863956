import { laidOut } from "@casement/test-kit";
import { Runner } from "./support/runner.ts";
import { expect, expectAccessible, test } from "./support/test.ts";

const tokens = { editor: "e".repeat(32), viewer: "v".repeat(32) };
let guarded: Runner;

test.beforeAll(async () => {
  guarded = await Runner.start({
    CASEMENT_TOKENS: `ops:editor:${tokens.editor},wall:viewer:${tokens.viewer}`,
  });
});
test.afterAll(() => guarded.dispose());

const sales = (title: string) => ({
  format: 1,
  name: "Sales",
  ...laidOut(
    ["posts", "source", { connector: "http", key: "shop", time: "t", timeUnit: "ms" }],
    [
      "perShop",
      "window",
      { kind: "tumbling", size: "10s", aggregates: [{ as: "sold", fn: "sum", of: "amount" }] },
    ],
    [
      "out",
      "sink",
      {
        connector: "table",
        tiles: [
          { show: "figure", title, unit: "EUR" },
          { show: "line", title: "Over time" },
          { show: "ranking", title: "Best shops", limit: 100 },
          { show: "bars", title: "Shops" },
          { show: "table", title: "Results" },
        ],
      },
    ],
  ),
});

test("a viewer follows a board from its link, on a wall and on a phone, through a pause and an outage", async ({
  page,
}) => {
  const api = guarded.api(tokens.editor);
  const { id, revision } = await api.topologies.create.mutate({ topology: sales("Revenue") });
  await api.deployments.deploy.mutate({ id });
  const { path, token } = await api.deployments.httpSource.query({ id, node: "posts" });
  /** Each of 40 shops sells in one window, which a record in the next then closes. */
  async function sell(second: number, amount: number): Promise<void> {
    const records = Array.from({ length: 40 }, (_, at) => ({ shop: `shop ${at}`, amount, t: second * 1000 }));
    const body = JSON.stringify([...records, { shop: "shop 0", amount: 0, t: (second + 10) * 1000 }]);
    const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
    await expect
      .poll(async () => (await fetch(guarded.url + path, { method: "POST", headers, body })).ok)
      .toBe(true);
  }
  const tile = (name: string) => page.getByRole("region", { name, exact: true });
  const state = page.getByRole("status", { name: "State of the board" });
  const scripts: string[] = [];
  page.on("response", async (reply) => {
    if (reply.url().endsWith(".js")) scripts.push(await reply.text().catch(() => ""));
  });
  const hasChartCode = () =>
    scripts.some((text) => text.includes("u-cursor-x") || text.includes("cursor-pt"));

  await page.goto(`${guarded.url}/topologies/${id}/board`);
  await page.getByLabel("Token").fill(tokens.viewer);
  await page.keyboard.press("Enter");
  await expect(tile("Over time")).toContainText("No window has closed yet.");
  expect(hasChartCode()).toBe(false);

  await sell(0, 1000.1);
  await expect(tile("Revenue")).toContainText("40,004 EUR");
  await sell(10, 0.1);
  await expect(tile("Revenue").locator("data")).toHaveText("4");
  await expect(tile("Over time")).toContainText("Highest 8 of 40 lines");
  await expect.poll(hasChartCode).toBe(true);
  await expect(tile("Best shops").getByRole("listitem")).toHaveCount(40);
  await expect(state).toHaveText("Live");
  await expectAccessible(page);

  await page.getByRole("button", { name: "Share" }).click();
  const link = await page.getByRole("figure", { name: "Link for a wall" }).innerText();
  await page.emulateMedia({ colorScheme: "dark" });
  await page.goto(link);
  await expect(tile("Best shops")).toContainText(/Highest \d+ of 40/);
  await expect(page.getByRole("navigation")).toHaveCount(0);
  await expect(tile("Results")).toBeInViewport({ ratio: 1 });
  const noRoom = page.getByText(/No room for \d+ more tiles/);
  await expect(noRoom).toHaveCount(0);
  await page.setViewportSize({ width: 1280, height: 400 });
  await expect(noRoom).toHaveText("No room for 2 more tiles");
  await page.setViewportSize({ width: 1280, height: 720 });
  await expect(noRoom).toHaveCount(0);

  // A deploy that changes only a tile keeps the rows, and reaches the wall by itself.
  await api.topologies.save.mutate({ id, baseRevision: revision, topology: sales("Takings") });
  await api.deployments.deploy.mutate({ id });
  await expect(tile("Takings").locator("data")).toHaveText("4");
  await api.deployments.pause.mutate({ id });
  await expect(state).toHaveText("Paused");
  await expect(tile("Takings")).toContainText("Not up to date");
  await expectAccessible(page);
  await api.deployments.resume.mutate({ id });
  await expect(state).toHaveText("Live");

  await page.keyboard.press("Escape");
  await page.setViewportSize({ width: 360, height: 700 });
  await expect(page.getByRole("button", { name: "Share" })).toBeInViewport({ ratio: 1 });
  await expect
    .poll(() => page.locator("main").evaluate((main) => main.scrollWidth - main.clientWidth))
    .toBe(0);

  await guarded.kill("SIGTERM");
  await expect(state).toHaveText("Disconnected");
  await expect(tile("Takings")).toContainText(/Not up to date.*4 EUR/);
  await guarded.restart();
  await sell(20, 2);
  await expect(tile("Takings").locator("data")).toHaveText("80");
  await expect(state).toHaveText("Live");
  await expect(tile("Takings")).not.toContainText("Not up to date");
});
