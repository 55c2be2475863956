import { defineConfig } from "@playwright/test";
import { findBrowser } from "./scripts/programs.js";

export default defineConfig({
  testDir: "apps/web/e2e",
  workers: 2,
  forbidOnly: true,
  reporter: "list",
  // Tests wait for outcomes, never for a time, so these limits only end a test that hangs.
  timeout: 180_000,
  expect: { timeout: 45_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: findBrowser(),
      args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"],
    },
  },
});
