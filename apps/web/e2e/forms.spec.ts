import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import { laidOut } from "@casement/test-kit";
import { expect, test } from "./support/test.ts";
import { table, trades } from "./support/topologies.ts";

const orders =
  "user,at,amount\nann,2024-03-01T10:00:00Z,4\nbob,2024-03-01T10:00:10Z,7\nann,2024-03-01T10:00:20Z,9\n";
const asFile = (name: string, text: string) => ({ name, mimeType: "text/csv", buffer: Buffer.from(text) });

test("completes fields through the graph, underlines a misspelt one, and shows values", async ({
  page,
  editor,
  open,
  runner,
}) => {
  await runner.upload("completed.csv", orders);
  await open(
    laidOut(
      ["orders", "source", { connector: "file", path: "completed.csv", key: "user", time: "at" }],
      ["gross", "map", { set: { withTax: "amount * 2" } }],
      ["keep", "filter", {}],
    ),
  );
  await editor.select("orders");
  await expect(editor.settings.getByRole("region", { name: "Fields" })).toContainText("amountnumber4");
  await editor.select("keep");
  const condition = editor.field("Condition");
  await condition.pressSequentially("rou");
  await editor.complete("round");
  await page.keyboard.type("wi");
  await expect(editor.completions.first()).toHaveText("withTaxnumber");
  await editor.complete("withTax");
  await expect(condition).toHaveText("round(withTax)");
  // The latest record to arrive has the amount 9.
  await expect(editor.settings.locator(".sample-value code")).toHaveText("18");

  await condition.fill("amout > 5");
  await expect(condition.locator(".cm-lintRange")).toHaveText("amout");
  await expect(editor.settings).toContainText("Did you mean amount?");
  await expect(editor.card("keep")).toContainText("amout");
  await condition.fill("amount > 5");
  await expect(editor.figure("keep", "out")).toHaveText("2");
});

test("keeps what was typed through other choices, other nodes, a reload and slips of the hand", async ({
  page,
  editor,
  open,
  runner,
}) => {
  await runner.upload("kept.csv", orders);
  await open(
    laidOut(
      ["in", "source", { connector: "file", path: "kept.csv", key: "user", time: "at" }],
      ["gross", "map", {}],
      ["visits", "window", { kind: "session", gap: "30m", aggregates: [{ as: "n", fn: "count" }] }],
    ),
  );
  const choose = (name: string) => editor.settings.getByRole("radio", { name }).click();
  await editor.select("visits");
  await choose("Tumbling");
  await editor.select("gross");
  await editor.button("Add field").click();
  await editor.field("Value (field 1)").fill("amount * 2");
  await editor.select("visits");
  await choose("Session");
  await expect(editor.field("Gap")).toHaveValue("30m");
  await editor.select("in");
  await editor.field("Connector").selectOption("kafka");
  await editor.field("Connector").selectOption("file");
  await expect(editor.field("File")).toHaveValue("kept.csv");

  await page.reload();
  await editor.select("gross");
  await expect(editor.field("Value (field 1)")).toHaveText("amount * 2");
  await expect(editor.card("gross")).toContainText("A field has no name");

  await editor.select("in");
  await editor.button("Paste").click();
  const text = page.getByRole("textbox", { name: "Sample records" });
  await text.fill('{"user": "pasted"}');
  await page.mouse.click(5, 5);
  await page.keyboard.press("Escape");
  await expect(editor.dialog).toContainText("Press Esc again");
  await editor.button("Use this sample").click();
  const sample = editor.inspector.getByRole("table", { name: "Sample" });
  for (const place of [page.getByRole("banner"), editor.toasts]) {
    await editor.button("Unpin").click();
    await expect(sample).toContainText("ann");
    await place.getByRole("button", { name: "Undo" }).click();
    await expect(sample).toContainText("pasted");
  }
  await page.reload();
  await editor.select("in");
  await expect(sample).toContainText("pasted");
});

test("proposes the envelope for Debezium's events, and then shows their table", async ({ editor, open }) => {
  const recorded = readFileSync("apps/runner/src/testing/debezium/events/orders.schema.txt", "utf8");
  await open();
  await editor.page.getByRole("button", { name: "Source", exact: true }).click();
  await editor.upload(asFile("changes.jsonl", recorded.replace(/^.*\t/gm, "")));
  await expect(editor.button("Read them as a table")).toBeVisible();
  await editor.button("Read them as a table").click();
  await editor.button("Use id as the key").click();
  await expect(editor.card("source")).toContainText("as a table from Debezium, keyed by id");
  await expect(editor.settings.getByRole("region", { name: "Fields" })).toContainText("2024-03-01");
  await expect(editor.settings).toContainText("On a sample record:1");
  await editor.page.getByRole("tab", { name: "Rows" }).click();
  await expect(editor.page.getByRole("tabpanel")).toContainText("2024-04-02");
});

