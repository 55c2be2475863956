import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { httpClient } from "../../server/testing/client.ts";

const command = fileURLToPath(new URL("../../../bin/casement.js", import.meta.url));

/** The built `casement serve` on one data folder, in a process group of its own with its deployments. */
export class RunnerProcess {
  api: ReturnType<typeof httpClient>;
  #child: ChildProcess | undefined;

  constructor(readonly dataFolder: string) {}

  async start(): Promise<void> {
    const args = [command, "serve", "--port", "0", "--data", this.dataFolder];
    const child = spawn(process.execPath, args, { detached: true, stdio: ["ignore", "pipe", "pipe"] });
    this.#child = child;
    let log = "";
    child.stderr.on("data", (text) => {
      log = (log + text).slice(-4000);
    });
    for await (const line of createInterface({ input: child.stdout })) {
      const url = /running at (http:\S+)/.exec(line)?.[1];
      if (url === undefined) continue;
      this.api = httpClient(url, undefined);
      child.stdout.resume();
      return;
    }
    throw new Error(`The runner did not start:\n${log}`);
  }

  /** `kill -9`. Where the server dies alone, its deployment has to notice and get out of its successor's way. */
  async kill(whom: "server" | "all"): Promise<void> {
    const child = this.#child;
    if (child?.pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
    process.kill(whom === "all" ? -child.pid : child.pid, "SIGKILL");
    await once(child, "exit");
  }
}
