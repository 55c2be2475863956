import { generateRecord } from "@casement/topology";
import { expect, expectAccessible, test } from "./support/test.ts";

// Generated orders, with a fixed start and an end, so that the rows are always the same.
const query = `CREATE TABLE orders (customer TEXT, amount NUMERIC, time TIMESTAMP) WITH (
  connector = 'generator', stream = 'orders', time = 'time', grace = '1s',
  count = 600, speed = 1000, start = '2026-01-01T00:00:00Z');
CREATE TABLE customers (customer TEXT PRIMARY KEY, region TEXT)
WITH (connector = 'generator', stream = 'customers', count = 500, speed = 1000, start = '2026-01-01T00:00:00Z');

CREATE VIEW spending AS
SELECT window_start, customer, sum(amount) AS spent
FROM TUMBLE(orders, time, INTERVAL '10 seconds')
GROUP BY window_start, customer;

SELECT r.window_start, r.place, r.customer, c.region, r.spent
FROM (SELECT *, row_number() OVER (PARTITION BY window_start ORDER BY spent DESC) AS place FROM spending) r
JOIN customers c ON c.customer = r.customer
WHERE r.place <= 3`;

/** The first window's rows, worked out from the generators' records. */
function firstWinners(): object[] {
  const generated = (stream: string, length: number) =>
    Array.from(
      { length },
      (_, index) =>
        generateRecord({ stream, seed: 1, rate: 20, outOfOrder: 0, maxDelayMs: 1 }, 0, index).value,
    );
  const orders = generated("orders", 200);
  const cents = (customer: unknown) =>
    orders.reduce(
      (sum, order) => sum + (order.customer === customer ? Math.round(100 * order.amount) : 0),
      0,
    );
  return generated("customers", 500)
    .map(({ customer, region }) => ({ customer, region, spent: cents(customer) / 100 }))
    .sort((a, b) => b.spent - a.spent)
    .slice(0, 3);
}

test("a pasted query is drawn, deployed, and added to", async ({ page, context, editor }) => {
  const loaded: string[] = [];
  context.on("request", (request) => loaded.push(new URL(request.url()).pathname));
  const box = page.getByRole("textbox", { name: "SQL" });
  const drawing = page.getByRole("region", { name: "Drawing" });
  const problems = page.getByRole("region", { name: "Problems" });
  const card = (type: string) => drawing.locator(".sql-card", { has: page.getByText(type, { exact: true }) });
  const paste = async (sql: string) => {
    await box.press("ControlOrMeta+a");
    await page.keyboard.insertText(sql);
  };
  const heavy = () => loaded.filter((path) => /\.wasm$|worker|dialogs|chart/.test(path));

  await page.goto("/");
  await expect(page.getByRole("region", { name: "Templates" })).toBeVisible();
  expect(heavy(), "no SQL parser, script engine or chart").toEqual([]);
  await editor.button("From SQL").click();
  await expect(card("window")).toBeVisible();
  expect(heavy().filter((path) => path.endsWith(".wasm"))).toEqual([expect.stringContaining("libpg-query")]);

  await test.step("an imported file is opened, and what the runner lacks is named", async () => {
    const sql = `CREATE TABLE a (n INT) WITH (connector = 'file', path = 'absent.csv');
      CREATE TABLE b (n INT) WITH (connector = 'kafka', connection = 'absent', topic = 'b');
      INSERT INTO b SELECT n FROM a`;
    await page.keyboard.press("Escape");
    const buffer = Buffer.from(`\uFEFF${sql.replaceAll("\n", "\r\n")}`, "utf16le");
    await page
      .locator("input[type=file]")
      .setInputFiles({ name: "copy.sql", mimeType: "text/plain", buffer });
    await expect(problems).toContainText("select a and press Upload");
    await expect(problems).toContainText('no kafka connection "absent"');
  });

  await test.step("a clause and its nodes light each other", async () => {
    await paste(query);
    await expect(card("join")).toBeVisible();
    await expect(problems).toBeHidden();
    await box.getByText("JOIN").click();
    await expect(drawing.locator("[data-lit]")).toHaveText([/^customers_rows/, /Inner join/]);
    await card("window").hover();
    await expect(box.locator(".sql-clause").filter({ hasText: "TUMBLE" })).toBeVisible();
    await expectAccessible(page);
  });

  await test.step("a mistake is underlined, and the drawing and the text stay", async () => {
    await box.press("ControlOrMeta+End");
    await page.keyboard.type(" AND c.regi");
    await expect(problems).toContainText(/Line 15, column 24: There is no column "c.regi".*region/);
    await expect(box.locator(".cm-lintRange-error")).toBeVisible();
    await expect(card("top")).toBeVisible();
    await expect(editor.button("Open on the canvas")).toBeDisabled();
    await editor.complete("region");
    await page.keyboard.type(" <> ''");
    await page.reload();
    await editor.button("From SQL").click();
    await expect(box).toContainText("AND c.region <> ''");
  });

  await test.step("it deploys", async () => {
    await editor.button("Open on the canvas").click();
    await expect(editor.card("spending")).toBeVisible();
    await editor.deploy();
    await expect(editor.deploymentState).toContainText("Finished");
    const rows = (await editor.rows("result")).map(({ value }) => value);
    expect(rows.map(({ place }) => place).sort()).toEqual([1, 1, 1, 2, 2, 2, 3, 3, 3]);
    const first = rows.filter((row) => row.window_start === "2026-01-01T00:00:00.000Z");
    expect(first.sort((a, b) => a.place - b.place)).toMatchObject(firstWinners());
  });
});
