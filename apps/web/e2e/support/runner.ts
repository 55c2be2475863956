import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { AppRouter } from "@casement/runner/api";
import { createTRPCClient, httpLink, type TRPCClient } from "@trpc/client";

export type Api = TRPCClient<AppRouter>;

const command = fileURLToPath(new URL("../../../runner/bin/casement.js", import.meta.url));

/** A real `casement serve`, on a free port and with a data folder of its own. */
export class Runner {
  url = "";
  dataFolder = "";
  private child?: ChildProcess;
  private env: Record<string, string> = {};

  static async start(env: Record<string, string> = {}): Promise<Runner> {
    const runner = new Runner();
    runner.env = env;
    runner.dataFolder = await mkdtemp(join(tmpdir(), "casement-e2e-"));
    await runner.restart();
    return runner;
  }

  api(token?: string): Api {
    const transformer = {
      serialize: (value: unknown) => JSON.stringify(value),
      deserialize: (text?: string) => (text === undefined ? undefined : JSON.parse(text)),
    };
    const headers = token ? { authorization: `Bearer ${token}` } : {};
    const link = httpLink({ url: `${this.url}/trpc`, transformer, headers, methodOverride: "POST" });
    return createTRPCClient<AppRouter>({ links: [link] });
  }

  async upload(path: string, content: string | Uint8Array<ArrayBuffer>): Promise<void> {
    const reply = await fetch(`${this.url}/api/v1/files/${path}`, { method: "PUT", body: content });
    if (!reply.ok) throw new Error(await reply.text());
  }

  /** After `kill`, starts it again on the same port and folder. */
  async restart(): Promise<void> {
    const port = this.url ? new URL(this.url).port : "0";
    const child = spawn(process.execPath, [command, "serve", "--port", port, "--data", this.dataFolder], {
      env: { ...process.env, ...this.env },
      stdio: ["ignore", "pipe", "pipe"],
    });
    this.child = child;
    this.url = await new Promise((resolve, reject) => {
      let output = "";
      const read = (chunk: Buffer) => {
        output = (output + chunk).slice(-10_000);
        const address = /(http:\/\/(?:127\.0\.0\.1|localhost):\d+)\D/.exec(output)?.[1];
        if (address) resolve(address);
      };
      child.stdout.on("data", read);
      child.stderr.on("data", read);
      child.once("exit", () => reject(new Error(`The runner ended before it listened:\n${output}`)));
    });
  }

  async kill(signal: NodeJS.Signals = "SIGKILL"): Promise<void> {
    const { child } = this;
    if (!child || child.exitCode !== null || child.signalCode !== null) return;
    child.kill(signal);
    await once(child, "exit");
  }

  async dispose(): Promise<void> {
    await this.kill("SIGTERM");
    await rm(this.dataFolder, { recursive: true, force: true, maxRetries: 5 });
  }
}
