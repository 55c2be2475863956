import { setTimeout as sleep } from "node:timers/promises";
import type { InspectionAnswer, InspectionQuery } from "@casement/engine";
import { isOnBoard, stringifyJson } from "@casement/topology";
import type { TaskSettings } from "../../../connectors/api/tasks.ts";
import { connectionUses } from "../../../connectors/connections.ts";
import type { Instance, Launch, Report } from "../../../engines/interface/engine.ts";
import { messageOf } from "../../../platform/errors.ts";
import type { Log } from "../../../platform/log.ts";
import { Refusal } from "../../../platform/refusal.ts";
import type { Workers } from "../../../platform/workers.ts";
import type { Actor, AuditLog, Change } from "../../store/audit-log.ts";
import type { Store } from "../../store/store.ts";
import { summarizeVersion, type Version } from "../../store/versions.ts";
import { type Engines, engineOf } from "../engines.ts";
import type { Alert } from "../status/alert.ts";
import { DraftComparison } from "../status/draft-comparison.ts";
import { type DeploymentHealth, healthOf } from "../status/health.ts";
import { IdleFigures } from "../status/idle-figures.ts";
import type { DeploymentState, DeploymentStatus } from "../status/status.ts";
import type { DeploymentRecord } from "../stored/record.ts";
import { StoredDeployment } from "../stored/stored-deployment.ts";
import { releaseClaims } from "./claims.ts";
import { type FollowerHooks, FollowerSlot } from "./follower-slot.ts";
import { describeLaunch, identityOfLaunch, type Launched, launchFollower } from "./launch.ts";
import { sharedTile } from "./shared-tiles.ts";
import { StartWatch } from "./start-watch.ts";
import { StoppedView } from "./stopped-view.ts";
import { Supervisor } from "./supervisor.ts";

export interface Runtime {
  store: Store;
  engines: Engines;
  workers: Workers;
  audit: AuditLog;
  log: Log;
}

const CHECKPOINT_WAIT_MS = 5000;

/** One topology's deployment. To what is wanted of it, which is on disk, this adds the instance that does it. */
export class Deployment extends StoredDeployment {
  readonly follower: FollowerSlot;
  /** Kept up to date by the runner's `Monitor`. */
  alerts: Alert[] = [];
  readonly #runtime: Runtime;
  readonly #inTurn: (work: () => Promise<void>) => Promise<void>;
  readonly #supervisor: Supervisor;
  readonly #startWatch: StartWatch;
  readonly #stoppedView = new StoppedView();
  readonly #draft: DraftComparison;
  readonly #idleFigures: IdleFigures;
  /** The record names the version before a failed one, whose instance is still to be replaced. */
  #fallingBack = false;

