import AxeBuilder from "@axe-core/playwright";
import { test as base, expect, type Page } from "@playwright/test";
import { Editor } from "./editor.ts";
import { type Api, Runner } from "./runner.ts";

interface Fixtures {
  api: Api;
  editor: Editor;
  /** Saves a topology (by default an empty one), opens it in the editor, and gives its id. */
  open(topology?: object): Promise<string>;
  pageFaults: string[];
}

/** A refused or unanswered request is logged by the browser itself, and is for the app to explain. */
const networkNoise = /^Failed to load resource|^WebSocket connection to/;

/** The tests of one worker share a runner, so none may count on being alone in its lists. */
export const test = base.extend<Fixtures, { runner: Runner }>({
  runner: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const runner = await Runner.start();
      await use(runner);
      await runner.dispose();
    },
    { scope: "worker" },
  ],
  baseURL: ({ runner }, use) => use(runner.url),
  async api({ runner }, use) {
    const api = runner.api();
    await use(api);
    for (const { id, state } of await api.deployments.list.query()) {
      if (state !== "stopped" && state !== "failed") await api.deployments.stop.mutate({ id });
    }
  },
  editor: ({ page }, use) => use(new Editor(page)),
  open: ({ api, editor }, use) =>
    use(async (topology) => {
      const document = topology && { format: 1, name: "Test", ...topology };
      const { id } = await api.topologies.create.mutate({ topology: document });
      await editor.page.goto(`/topologies/${id}`);
      await expect(editor.canvas).toBeVisible();
      return id;
    }),
  // Every test also checks that nothing throws, and nothing breaks the content security policy.
  pageFaults: [
    async ({ context }, use) => {
      const faults: string[] = [];
      context.on("weberror", (error) => faults.push(error.error().stack ?? error.error().message));
      context.on("console", (message) => {
        if (message.type() === "error" && !networkNoise.test(message.text())) faults.push(message.text());
      });
      await context.addInitScript(() =>
        document.addEventListener("securitypolicyviolation", (event) =>
          console.error(`${event.violatedDirective} blocked ${event.blockedURI} in ${event.sourceFile}`),
        ),
      );
      await use(faults);
      expect(faults).toEqual([]);
    },
    { auto: true },
  ],
});

export async function expectAccessible(page: Page): Promise<void> {
  // Legacy mode runs in the page itself, which saves opening a second one.
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  const serious = violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary}`));
  expect(serious).toEqual([]);
}

export { expect };
