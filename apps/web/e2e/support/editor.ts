import { expect, type FileChooser, type Locator, type Page } from "@playwright/test";

export interface Point {
  x: number;
  y: number;
}

export async function centreOf(locator: Locator): Promise<Point> {
  await expect(locator).toBeVisible();
  const box = await locator.boundingBox();
  if (!box) throw new Error(`${locator} is not on the screen`);
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

/** The editor page, driven with the mouse and keyboard as a user would. */
export class Editor {
  readonly page: Page;
  readonly canvas: Locator;
  readonly settings: Locator;
  readonly inspector: Locator;
  readonly cards: Locator;
  readonly edges: Locator;
  readonly toasts: Locator;
  readonly dialog: Locator;
  readonly completions: Locator;
  readonly saveState: Locator;
  readonly deploymentState: Locator;

  constructor(page: Page) {
    this.page = page;
    this.canvas = page.getByRole("region", { name: "Canvas" });
    this.settings = page.getByRole("complementary", { name: "Settings" });
    this.inspector = page.getByRole("region", { name: "Inspector", exact: true });
    this.cards = page.locator(".react-flow__node");
    this.edges = page.locator(".react-flow__edge");
    this.toasts = page.getByRole("status", { name: "Messages" });
    this.dialog = page.locator(".dialog");
    this.completions = page.getByRole("listbox", { name: "Completions" }).getByRole("option");
    this.saveState = page.getByRole("status", { name: "Draft" });
    this.deploymentState = page.getByRole("status", { name: "Deployment" });
  }

  card(id: string): Locator {
    return this.page.getByTestId(`rf__node-${id}`);
  }

  edge(from: string, to: string): Locator {
    return this.page.locator(`.react-flow__edge[data-id^="${from}:"][data-id*="->${to}:"]`);
  }

  port(id: string, name: string): Locator {
    return this.card(id).locator(`[data-handleid="${name}"]`);
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  field(label: string): Locator {
    return this.settings.getByLabel(label, { exact: true });
  }

  async select(id: string): Promise<void> {
    await this.card(id).locator(".card-title").click();
    await expect(this.settings.locator(`[data-node="${id}"]`)).toBeVisible();
  }

  /** A point on the screen, from the canvas' top left corner. */
  async pointOnCanvas(x: number, y: number): Promise<Point> {
    const box = await this.canvas.boundingBox();
    return { x: (box?.x ?? 0) + x, y: (box?.y ?? 0) + y };
  }

  async drag(from: Locator | Point, to: Locator | Point): Promise<void> {
    const pointAt = (place: Locator | Point) => ("x" in place ? place : centreOf(place));
    const [start, end] = await Promise.all([pointAt(from), pointAt(to)]);
    await this.page.mouse.move(start.x, start.y);
    await this.page.mouse.down();
    await this.page.mouse.move(end.x, end.y, { steps: 5 });
    await this.page.mouse.up();
  }

  async dragFromPalette(label: string, to: Locator | Point): Promise<void> {
    const count = await this.cards.count();
    const palette = this.page.getByRole("navigation", { name: "Palette" });
    await this.drag(palette.getByRole("button", { name: label, exact: true }), to);
    await expect(this.cards).toHaveCount(count + 1);
  }

  async connect(from: string, to: string, { fromPort = "out", toPort = "in" } = {}): Promise<void> {
    await this.drag(this.port(from, fromPort), this.port(to, toPort));
    await expect(this.edge(from, to)).toBeAttached();
  }

  /** CodeMirror ignores a key for a moment after its list opens, so the option is clicked. */
  async complete(label: string): Promise<void> {
    await this.completions.filter({ has: this.page.getByText(label, { exact: true }) }).click();
  }

  async upload(file: Parameters<FileChooser["setFiles"]>[0]): Promise<void> {
    const chooser = this.page.waitForEvent("filechooser");
    await this.settings.getByRole("button", { name: "Upload" }).click();
    await (await chooser).setFiles(file);
    // The runner may have a file of this name, and then the dialog about it is the caller's to answer.
    await expect(this.settings.getByRole("region", { name: "Fields" }).or(this.dialog).first()).toBeVisible();
  }

  /** One of the figures on a card, such as "open" or "written". */
  figure(id: string, noun: string): Locator {
    return this.card(id).locator(".card-figure", { hasText: noun }).locator("b");
  }

  async count(id: string, noun: string): Promise<number> {
    return Number((await this.figure(id, noun).innerText()).replaceAll(",", ""));
  }

  async menu(item: string): Promise<void> {
    await this.button("More actions").click();
    await this.page.getByRole("menuitem", { name: item }).click();
  }

  /** The topology's id, from the page's address. */
  get id(): string {
    return this.page.url().split("/").at(-1) ?? "";
  }

  /** All that a deployed table sink holds. */
  async rows(sink: string): Promise<Record<string, unknown>[]> {
    const reply = await this.page.request.get(`/api/v1/deployments/${this.id}/tables/${sink}?format=jsonl`);
    return (await reply.text())
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  }

  async saved(): Promise<void> {
    await expect(this.saveState).toHaveText("Saved");
  }

  /** For a topology that deploys without asking anything. */
  async deploy(): Promise<void> {
    await this.button("Deploy").click();
    await expect(this.deploymentState).toContainText(/Running|Finished/);
  }
}
