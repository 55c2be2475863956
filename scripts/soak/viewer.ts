import type { Browser, CDPSession, Page } from "@playwright/test";

/** One browser, with a profile and a socket of its own, that stays on one page for the whole run. */
export class Viewer {
  readonly errors: string[] = [];
  readonly #page: Page;
  readonly #devTools: CDPSession;
  #lastText = "";

  private constructor(page: Page, devTools: CDPSession) {
    this.#page = page;
    this.#devTools = devTools;
    page.on("pageerror", (error) => this.errors.push(error.message));
    page.on("crash", () => this.errors.push("The page crashed."));
  }

  /** With a `node`, it selects that one, which opens the inspector on it. */
  static async open(browser: Browser, address: string, node?: string): Promise<Viewer> {
    const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, reducedMotion: "reduce" });
    const viewer = new Viewer(page, await page.context().newCDPSession(page));
    page.setDefaultTimeout(120_000);
    await page.goto(address);
    if (node) await page.locator(`.react-flow__node[data-id="${node}"]`).click();
    return viewer;
  }

  /** What the page holds on to once its garbage is collected. */
  async heapBytes(): Promise<number> {
    await this.#devTools.send("HeapProfiler.collectGarbage");
    const { usedSize, embedderHeapUsedSize = 0 } = await this.#devTools.send("Runtime.getHeapUsage");
    return usedSize + embedderHeapUsedSize;
  }

  /** Whether the page reads differently than when this was last asked, as it must while counts go up. */
  async hasMoved(): Promise<boolean> {
    const before = this.#lastText;
    this.#lastText = await this.#page.locator("body").innerText();
    return this.#lastText !== before;
  }
}