test("proposes a key and a time, says what it guessed about a file, and takes an override", async ({
  editor,
  open,
}) => {
  await open();
  await editor.page.getByRole("button", { name: "Source", exact: true }).click();
  await editor.upload(
    asFile("untidy.csv", `Orders of March\n${orders.replaceAll(",", ";").replace(/\d$/gm, "$&,5")}`),
  );
  await editor.button("Use user as the key").click();
  await editor.button("Use at as the time").click();
  await expect(editor.card("source")).toContainText("keyed by user, timed by at");

  const guesses = editor.settings.getByRole("region", { name: "How the file is read" });
  const fields = editor.settings.getByRole("region", { name: "Fields" });
  await expect(guesses).toContainText("semicolon");
  await expect(guesses).toContainText("decimal comma");
  await expect(fields).toContainText("amountnumber4.5");
  await editor.button("Change the decimal mark").click();
  await expect(editor.field("Decimal mark")).toBeFocused();
  await editor.field("Decimal mark").selectOption(".");
  await expect(fields).toContainText('amounttext"4,5"');
});

test("replaces an uploaded file only when told to", async ({ page, editor, open, runner }) => {
  await runner.upload("twice.csv", "old\n1\n");
  await open(laidOut(["in", "source", { connector: "file", path: "twice.csv" }]));
  await editor.select("in");
  const fields = editor.settings.getByRole("region", { name: "Fields" });
  await editor.upload(asFile("twice.csv", "kept\n2\n"));
  await editor.button("Keep both").click();
  await expect(editor.field("File")).toHaveValue("twice-2.csv");
  await expect(fields).toContainText("kept");

  await editor.field("File").click();
  await page.getByRole("option", { name: "twice.csv" }).click();
  await expect(fields).toContainText("old");
  await editor.upload(asFile("twice.csv", "replaced\n3\n"));
  await editor.button("Replace").click();
  await expect(fields).toContainText("replaced");
});

test("completes ctx and the record's fields in a script, and underlines a syntax error", async ({
  page,
  editor,
  open,
}) => {
  await open(laidOut(trades, ["own", "script", { code: "function process(record, ctx) {}" }]));
  await expect(editor.figure("trades", "read")).toBeVisible();
  await editor.select("own");
  const code = editor.field("Code");
  await code.click();
  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.type("ctx.");
  await expect(editor.completions).toHaveText([/^forward/, /^store/, /^timers/]);
  await editor.complete("store");
  await page.keyboard.type(".");
  await editor.complete("get");
  await page.keyboard.type("(record.value.");
  await editor.complete("company");
  await expect(code).toHaveText("function process(record, ctx) {ctx.store.get(record.value.company)}");

  await code.fill("function process(record, ctx) { let = = 1 }");
  await expect(code.locator(".cm-lintRange, .cm-lintPoint")).toBeAttached();
});

test("shows a curl line that posts a record", async ({ editor, open }) => {
  await open(laidOut(["posted", "source", { connector: "http", key: "user.`it's`", time: "at" }], table));
  await editor.deploy();
  await editor.select("posted");
  const line = await editor.settings.getByRole("figure", { name: "curl command" }).locator("pre").innerText();
  await promisify(execFile)("sh", ["-c", `${line} --fail --noproxy '*'`]);
  await expect(editor.figure("out", "written")).toHaveText("1");
  expect(await editor.rows("out")).toMatchObject([{ key: "a", value: { user: { "it's": "a" } } }]);
});

test("asks about replacing a dropped file while the Java code is shown", async ({
  page,
  editor,
  open,
  runner,
}) => {
  await runner.upload("dropped.csv", "old\n1\n");
  await open();
  await editor.button("Java code").click();
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["new\n2\n"], "dropped.csv"));
    return transfer;
  });
  const { x: clientX, y: clientY } = await editor.pointOnCanvas(200, 100);
  await editor.canvas.dispatchEvent("drop", { dataTransfer, clientX, clientY });
  await editor.button("Keep both").click();
  await expect(editor.card("source")).toContainText("dropped-2.csv");
});
