import { laidOut } from "@casement/test-kit";
import { CLIENT, startProvider, type TestProvider } from "@casement/test-kit/provider";
import { Runner } from "./support/runner.ts";
import { expect, expectAccessible, test } from "./support/test.ts";
import { large, table, trades } from "./support/topologies.ts";

const RELEASE = "r".repeat(32);
let provider: TestProvider;
let runner: Runner;

test.beforeAll(async () => {
  provider = await startProvider({
    ada: { email: "ada@example.com", groups: ["staff", "platform"] },
    sam: { email: "sam@example.com", groups: ["sales"] },
  });
  runner = await Runner.start(
    { CASEMENT_OIDC_CLIENT_SECRET: CLIENT.secret, CASEMENT_TOKENS: `release:editor:${RELEASE}` },
    [`--oidc-issuer=${provider.issuer}`, `--oidc-client-id=${CLIENT.id}`, "--oidc-role=admin=platform"],
  );
  provider.admit(runner.url);
});
test.afterAll(async () => {
  provider.close();
  await runner.dispose();
});

test("signs in at the provider, owns and deploys a topology, lends a token, and finds it all in the audit log", async ({
  page,
  editor,
  browser,
}) => {
  const api = runner.api(RELEASE);
  const create = (more: object) =>
    api.topologies.create.mutate({ topology: { format: 1, ...laidOut(trades, large, table), ...more } });
  const { id } = await create({ name: "Large trades" });
  await api.deployments.deploy.mutate({ id: (await create({ name: "Billing", tags: ["prod"] })).id });
  const link = (name: string | RegExp) => page.getByRole("link", { name, exact: true });
  const rows = page.locator("tbody tr");

  await page.goto(`${runner.url}/topologies/${id}`);
  await link(/^Sign in with localhost/).click();
  await link("sam").click();
  await expect(page.getByRole("alert")).toContainText("your account has no role on this runner");
  await expectAccessible(page);
  await link("Use another account").click();
  await link("ada").click();

  await page.getByLabel("Owner").fill("Risk team");
  await page.getByLabel("Tags").pressSequentially("prod, eu");
  await editor.deploy();
  await page.goto(`${runner.url}/deployments`);
  await expect(link(/^(Billing|Large trades)$/)).toHaveCount(2);
  await editor.button("Only the owner Risk team").click();
  await expect(link(/^(Billing|Large trades)$/)).toHaveText(["Large trades"]);

  await link("Topologies").click();
  await editor.button("Actions for Billing").click();
  await page.getByRole("menuitem", { name: "Owner and tags" }).click();
  await page.getByLabel("Owner", { exact: true }).fill("Finance");
  await page.keyboard.press("Enter");
  await expect(editor.dialog).toHaveCount(0);
  await page.getByLabel("Search topologies").fill("tag:prod finance");
  await expect(rows).toHaveText([/^Billing/]);

  await link("Access").click();
  await editor.button("Add a token").click();
  await page.getByLabel("Name").fill("wallboard");
  await page.keyboard.press("Enter");
  const token = await page.getByLabel("The new token").innerText();
  await editor.button("Done").click();
  await expect(page.getByRole("listitem")).toHaveText([
    /^release/,
    /^wallboard.*viewer.*by ada@/,
    /^ada@.*You$/,
  ]);
  await expectAccessible(page);

  const wall = await browser.newPage();
  await wall.goto(`${runner.url}/deployments`);
  await wall.getByRole("button", { name: "Use a token" }).click();
  await wall.getByLabel("Token").fill(token);
  await wall.keyboard.press("Enter");
  await expect(wall.getByRole("link", { name: "Billing" })).toBeVisible();
  await expect(wall.getByRole("link", { name: /^(Audit log|Access)$/ })).toHaveCount(0);
  await page.getByRole("listitem", { name: "wallboard" }).getByRole("button", { name: "Withdraw" }).click();
  await editor.dialog.getByRole("button", { name: "Withdraw" }).click();
  await expect(wall.getByRole("heading", { name: "Sign in to Casement" })).toBeVisible();
  await wall.close();

  await link("Audit log").click();
  await expect(rows).toHaveText([
    /ada@example.com.*Withdrew a token.*wallboard/,
    /ada@example.com.*Added a token.*wallboard/,
    /ada@example.com.*Billing.*from nobody to "Finance"/,
    /ada@example.com.*in the app.*Deployed.*Large trades.*Version 1/,
    /release.*Deployed.*Billing/,
  ]);
  await expectAccessible(page);
  await page.getByLabel("Action").selectOption("Deployed");
  await page.getByLabel("Time").selectOption("Last hour");
  await page.getByLabel("Search the audit log").fill("ada");
  await expect(rows).toHaveText([/Large trades/]);
});
