import { formatProblem, isError, type Problem, type Topology } from "@casement/topology";
import type { FollowerKind } from "../../engines/interface/follower.ts";
import { messageOf } from "../../platform/errors.ts";
import { runnerLimits } from "../../platform/limits.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Actor } from "../store/audit-log.ts";
import { describeDeploy } from "./deploy-audit.ts";
import { engineOf } from "./engines.ts";
import {
  beginFollower,
  deployOf,
  finishRebuild,
  promoteShadow,
  reviewShadow,
  SHADOW_WAS_AHEAD,
  switchTo,
} from "./followers.ts";
import { type Claim, releaseClaims } from "./lifecycle/claims.ts";
import { Deployment, type Runtime } from "./lifecycle/deployment.ts";
import { lastLaunches } from "./lifecycle/launch.ts";
import { OwedClaims } from "./lifecycle/owed-claims.ts";
import { ReadingTurns } from "./lifecycle/reading-turns.ts";
import { checkAhead, checked, planOf } from "./plans.ts";
import type { DeployChoices, ReviewContext } from "./review/context.ts";
import { type FileUse, filesOf, findFileUser } from "./review/file-uses.ts";
import { runPreflightChecks } from "./review/preflight.ts";
import { checkAgreed } from "./review/refusals.ts";
import { type Review, reviewDeploy } from "./review/review.ts";
import { createTarget } from "./review/targets.ts";
import type { DeploymentStatus } from "./status/status.ts";
import type { FollowerRequest } from "./stored/follower-request.ts";
import { type DeployRequest, takeOver } from "./takeover.ts";

const FILES = Symbol("the turn of the deployments that write files");

