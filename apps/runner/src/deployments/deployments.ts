import { checkTopology, formatProblem, isError, type Problem, type Topology } from "@casement/topology";
import { messageOf } from "../errors.ts";
import { runnerLimits } from "../server/limits.ts";
import { Refusal } from "../store/refusal.ts";
import { Deployment, type Runtime } from "./deployment.ts";
import { filesOf, findFileUser } from "./file-uses.ts";
import { findObstacles } from "./obstacles.ts";
import { planOf } from "./plans.ts";
import { type DeployChoices, type Review, type ReviewContext, reviewDeploy } from "./review.ts";
import type { DeploymentStatus } from "./status.ts";

export interface DeployRequest extends DeployChoices {
  topology: Topology;
  by: string;
  /** The user has seen the review, and agrees to write to its outside sinks. */
  confirmed?: boolean;
  canary?: boolean;
  rollbackOf?: number;
}

const FILES = Symbol("the turn of the deployments that write files");

/** All deployments of a runner. Changes to one deployment take place one after another. */
export class Deployments {
  readonly #runtime: Runtime;
  readonly #all = new Map<string, Deployment>();
  readonly #turns = new Map<string | typeof FILES, Promise<unknown>>();
  #closing = false;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  reviveAll(): void {
    for (const { id } of this.#runtime.store.topologies.list()) {
      try {
        this.get(id).revive();
      } catch (error) {
        this.#runtime.log.error({ deployment: id, error: messageOf(error) }, "could not revive a deployment");
      }
    }
  }

  /** Every topology has one, though it may never have been deployed. */
  get(id: string): Deployment {
    const deployment = this.#all.get(id) ?? new Deployment(id, this.#runtime);
    this.#all.set(id, deployment);
    return deployment;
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

  review(id: string, topology: Topology, choices: DeployChoices): Promise<Review> {
    return reviewDeploy(this.#contextOf(this.get(id)), topology, choices);
  }

  /** A sink whose file was replaced or deleted would go on writing to one that nobody can see. */
  checkNotWritten(path: string): void {
    const unfinished = this.active().filter((deployment) => deployment.unfinished);
    const by = findFileUser(this.#runtime.store.files, unfinished, "sink", path);
    if (by === undefined) return;
    throw new Refusal("CONFLICT", `"${path}" is written by the deployment "${by}". Stop that first.`);
  }

  deploy(id: string, request: DeployRequest): Promise<DeploymentStatus> {
    return this.#change(id, (deployment) =>
      this.#claimingFiles(request.topology, () => this.#deploy(deployment, request)),
    );
  }

  pause(id: string): Promise<DeploymentStatus> {
    return this.#change(id, (deployment) => deployment.pause());
  }

  resume(id: string): Promise<DeploymentStatus> {
    return this.#change(id, (deployment) =>
      this.#claimingFiles(deployment.version?.topology, () => {
        this.#checkRoom(deployment);
        const { version, active } = deployment;
        // While it was stopped, another deployment may have taken its file.
        if (version !== null && !active) {
          refuseErrors(
            findObstacles(this.#contextOf(deployment), planOf(version.topology), version.sinksOff),
          );
        }
        return deployment.resume();
      }),
    );
  }

  stop(id: string): Promise<DeploymentStatus> {
    return this.#change(id, (deployment) => deployment.stop());
  }

  /** Stops the deployment, and deletes the topology with its versions and state. */
  delete(id: string): Promise<void> {
    return this.#inTurn(id, async () => {
      await this.#all.get(id)?.suspend();
      this.#all.delete(id);
      await this.#runtime.store.topologies.delete(id);
    });
  }

  /** Every deployment takes a last checkpoint. */
  async close(): Promise<void> {
    const suspensions = [...this.#all.values()].map((each) => this.#inTurn(each.id, () => each.suspend()));
    this.#closing = true;
    await Promise.all(suspensions);
  }

  async #deploy(deployment: Deployment, request: DeployRequest): Promise<void> {
    const { id } = deployment;
    const { topology, sinksOff = false } = request;
    const review = await this.review(id, topology, { ...request, askBrokers: false });
    refuseErrors(review.problems);
    const destinations = review.outsideSinks.map(({ destination }) => destination);
    if (review.needsConfirmation && !request.confirmed) {
      const message = `This deploy would write to ${destinations.join(", ")}. Confirm it, or turn sinks off.`;
      throw new Refusal("PRECONDITION_FAILED", message);
    }
    this.#checkRoom(deployment);

    const reset = review.startsOver !== null;
    const version = this.#runtime.store.versions.add(id, {
      topology,
      deployedBy: request.by,
      sinksOff,
      reset,
      rollbackOf: request.rollbackOf ?? null,
    });
    this.#runtime.log.info({ deployment: id, version: version.number, by: request.by }, "deploying");
    const { record } = deployment;
    const live = {
      stateVersion: version.number,
      inputEnded: false,
      resetOwed: false,
      confirmed: [...new Set([...record.confirmed, ...destinations])],
    };
    const trial = { resetOwed: deployment.owesReset };
    const changes = { ...(sinksOff ? trial : live), resetPending: reset, taskSettings: {} };
    await deployment.switchTo(version, changes, request.canary ?? false);
  }

  #contextOf(deployment: Deployment): ReviewContext {
    return { ...this.#runtime, deployment, others: this.active().filter((other) => other !== deployment) };
  }

  #checkRoom(deployment: Deployment): void {
    const { deployments } = runnerLimits;
    if (this.active().filter((other) => other !== deployment).length < deployments) return;
    throw new Refusal("CONFLICT", `A runner runs at most ${deployments} deployments. Stop one first.`);
  }

  /** Topologies that write files start one after another, or two could find the same file free. */
  #claimingFiles(topology: Topology | undefined, start: () => Promise<void>): Promise<void> {
    const plan = topology && checkTopology(topology).plan;
    return plan && filesOf(plan, "sink").length > 0 ? this.#inTurn(FILES, start) : start();
  }

  #change(id: string, change: (deployment: Deployment) => Promise<void>): Promise<DeploymentStatus> {
    return this.#inTurn(id, async () => {
      const deployment = this.get(id);
      await change(deployment);
      const status = deployment.status();
      if (status === null) throw new Refusal("NOT_FOUND", "This topology has not been deployed yet.");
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

function refuseErrors(problems: Problem[]): void {
  const errors = problems.filter(isError);
  if (errors.length > 0) throw new Refusal("BAD_REQUEST", errors.map(formatProblem).join("\n"));
}
