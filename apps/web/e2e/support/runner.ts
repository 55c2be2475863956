import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { RunnerProcess } from "@casement/test-kit/runner";

export type Api = ReturnType<RunnerProcess["api"]>;

/** A real `casement serve`, on a free port and with a data folder of its own. */
export class Runner extends RunnerProcess {
  static async start(env: Record<string, string> = {}, flags: string[] = []): Promise<Runner> {
    const runner = new Runner(await mkdtemp(join(tmpdir(), "casement-e2e-")), { env, flags });
    await runner.start();
    return runner;
  }

  async upload(path: string, content: string | Uint8Array<ArrayBuffer>): Promise<void> {
    const reply = await fetch(`${this.url}/api/v1/files/${path}`, { method: "PUT", body: content });
    if (!reply.ok) throw new Error(await reply.text());
  }

  /** After `kill`, starts it again on the same port and folder. */
  restart(): Promise<void> {
    return this.start(Number(new URL(this.url).port));
  }

  async dispose(): Promise<void> {
    await this.kill("SIGTERM");
    await rm(this.dataFolder, { recursive: true, force: true, maxRetries: 5 });
  }
}
