import type { Instance, Report } from "../../../engines/interface/engine.ts";
import type { PipelineProblem } from "../../../engines/interface/status.ts";
import { emptyStatus } from "../../../engines/interface/status.ts";
import { backoffMs } from "../../../platform/backoff.ts";
import { CasementError, messageOf } from "../../../platform/errors.ts";
import type { Log } from "../../../platform/log.ts";
import type { DeploymentState } from "../status/status.ts";

export interface SupervisorHooks {
  launch(onReport: (report: Report) => void): Instance;
  /** Called on each change of state. "failed" is final until `start` is called again. */
  onState(state: DeploymentState): void;
  log: Log;
}

/** An instance that has lived this long has recovered, and the back-off starts from the beginning. */
const STEADY_MS = 20_000;

/** Keeps one instance alive between `start` and `stop`: it launches it again after a crash, with back-off. */
export class Supervisor {
  state: DeploymentState;
  since = Date.now();
  /** When the count of records that were read last moved. */
  readAt = 0;
  report: Report;
  instance: Instance | null = null;
  restarts = 0;
  retryAt: number | null = null;
  readonly #hooks: SupervisorHooks;
  #crashesInARow = 0;
  #retry: NodeJS.Timeout | undefined;

  constructor(hooks: SupervisorHooks, lastReport: Report | null) {
    this.#hooks = hooks;
    this.report = lastReport ?? emptyStatus();
    this.state = lastReport?.state === "failed" ? "failed" : "stopped";
  }

  /** `keepCounts` shows the old counts until the checkpoint has been restored, in place of a blank. */
  start(keepCounts: boolean): void {
    this.restarts = 0;
    this.#crashesInARow = 0;
    this.report = { ...emptyStatus(), metrics: keepCounts ? this.report.metrics : null };
    this.#launch();
  }

  async stop(): Promise<void> {
    clearTimeout(this.#retry);
    this.retryAt = null;
    if (this.instance !== null) {
      this.#enter("stopping");
      await this.instance.stop();
      this.instance = null;
    }
    if (this.report.state !== "failed") this.report = { ...this.report, state: "stopped", problem: null };
    this.#enter(this.report.state);
  }

  #launch(): void {
    this.retryAt = null;
    this.#enter("starting");
    const launchedAt = Date.now();
    try {
      const instance = this.#hooks.launch((report) => this.#onReport(report));
      this.instance = instance;
      void instance.ended.then((ending) => {
        if (this.instance === instance) this.#onEnd(ending, Date.now() - launchedAt);
      });
    } catch (error) {
      const node = error instanceof CasementError ? (error.node ?? null) : null;
      const problem: PipelineProblem = { kind: "input", message: messageOf(error), node };
      this.report = { ...this.report, state: "failed", problem };
      this.#enter("failed");
    }
  }

  #onReport(report: Report): void {
    if (report.metrics && report.metrics.read !== this.report.metrics?.read) this.readAt = Date.now();
    this.report = { ...report, metrics: report.metrics ?? this.report.metrics };
    // An instance that says "stopped" unasked was sent a signal, and `#onEnd` brings it back.
    if (this.state !== "stopping" && report.state !== "stopped") this.#enter(report.state);
  }

  #onEnd(ending: string, livedMs: number): void {
    this.instance = null;
    if (this.state === "stopping" || this.state === "failed") return;
    this.restarts++;
    this.#crashesInARow = livedMs >= STEADY_MS ? 1 : this.#crashesInARow + 1;
    const delayMs = backoffMs(this.#crashesInARow);
    const message = `${ending} It will go on from its last checkpoint.`;
    this.report = { ...this.report, problem: { kind: "error", message, node: null } };
    this.retryAt = Date.now() + delayMs;
    this.#retry = setTimeout(() => this.#launch(), delayMs);
    this.#enter("restarting");
  }

  #enter(state: DeploymentState): void {
    if (state === this.state) return;
    this.state = state;
    this.since = Date.now();
    const { problem } = this.report;
    this.#hooks.log[problem ? "warn" : "info"]({ state, ...(problem && { problem }) }, `deployment ${state}`);
    this.#hooks.onState(state);
  }
}
