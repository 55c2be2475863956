import { spawnSync } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { laidOut } from "@casement/test-kit";
import { COMMAND } from "@casement/test-kit/runner";
import { expect, expectAccessible } from "../support/test.ts";
import { table } from "../support/topologies.ts";
import { at, counting, fileSource, test, toLines } from "./support.ts";

test("plays, steps and scrubs, showing sessions open, merge and close", async ({
  runner,
  open,
  inspector,
}) => {
  const sessions = counting({ kind: "session", size: undefined, gap: "10s", grace: "20s" });
  await open(laidOut(await fileSource(runner, at("a", 10, 28, 19, 70)), sessions, table));
  await expect(inspector.played).toHaveText("4 of 4");
  await inspector.tab("Table");
  const windows = (...rows: string[][]) =>
    inspector.expectCells("Windows in view", ["Start", "State", "n"], rows);

  await inspector.root.getByRole("slider").fill("1");
  await windows(["00:00:10", "open", "1"]);
  await inspector.button("Step one record").click();
  await windows(["00:00:28", "open", "1"], ["00:00:10", "in grace", "1"]);
  await inspector.button("Step one record").click();
  await windows(["00:00:10", "open", "3"]);
  await inspector.clickWindow("a", 20_000);
  await expect(inspector.details.getByRole("list", { name: "Absorbed sessions" }).locator("li")).toHaveCount(
    2,
  );
  await inspector.tab("Table");
  await inspector.button("Back one record").click();
  await windows(["00:00:28", "open", "1"], ["00:00:10", "in grace", "1"]);

  await inspector.root.getByLabel("Records a second").selectOption("25");
  await inspector.button("Play the sample").click();
  await windows(["00:01:10", "open", "1"], ["00:00:10", "closed", "3"]);
  await inspector.button("End the input, which closes every window").click();
  await windows(["00:01:10", "closed", "1"], ["00:00:10", "closed", "3"]);
});

test("refreshes, pins, edits and pastes a sample", async ({ runner, open, inspector, page }) => {
  const source = await fileSource(runner, at("first", 1));
  const replaceFile = (key: string) => runner.upload(source[2].path, toLines(at(key, 1)));
  const sample = (...keys: string[]) =>
    inspector.expectCells(
      "Sample",
      ["k"],
      keys.map((key) => [key]),
    );
  await open(laidOut(source, table));
  await inspector.show("in");
  await sample("first");
  await replaceFile("second");
  await inspector.button("Refresh").click();
  await sample("second");

  await inspector.button("Pin").click();
  await expect(inspector.button("Unpin")).toBeVisible();
  await replaceFile("third");
  await page.reload();
  await inspector.show("in");
  await sample("second");

  const text = page.getByRole("textbox", { name: "Sample records" });
  const use = page.getByRole("button", { name: "Use this sample" });
  await inspector.button("Edit").click();
  await text.press("ControlOrMeta+End");
  await page.keyboard.insertText('\n{"k": "added", "t": ');
  await use.click();
  await expect(page.getByRole("alert")).toContainText("Line 2 isn't JSON");
  await expectAccessible(page);
  await text.press("ControlOrMeta+End");
  await page.keyboard.insertText("2}");
  await use.click();
  await sample("second", "added");

  await inspector.button("Paste").click();
  await text.fill('[{"k": 9007199254740993, "t": 1}, {"k": "<b>bold</b>", "t": 2}]');
  await use.click();
  await inspector.show("out");
  await inspector.expectCells("Rows", ["Key"], [["<b>bold</b>"], ["9007199254740993"]]);

  await inspector.show("in");
  await inspector.button("Unpin").click();
  await sample("third");
});

test("keeps a pin with its source through a new id and undo, and from a new source of the same id", async ({
  open,
  editor,
  inspector,
  api,
  page,
  runner,
}) => {
  const id = await open(laidOut(await fileSource(runner, at("fresh", 1)), table));
  const expectPins = (...nodes: string[]) =>
    expect.poll(async () => (await api.samples.pinned.query({ id })).map(({ node }) => node)).toEqual(nodes);
  await editor.select("in");
  await inspector.button("Paste").click();
  await page.getByRole("textbox", { name: "Sample records" }).fill('{"k": "pasted", "t": 1}');
  await editor.button("Use this sample").click();
  await expectPins("in");

  const more = editor.button("More options");
  if ((await more.getAttribute("aria-expanded")) === "false") await more.click();
  await editor.field("Id").fill("source");
  await page.keyboard.press("Enter");
  await expectPins("source");
  await inspector.expectCells("Sample", ["k"], [["pasted"]]);
  await editor.button("Undo").click();
  await expectPins("in");
  await editor.button("Redo").click();
  await expectPins("source");

  await editor.select("source");
  await editor.button("Delete the node").click();
  await page.getByRole("navigation", { name: "Palette" }).getByRole("button", { name: "Source" }).click();
  await expect(editor.card("source")).toBeVisible();
  await expectPins();
  await expect(inspector.button("Unpin")).toBeHidden();

  await editor.button("Undo").click();
  await editor.button("Undo").click();
  await expectPins("source");
  await editor.select("source");
  await inspector.expectCells("Sample", ["k"], [["pasted"]]);
});