  constructor(
    id: string,
    runtime: Runtime,
    inTurn: (work: () => Promise<void>) => Promise<void>,
    following: Omit<FollowerHooks, "launch">,
  ) {
    super(id, runtime.store, runtime.log);
    this.#runtime = runtime;
    this.#inTurn = inTurn;
    this.#draft = new DraftComparison(runtime.store.topologies, id);
    this.#idleFigures = new IdleFigures(runtime.store);
    this.#supervisor = new Supervisor(
      {
        launch: (onReport) => this.#launch(onReport),
        onState: (state) => this.#onState(state),
        log: this.log,
      },
      this.record.lastReport,
    );
    this.#startWatch = new StartWatch(this, runtime.store, this.#supervisor);
    this.follower = new FollowerSlot(this, {
      ...following,
      launch: (request, onReport) => launchFollower(runtime, this, request, onReport),
    });
  }

  /** Whether it is meant to be running or paused. */
  get active(): boolean {
    return this.record.wanted !== "stopped" && (this.#supervisor.state !== "failed" || this.#fallingBack);
  }

  /** Whether it is active and has not reached the end of its input. */
  get unfinished(): boolean {
    return this.active && this.#supervisor.state !== "finished";
  }

  /** How far the real state has read. A trial with sinks off doesn't move it. */
  get lanes(): Report["lanes"] {
    const reported = this.version?.sinksOff === false ? this.#supervisor.report.lanes : {};
    return { ...this.record.lanes, ...reported };
  }

  get readAt(): number {
    return this.#supervisor.readAt;
  }

  status(): DeploymentStatus | null {
    if (this.version === null) return null;
    const { report, state, since, restarts, retryAt, instance } = this.#supervisor;
    const { name, owner, tags } = this.#runtime.store.topologies.summary(this.id);
    const status: DeploymentStatus = {
      ...report,
      id: this.id,
      name,
      owner,
      tags,
      engine: this.version.topology.deploy?.engine ?? "builtin",
      version: summarizeVersion(this.version),
      ...(this.#fallingBack ? { state: "starting", problem: null } : { state }),
      since,
      failedDeploy: this.record.failedDeploy ?? null,
      inspectable:
        this.#canOpenStopped() || (instance !== null && state !== "starting" && state !== "stopping"),
      hasBoard: this.version.topology.nodes.some(isOnBoard),
      draftDiffers: this.#draft.differsFrom(this.version),
      rebuild: this.follower.status("rebuild"),
      shadow: this.follower.status("shadow"),
      restarts,
      retryAt,
      pid: instance?.pid ?? null,
      alerts: this.alerts,
    };
    return this.#idleFigures.correct(
      status,
      this.version,
      identityOfLaunch(this.record, this.version.sinksOff),
    );
  }

  /** Notes in the audit log what has been done to it. */
  audit(actor: Actor, action: Change["action"], detail?: string): void {
    const { audit, store } = this.#runtime;
    audit.record(actor, {
      action,
      target: store.topologies.summary(this.id).name,
      topology: this.id,
      detail,
    });
  }

  health(): DeploymentHealth | null {
    if (this.version === null) return null;
    const health = healthOf(
      this.#runtime.store.topologies.summary(this.id).name,
      this.version,
      this.#supervisor,
    );
    // On its way to another version it passes through states that say nothing of how it is.
    const isChanging = this.#fallingBack || (health.state === "stopped" && this.active);
    return isChanging ? { ...health, state: "starting" } : health;
  }

  /** Starts what was running when the runner last ended. */
  revive(): void {
    if (this.record.wanted !== "stopped") this.#supervisor.start(true);
  }

  /** The version that the real state comes from, as an engine needs it to look at that state. */
  storedLaunch(): Launch | null {
    const { stateVersion } = this.record;
    if (stateVersion === null) return null;
    return this.launchOf(this.#runtime.store.versions.get(this.id, stateVersion));
  }

  /** For anything but a start. A connection that can't be resolved is left out. */
  launchOf(version: Launched, changes: Partial<DeploymentRecord> = {}): Launch {
    return describeLaunch(this.#runtime.store, this, version, { ...this.record, ...changes });
  }

  /** Stores what a running instance has done so far. One that doesn't answer is left as it is. */
  async checkpoint(): Promise<void> {
    const asked = this.#supervisor.instance?.checkpoint?.().catch(() => "its last checkpoint counts");
    await Promise.race([asked, sleep(CHECKPOINT_WAIT_MS, undefined, { ref: false })]);
  }

  /** An instance that is not there to hear it finds the request when it starts. */
  async announceLetters(): Promise<void> {
    await this.#supervisor.instance?.announceLetters?.().catch(() => "it is ending");
  }

  /** The running instance, if it may be able to take on a new version without stopping. */
  get upgradable(): Instance | null {
    const { instance, state } = this.#supervisor;
    return this.record.wanted === "running" && state !== "failed" && instance?.upgrade ? instance : null;
  }

  /** Records a new version. Unless it is `rolling`, the old one must have ended, or its reports would count. */
  adopt(version: Version, changes: Partial<DeploymentRecord>, rolling: boolean): void {
    this.addVersion(version, changes);
    this.#startWatch.rolling = rolling;
  }

  start(keepCounts: boolean): void {
    this.#supervisor.start(keepCounts);
  }

  async pause(): Promise<void> {
    if (!this.active) throw this.#notRunning();
    this.update({ wanted: "paused" });
    await this.#supervisor.instance?.pause();
  }

  /** Goes on after a pause, a stop or a failure, from the last checkpoint. */
  async resume(): Promise<void> {
    if (this.version === null) throw this.#notRunning();
    const wasStopped = !this.active;
    if (wasStopped) await this.suspend();
    this.update({ wanted: "running", lastReport: null });
    if (wasStopped) this.#supervisor.start(true);
    else await this.#supervisor.instance?.resume();
  }

  async stop(): Promise<void> {
    if (this.version === null) return;
    this.note({ wanted: "stopped" });
    await this.#supervisor.stop();
    this.#fallingBack = false;
    this.update({ lastReport: this.#supervisor.report });
  }

  /** Ends the instance but not the wish for it, so that the next runner revives it. */
  async suspend(): Promise<void> {
    await this.#stoppedView.closeWhile(() => this.#supervisor.stop());
    this.#fallingBack = false;
  }

  async inspect<Query extends InspectionQuery>(query: Query): Promise<InspectionAnswer<Query>> {
    return (await this.#inspected().inspect(query)) as InspectionAnswer<Query>;
  }

  /** The answer as JSON, to be passed on unread. */
  async inspectAsText(query: InspectionQuery): Promise<string> {
    const instance = this.#inspected();
    const ask = async () => instance.inspectAsText?.(query) ?? stringifyJson(await instance.inspect(query));
    if (query.type !== "tile") return ask();
    const { report, since } = this.#supervisor;
    return sharedTile(instance, query, `${since} ${report.metrics?.nodes[query.node]?.in}`, ask);
  }

  #inspected(): Instance {
    const view = this.#canOpenStopped() ? this.#stoppedView.use(() => this.#openStopped()) : undefined;
    return view ?? this.instance();
  }

  async configureTasks(node: string, settings: Partial<TaskSettings>): Promise<TaskSettings> {
    const result = await this.instance().configureTasks?.(node, settings);
    if (result === undefined)
      throw new Refusal("BAD_REQUEST", "On this engine, change the setting in the topology, and deploy.");
    this.update({ taskSettings: { ...this.record.taskSettings, [node]: result } });
    return result;
  }

  /** The running instance, or a refusal that says why there is none. */
  instance(): Instance {
    const { instance } = this.#supervisor;
    if (instance === null) throw this.#notRunning();
    return instance;
  }

  #onState(state: DeploymentState): void {
    const { report, instance } = this.#supervisor;
    const { unproven } = this.record;
    if (state === "failed" && unproven?.fallback) {
      this.#startWatch.fallBack(unproven.fallback, report.problem);
      this.#relaunch();
    } else if (state === "failed" && !this.#fallingBack && (unproven || instance !== null)) {
      // What kept a proven version from launching at all, such as an unset variable, may be mended by the next start.
      this.note({ wanted: "stopped", lastReport: report });
    }
    if (state === "finished" && this.version?.sinksOff === false) this.note({ inputEnded: true });
  }

  #relaunch(): void {
    this.#fallingBack = true;
    this.#inTurn(async () => {
      if (!this.#fallingBack) return;
      await this.suspend();
      this.revive();
      this.#releaseUnused();
    }).catch(() => "the runner is closing, and the next one revives it");
  }

  /** Once a version has started, or has failed to and been replaced, no other needs what it held. */
  #releaseUnused(): void {
    this.#inTurn(async () => {
      if (!this.record.unproven) await releaseClaims(this.#runtime.store, this, "unused");
    }).catch((error: unknown) =>
      this.log.warn({ error: messageOf(error) }, "could not release what an earlier version held"),
    );
  }

  #launch(onReport: (report: Report) => void): Instance {
    if (this.version === null) throw this.#notRunning();
    this.#startWatch.rolling = false;
    const launch = this.launchOf(this.version);
    const { connections } = this.#runtime.store;
    for (const { name } of connectionUses(launch.plan, launch.sinksOff)) connections.resolve(name);
    return engineOf(this.#runtime.engines, launch.plan).launch(launch, (report) => {
      const { unproven } = this.record;
      if (!this.#fallingBack) this.#startWatch.onReport(report);
      if (unproven && !this.record.unproven) this.#releaseUnused();
      onReport(report);
    });
  }

  /** After a failure, the saved state may be the very thing that can't be loaded. */
  #canOpenStopped(): boolean {
    const engine = this.#runtime.engines[this.version?.topology.deploy?.engine ?? "builtin"];
    const { state, report } = this.#supervisor;
    const { resetPending, savepointPending } = this.record;
    const hasState = report.metrics !== null && !resetPending && !savepointPending;
    return state === "stopped" && hasState && engine?.openStopped !== undefined;
  }

  #openStopped(): Instance | undefined {
    const launch = this.version && { ...this.launchOf(this.version), connections: {} };
    return launch ? this.#runtime.engines[launch.plan.deploy.engine]?.openStopped?.(launch) : undefined;
  }

  #notRunning(): Refusal {
    if (this.version === null) return new Refusal("NOT_FOUND", "This topology has not been deployed yet.");
    const remedy = this.active ? "Try again shortly." : "Resume it first.";
    const { state } = this.#supervisor;
    const phrase = state === "failed" ? "has failed" : `is ${state}`;
    return new Refusal("SERVICE_UNAVAILABLE", `The deployment ${phrase}. ${remedy}`);
  }
}
