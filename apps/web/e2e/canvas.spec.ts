import { laidOut } from "@casement/test-kit";
import { centreOf, Editor } from "./support/editor.ts";
import { expect, test } from "./support/test.ts";
import { large, perMinute, table, trades } from "./support/topologies.ts";

test("refuses an impossible connection with its reason", async ({ editor, open }) => {
  await open(laidOut(trades, large, perMinute));
  await editor.drag(editor.port("perMinute", "out"), editor.port("large", "in"));
  await expect(editor.toasts).toContainText(/The edge was left out\. .* cycle: .* first remove another edge/);
  await editor.drag(editor.port("large", "out"), editor.card("trades"));
  await expect(editor.toasts).toContainText("has no input");
  await editor.drag(editor.port("trades", "out"), editor.port("large", "in"));
  await expect(editor.toasts).toContainText("already connected");
  await expect(editor.edges).toHaveCount(2);
});

test("puts a node on an edge, draws one out of a port, and undoes and redoes both", async ({
  page,
  editor,
  open,
}) => {
  await open(laidOut(trades, perMinute));
  await editor.dragFromPalette("Filter", editor.edge("trades", "perMinute").locator(".edge-count"));
  await expect(editor.edge("trades", "filter")).toBeAttached();
  await expect(editor.edge("filter", "perMinute")).toBeAttached();
  await expect(editor.edges).toHaveCount(2);

  await editor.drag(editor.port("trades", "dropped"), await editor.pointOnCanvas(500, 340));
  await page.getByRole("combobox", { name: "Add a node" }).fill("table sink");
  await page.keyboard.press("Enter");
  await expect(editor.edge("trades", "sink")).toHaveAttribute("data-id", "trades:dropped->sink:in");

  await page.keyboard.press("ControlOrMeta+z");
  await expect(editor.cards).toHaveCount(3);
  await editor.button("Undo").click();
  await expect(editor.edge("trades", "perMinute")).toBeAttached();
  await expect(editor.button("Undo")).toBeDisabled();
  await page.keyboard.press("ControlOrMeta+Shift+z");
  await editor.button("Redo").click();
  await expect(editor.cards).toHaveCount(4);
  await expect(editor.edges).toHaveCount(3);
});

test("puts a loose card on the edge that it is dragged to", async ({ editor, open }) => {
  const { nodes, edges } = laidOut(trades, table);
  await open({ nodes: [...nodes, { ...laidOut(large).nodes[0], position: { x: 140, y: 170 } }], edges });
  await editor.drag(
    editor.card("large").locator(".card-title"),
    editor.edge("trades", "out").locator(".edge-count"),
  );
  await expect(editor.edge("trades", "large")).toBeAttached();
  await expect(editor.edge("large", "out")).toBeAttached();
});

test("selects several nodes, moves them, and pastes them in another tab", async ({
  page,
  context,
  editor,
  open,
  api,
}) => {
  const id = await open(laidOut(trades, large, perMinute));
  const from = await centreOf(editor.card("large"));
  const to = await centreOf(editor.card("perMinute"));
  await page.keyboard.down("Shift");
  await editor.drag({ x: from.x, y: from.y - 110 }, to);
  await page.keyboard.up("Shift");
  await expect(editor.settings).toContainText("2 nodes selected");
  await editor.drag(from, { x: from.x, y: from.y + 80 });
  await editor.saved();
  const [first, second, third] = (await api.topologies.get.query({ id })).topology.nodes.map(
    (node) => node.position.y,
  );
  expect([first, second > 0, third]).toEqual([0, true, second]);
  await page.keyboard.press("ControlOrMeta+c");

  const other = new Editor(await context.newPage());
  await other.page.goto(`/topologies/${(await api.topologies.create.mutate({})).id}`);
  await other.canvas.click();
  await other.page.keyboard.press("ControlOrMeta+v");
  await expect(other.edge("large", "perMinute")).toBeAttached();
  await expect(other.settings).toContainText("2 nodes selected");
  // A plain click on one of them leaves only that one selected.
  await other.select("large");
  await other.page.keyboard.press("ControlOrMeta+v");
  await expect(other.edge("large2", "perMinute2")).toBeAttached();
  await other.page.keyboard.press("Delete");
  await expect(other.cards).toHaveCount(2);
  await expect(other.card("large")).toContainText("qty > 0");
});

test("tidies the layout, shows the minimap, and lists the shortcuts", async ({ page, editor, open, api }) => {
  const { nodes, edges } = laidOut(trades, large, table);
  const id = await open({
    nodes: nodes.map((node, at) => ({ ...node, position: { x: -30 * at, y: 20 * at } })),
    edges,
  });
  await editor.button("Tidy the layout").click();
  await editor.saved();
  const positions = (await api.topologies.get.query({ id })).topology.nodes.map((node) => node.position);
  expect(positions).toEqual([0, 280, 560].map((x) => ({ x, y: 0 })));

  await editor.button("Minimap").click();
  await expect(page.locator(".react-flow__minimap-node")).toHaveCount(3);
  await page.keyboard.press("?");
  await expect(editor.dialog).toContainText("Paste, also from another tab");
});

test("makes a source of a file that is dropped on the canvas", async ({ page, editor, open }) => {
  await open();
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["user\nann\nbob\n"], "März #1.csv"));
    return transfer;
  });
  const { x, y } = await centreOf(editor.canvas);
  await editor.canvas.dispatchEvent("drop", { dataTransfer, clientX: x, clientY: y });
  await expect(editor.card("source")).toContainText("Reads März #1.csv");
  await expect(editor.figure("source", "read")).toHaveText("2");
});

test("feeds the free input of a selected join from a new source, in the first column", async ({
  editor,
  open,
  api,
}) => {
  const id = await open(laidOut(trades));
  await editor.select("trades");
  await editor.button("Join").click();
  await editor.button("Source").click();
  await editor.saved();
  const { nodes, edges } = (await api.topologies.get.query({ id })).topology;
  expect(nodes.map(({ position }) => position.x)).toEqual([0, 280, 0]);
  expect(edges.at(-1)).toEqual({ from: "source", to: "join", toPort: "right" });
});

test("leaves a drop-down list its typing, and the browser its Alt keys", async ({ page, editor, open }) => {
  await open(laidOut(trades, large));
  const zone = page.getByLabel("Show times in");
  await zone.pressSequentially("Europe/Par");
  await expect(zone).toHaveValue("Europe/Paris");

  await editor.select("large");
  await page.keyboard.press("Alt+c");
  await page.keyboard.press("Delete");
  await expect(editor.cards).toHaveCount(1);
});

test("restores a maximised inspector to the height that it had", async ({ page, editor, open }) => {
  await open(laidOut(trades));
  const handle = page.getByLabel("Height of the inspector");
  await handle.press("ArrowDown");
  await editor.button("Maximise the inspector").click();
  await editor.button("Restore the inspector").click();
  await expect(handle).toHaveAttribute("aria-valuenow", "43");
});