test("saves a test that casement test passes, and fails once the topology changes", async ({
  runner,
  open,
  inspector,
  page,
}, info) => {
  await open(laidOut(await fileSource(runner, at("a", 1, 4, 12)), counting(), table));
  await expect(inspector.played).toHaveText("3 of 3");
  await inspector.button("Save as a test").click();
  await expect(page.getByRole("dialog")).toContainText("3 records in, and 2 results expected");
  const topology = await inspector.downloaded(page.getByRole("button", { name: "Download the topology" }));
  const saved = await inspector.downloaded(page.getByRole("button", { name: "Download the test" }));
  expect(JSON.parse(saved).expected.map(({ value }) => value.n)).toEqual([2, 1]);

  async function check(text: string): Promise<number | null> {
    const files = [info.outputPath("topology.json"), info.outputPath("saved.test.json")];
    await Promise.all([writeFile(files[0], text), writeFile(files[1], saved)]);
    return spawnSync(process.execPath, [COMMAND, "test", ...files]).status;
  }
  expect(await check(topology)).toBe(0);
  expect(await check(topology.replace('"10s"', '"20s"'))).toBe(1);
});

test("runs a script, with its logs, its errors by line, its store and its timers", async ({
  runner,
  open,
  inspector,
  editor,
}) => {
  const code = `function process(record, ctx) {
  if (record.key === "bad") throw new Error("no good");
  ctx.store.put(record.key, (ctx.store.get(record.key) ?? 0) + 1, { expireAfter: "1m" });
  console.log("saw", record.key);
  ctx.timers.set(record.key, record.timestamp + 30000);
}
function onTimer(timer, ctx) {
  ctx.forward({ value: timer });
}`;
  const records = [...at("ada", 1, 2), ...at("bad", 3), ...at("bob", 4)];
  await open(laidOut(await fileSource(runner, records), ["js", "script", { code }], table));

  async function check(): Promise<void> {
    await inspector.tab("Logs");
    const logs = inspector.root.getByRole("list", { name: "Logs" }).locator("li");
    await expect(logs).toHaveText([/saw bob/, /error, line 2.*no good/, /saw ada/, /saw ada/]);
    await inspector.root.getByLabel("Search messages").fill("O");
    await expect(logs).toHaveText([/saw bob/, /no good/]);
    await inspector.root.getByRole("radio", { name: "Errors" }).click();
    await expect(logs).toHaveText([/no good/]);
    await inspector.tab("Store");
    await inspector.expectCells(
      "Store",
      ["Key", "Expires", "Value"],
      [
        ["ada", "in 58 s", "2"],
        ["bob", "in 1 min", "1"],
      ],
    );
    await inspector.root.getByLabel("Search keys").fill("bo");
    await inspector.expectCells("Store", ["Key", "Value"], [["bob", "1"]]);
  }
  await check();
  await inspector.tab("Timers");
  await inspector.expectCells(
    "Timers",
    ["Key", "Fires"],
    [
      ["ada", "in 28 s"],
      ["bob", "in 30 s"],
    ],
  );
  await editor.deploy();
  await expect(inspector.root.getByRole("radio", { name: "Live" })).toBeChecked();
  await check();
  // The end of the file has fired them.
  await inspector.tab("Timers");
  await expect(inspector.root.getByText("No timer is pending")).toBeVisible();
});

test("shows every digit of a number, and exact sums", async ({ runner, open, inspector }) => {
  const amounts = ["99999999999999.99", "0.00000001", "10.10"];
  const source = await fileSource(runner, [
    ...amounts.map((x, t) => `{"k":"a","t":${t},"x":${x}}`),
    ...at("a", 20),
  ]);
  const aggregates = ["sum", "max", "min", "avg"].map((fn) => ({ as: fn, fn, of: "x" }));
  await open(laidOut(source, counting({ aggregates }), table));
  await inspector.show("out");
  await inspector.expectCells("Rows", ["sum", "max"], [["100000000000010.09000001", "99999999999999.99"]]);
});
