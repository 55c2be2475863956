// Serves the app through Vite, with hot reload, in front of a runner that restarts when its code changes.
// Arguments go to `casement serve`.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { createServer } from "vite";
import { root } from "./command.js";

const webFolder = join(root, "apps", "web");
const serveArgs = process.argv.slice(2);

/** @type {import("node:child_process").ChildProcess | undefined} */
let runner;
/** @type {import("vite").ViteDevServer | undefined} */
let vite;
let turn = Promise.resolve();

async function stopRunner() {
  if (runner?.exitCode !== null || runner.signalCode !== null) return;
  runner.kill("SIGTERM");
  await once(runner, "exit");
}

/** @returns {Promise<string | undefined>} the runner's address, or nothing if it did not start */
async function startRunner() {
  // After the first start the port stays, so that Vite's proxy still finds the runner.
  const port = process.env.CASEMENT_RUNNER ? ["--port", new URL(process.env.CASEMENT_RUNNER).port] : [];
  const command = ["apps/runner/bin/casement.js", "serve", ...serveArgs, ...port];
  const child = spawn(process.execPath, command, { cwd: root, stdio: ["ignore", "pipe", "inherit"] });
  runner = child;
  for await (const line of createInterface({ input: child.stdout })) {
    const [address] = /http:\S+/.exec(line) ?? [];
    if (address) return address;
  }
  return undefined;
}

async function restart() {
  await stopRunner();
  const address = await startRunner();
  if (vite) return console.log(address ? "The runner has restarted." : "The runner waits for a change.");
  if (address === undefined) return quit(1);
  process.env.CASEMENT_RUNNER = address;
  vite = await createServer({ root: webFolder });
  await vite.listen();
  console.log(`Casement is running at ${vite.resolvedUrls?.local[0]}, with hot reload`);
}

/** @param {number} exitStatus */
async function quit(exitStatus) {
  bundler.kill();
  await Promise.all([stopRunner(), vite?.close()]);
  process.exit(exitStatus);
}

const bundler = spawn(process.execPath, ["apps/runner/build.js", "--watch"], {
  cwd: root,
  stdio: ["ignore", "inherit", "inherit", "ipc"],
});
bundler.on("message", () => {
  turn = turn.then(restart);
});
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => void quit(0));
