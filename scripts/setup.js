// Brings a checkout up to date: installs when the lockfile has changed, then builds what is stale.
// It runs before anything is installed, so it may import only Node's own modules.
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root, run, runNode } from "./command.js";

const stampPath = join(root, "node_modules", ".casement-lockfile-hash");
const lockfileHash = createHash("sha256")
  .update(readFileSync(join(root, "package-lock.json")))
  .digest("hex");

const npmHasJustInstalled =
  ["ci", "install"].includes(process.env.npm_command ?? "") &&
  existsSync(join(root, "node_modules", "turbo"));
const upToDate = existsSync(stampPath) && readFileSync(stampPath, "utf8") === lockfileHash;

// Progress goes to standard error, so that standard output holds only what the command itself prints.
/** @type {import("node:child_process").SpawnSyncOptions} */
const toStandardError = { stdio: ["ignore", 2, 2] };

if (!npmHasJustInstalled && !upToDate) {
  console.error("Installing dependencies...");
  // No dependency needs its install script, and ours would start this script again.
  const flags = ["--ignore-scripts", "--include=dev", "--no-audit", "--no-fund", "--global=false"];
  if (!run("npm", ["ci", "--dry-run=false", ...flags], toStandardError)) process.exit(1);
}
writeFileSync(stampPath, lockfileHash);

if (!runNode(["scripts/turbo.js", "run", "build", "--output-logs=errors-only"], toStandardError))
  process.exit(1);