/** All deployments of a runner. Changes to one deployment take place one after another. */
export class Deployments {
  readonly #runtime: Runtime;
  readonly #all = new Map<string, Deployment>();
  readonly #turns = new Map<string | typeof FILES, Promise<unknown>>();
  /** Those that have been given room, and are not yet active. */
  readonly #starting = new Set<Deployment>();
  readonly #owed: OwedClaims;
  readonly #readingTurns = new ReadingTurns();
  #closing = false;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
    this.#owed = new OwedClaims(runtime.store, runtime.log);
  }

  reviveAll(): void {
    void this.#owed.retry();
    for (const { id } of this.#runtime.store.topologies.list()) {
      try {
        this.get(id).revive();
        this.get(id).follower.revive();
      } catch (error) {
        this.#runtime.log.error({ deployment: id, error: messageOf(error) }, "could not revive a deployment");
      }
    }
  }

  /** Every topology has one, though it may never have been deployed. */
  get(id: string): Deployment {
    const following = { turns: this.#readingTurns, onCaughtUp: () => this.#finishRebuild(id) };
    const deployment =
      this.#all.get(id) ?? new Deployment(id, this.#runtime, (work) => this.#inTurn(id, work), following);
    this.#all.set(id, deployment);
    return deployment;
  }

  all(): Deployment[] {
    return [...this.#all.values()];
  }

  active(): Deployment[] {
    return [...this.#all.values()].filter(({ active }) => active);
  }

  /** By name. */
  statuses(): DeploymentStatus[] {
    return [...this.#all.values()]
      .flatMap((deployment) => deployment.status() ?? [])
      .sort((a, b) => a.name.localeCompare(b.name));
  }

  async review(id: string, topology: Topology, choices: DeployChoices): Promise<Review> {
    await checkAhead(this.#runtime.workers, topology);
    return (await reviewDeploy(this.#contextOf(this.get(id), choices), topology, choices)).review;
  }

  async createTarget(id: string, topology: Topology, offer: { node: string; seen: string }): Promise<void> {
    await checkAhead(this.#runtime.workers, topology);
    await createTarget(this.#contextOf(this.get(id), {}), topology, planOf(topology), offer);
  }

  /**
   * A sink whose file was replaced or deleted would write to one that nobody sees, and a source could not resume.
   * An upload for one `owner` concerns no other deployment.
   */
  checkUnused(target: string, path: string, use: FileUse, owner?: string): void {
    const concerned = this.active().filter(({ id, unfinished }) => unfinished && id === (owner ?? id));
    const by = findFileUser(this.#runtime.store, concerned, use, target);
    if (by === undefined) return;
    const verb = use === "sink" ? "written" : "being read";
    throw new Refusal("CONFLICT", `"${path}" is ${verb} by the deployment "${by}". Stop that first.`);
  }

  /** Fails with a `DeployRefusal` where the review stands against it. If that has a `rebuild`, it has only begun. */
  async deploy(
    id: string,
    request: DeployRequest & Actor,
  ): Promise<{ status: DeploymentStatus; review: Review }> {
    return this.#inTurn(id, async () => {
      const deployment = this.get(id);
      const before = deployment.record.version;
      const review = await this.#claimingFiles(request.topology, () => this.#deploy(deployment, request));
      const { action, detail } = describeDeploy(request, review, before, deployment.record.version);
      deployment.audit(request, action, detail);
      return { status: statusOf(deployment), review };
    });
  }

  /** Runs a version beside the live one with its sinks off, in place of any shadow so far. */
  shadow(
    id: string,
    request: DeployRequest & Actor & { dryRun?: boolean },
  ): Promise<{ status: DeploymentStatus; review: Review }> {
    return this.#inTurn(id, async () => {
      const deployment = this.get(id);
      await checkAhead(this.#runtime.workers, request.topology);
      const { review, backfill } = await reviewShadow(this.#contextOf(deployment, request), request);
      if (!request.dryRun) {
        await beginFollower(deployment, "shadow", backfill, request);
        deployment.audit(request, "shadow");
      }
      return { status: statusOf(deployment), review };
    });
  }

  /** What promoting the shadow would deploy. */
  promotion(id: string): DeployRequest {
    const deployment = this.get(id);
    const shadow = deployment.follower.pending("shadow");
    if (shadow === null) throw new Refusal("NOT_FOUND", "This deployment has no shadow.");
    return { ...deployOf(deployment, shadow), confirmed: false, allowLoss: false, promotes: true };
  }

  /** Cancels a rebuild or discards a shadow, or forgets one that has failed. The live version doesn't notice. */
  discard(id: string, kind: FollowerKind, actor: Actor): Promise<DeploymentStatus> {
    return this.#change(id, [actor, "discard", `The ${kind}`], async ({ follower }) => {
      const state = follower.status(kind)?.state;
      if (state === undefined || state === "done" || state === "cancelled")
        throw new Refusal("NOT_FOUND", `This deployment has no ${kind}.`);
      await follower.end("cancelled");
    });
  }

  pause(id: string, actor: Actor): Promise<DeploymentStatus> {
    return this.#change(id, [actor, "pause"], (deployment) => deployment.pause());
  }

  resume(id: string, actor: Actor): Promise<DeploymentStatus> {
    return this.#change(id, [actor, "resume"], (deployment) =>
      this.#claimingFiles(deployment.version?.topology, () =>
        this.#takingRoom(deployment, () => {
          const { version, active } = deployment;
          // While it was stopped, another deployment may have taken its file.
          if (version !== null && !active) {
            refuseErrors(
              runPreflightChecks(this.#contextOf(deployment), planOf(version.topology), version.sinksOff),
            );
          }
          return deployment.resume();
        }),
      ),
    );
  }

  stop(id: string, actor: Actor): Promise<DeploymentStatus> {
    return this.#change(id, [actor, "stop"], async (deployment) => {
      // It would start the deployment again.
      if (deployment.follower.pending("rebuild")) await deployment.follower.end("cancelled");
      await deployment.stop();
    });
  }

  /** Stops the deployment, and deletes the topology with its versions and state. */
  delete(id: string, actor: Actor): Promise<void> {
    return this.#inTurn(id, async () => {
      const { name } = this.#runtime.store.topologies.summary(id);
      await this.#delete(id);
      this.#runtime.audit.record(actor, { action: "delete", target: name, topology: id });
    });
  }

  deleteIfNeverDeployed(id: string): Promise<void> {
    return this.#inTurn(id, async () => {
      if (this.get(id).version === null) await this.#delete(id);
    });
  }

  /** Every deployment takes a last checkpoint. */
  async close(): Promise<void> {
    const suspensions = [...this.#all.values()].map((each) =>
      this.#inTurn(each.id, () => Promise.all([each.follower.suspend(), each.suspend()])),
    );
    this.#closing = true;
    this.#owed.close();
    await Promise.all(suspensions);
  }

  async #deploy(deployment: Deployment, request: DeployRequest): Promise<Review> {
    const context = this.#contextOf(deployment, request);
    const promoted =
      request.promotes &&
      (await promoteShadow(deployment, request, (shadow) => this.#switch(deployment, shadow, request)));
    if (promoted) return promoted;
    const reviewed = await reviewDeploy(context, request.topology, { ...request, filled: undefined });
    const { review } = reviewed;
    if (request.promotes) review.remarks.push(SHADOW_WAS_AHEAD);
    checkAgreed(review, request);
    if (review.rebuild) {
      await beginFollower(deployment, "rebuild", review.rebuild, request);
    } else {
      await this.#takingRoom(deployment, () => takeOver(context, reviewed, request));
      await deployment.follower.clear();
    }
    return review;
  }

  #finishRebuild(id: string): void {
    this.#inTurn(id, () =>
      finishRebuild(this.get(id), (rebuild, request) =>
        this.#claimingFiles(request.topology, () => this.#switch(this.get(id), rebuild, request)),
      ),
    ).catch(() => "the runner is closing, and the next one takes the rebuild up again");
  }

  #switch(deployment: Deployment, follower: FollowerRequest, request: DeployRequest): Promise<Review> {
    return this.#takingRoom(deployment, () =>
      switchTo(this.#contextOf(deployment, request), follower, request),
    );
  }

  async #delete(id: string): Promise<void> {
    const deployment = this.#all.get(id);
    await deployment?.follower.suspend();
    await deployment?.suspend();
    const owed = deployment ? await this.#discard(deployment) : [];
    this.#all.delete(id);
    await this.#runtime.store.topologies.delete(id);
    this.#owed.add(owed);
  }

  /** What can't be removed, as when a broker is away, must not keep the topology from being deleted. */
  async #discard(deployment: Deployment): Promise<Claim[]> {
    let owed: Claim[] = [];
    try {
      owed = await releaseClaims(this.#runtime.store, deployment, "all");
      for (const launch of lastLaunches(this.#runtime.store, deployment)) {
        await engineOf(this.#runtime.engines, launch.plan).discard?.(launch);
      }
    } catch (error) {
      deployment.log.warn({ error: messageOf(error) }, "left some of a deleted topology's state behind");
    }
    return owed;
  }

  /** Its files are those that the topology would read, once a batch of uploads had taken effect. */
  #contextOf(deployment: Deployment, { uploads }: DeployChoices = {}): ReviewContext {
    const { store } = this.#runtime;
    const own = store.uploads.filesOf(deployment.id);
    return {
      ...this.#runtime,
      store: { ...store, files: uploads ? own.behind(uploads.folder) : own },
      deployment,
      others: this.active().filter((other) => other !== deployment),
    };
  }

  /** The room is held from the check on, as a deploy waits for the disk before it is active. */
  async #takingRoom<T>(deployment: Deployment, start: () => Promise<T>): Promise<T> {
    const { deployments } = runnerLimits;
    const others = new Set([...this.active(), ...this.#starting]);
    others.delete(deployment);
    if (others.size >= deployments) {
      throw new Refusal("CONFLICT", `A runner runs at most ${deployments} deployments. Stop one first.`);
    }
    this.#starting.add(deployment);
    try {
      return await start();
    } finally {
      this.#starting.delete(deployment);
    }
  }

  /** Topologies that write files start one after another, or two could find the same file free. */
  async #claimingFiles<T>(topology: Topology | undefined, start: () => Promise<T>): Promise<T> {
    if (topology) await checkAhead(this.#runtime.workers, topology);
    const plan = topology && checked(topology).plan;
    return plan && filesOf(plan, "sink").length > 0 ? this.#inTurn(FILES, start) : start();
  }

  #change(
    id: string,
    audited: Parameters<Deployment["audit"]>,
    change: (deployment: Deployment) => Promise<void>,
  ): Promise<DeploymentStatus> {
    return this.#inTurn(id, async () => {
      const deployment = this.get(id);
      await change(deployment);
      const status = statusOf(deployment);
      deployment.audit(...audited);
      return status;
    });
  }

  async #inTurn<T>(id: string | typeof FILES, work: () => Promise<T>): Promise<T> {
    if (this.#closing) throw new Refusal("SERVICE_UNAVAILABLE", "The runner is shutting down.");
    const turn = (this.#turns.get(id) ?? Promise.resolve()).then(work, work);
    this.#turns.set(id, turn);
    try {
      return await turn;
    } finally {
      if (this.#turns.get(id) === turn) this.#turns.delete(id);
    }
  }
}

function statusOf(deployment: Deployment): DeploymentStatus {
  const status = deployment.status();
  if (status === null) throw new Refusal("NOT_FOUND", "This topology has not been deployed yet.");
  return status;
}

function refuseErrors(problems: Problem[]): void {
  const errors = problems.filter(isError);
  if (errors.length > 0) throw new Refusal("BAD_REQUEST", errors.map(formatProblem).join("\n"));
}
