import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import type { DeploymentStatus } from "@casement/runner/api";
import type { Topology } from "@casement/topology";
import { root } from "../command.js";

/** `casement serve`, driven through its documented HTTP API alone. */
export class Runner {
  url = "";
  /** Its log lines of level warn and above. */
  readonly complaints: string[] = [];
  readonly process: ChildProcess;

  constructor(dataFolder: string) {
    const flags = ["--port", "0", "--data", dataFolder, "--log-level", "warn"];
    const { CASEMENT_TOKENS: _, ...env } = process.env;
    this.process = spawn(process.execPath, ["apps/runner/bin/casement.js", "serve", ...flags], {
      cwd: root,
      env,
    });
    if (this.process.stderr) {
      createInterface({ input: this.process.stderr }).on("line", (line) => this.complaints.push(line));
    }
  }

  async started(): Promise<void> {
    for await (const text of this.process.stdout?.iterator({ destroyOnReturn: false }) ?? []) {
      [this.url = ""] = /http:\S+/.exec(String(text)) ?? [];
      if (this.url) return;
    }
    throw new Error(`The runner did not start: ${this.complaints.join("\n")}`);
  }

  async call(method: string, path: string, body?: unknown): Promise<Response> {
    const reply = await fetch(`${this.url}/api/v1/${path}`, { method, body: JSON.stringify(body) });
    if (!reply.ok) throw new Error(`${method} ${path} gave ${reply.status}: ${await reply.text()}`);
    return reply;
  }

  async deploy(topology: Topology): Promise<DeploymentStatus> {
    return (await (await this.call("POST", "deployments", { topology })).json()).deployment;
  }

  async statuses(): Promise<DeploymentStatus[]> {
    return (await this.call("GET", "deployments")).json();
  }

  async stop(): Promise<void> {
    if (this.process.kill("SIGTERM")) await once(this.process, "exit");
  }
}
