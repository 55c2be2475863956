import { limits, ownershipOf, type Topology, withRange } from "@casement/topology";
import { z } from "zod";
import { Refusal } from "../../platform/refusal.ts";
import type { Workers } from "../../platform/workers.ts";
import type { Actor, AuditLog } from "../store/audit-log.ts";
import type { Store } from "../store/store.ts";
import { toDraft } from "../store/topologies.ts";
import { asWritten, deployedWith } from "../store/versions.ts";
import type { Deployments } from "./deployments.ts";
import { followFile } from "./draft-from-file.ts";
import type { Deployment } from "./lifecycle/deployment.ts";
import { overridesSchema, requireOverrides } from "./overrides.ts";
import { setOwnership } from "./ownership.ts";
import { behaviourOf, checkAhead, planOf } from "./plans.ts";
import { DeployRefusal, type RefusedOutcome } from "./review/refusals.ts";
import type { Review } from "./review/review.ts";
import { repeating } from "./review/rollback.ts";
import { hasNewerInput } from "./review/start-over.ts";
import { changesNothing } from "./review/unchanged.ts";
import type { DeploymentStatus } from "./status/status.ts";
import type { DeployRequest } from "./takeover.ts";
import { sendTheSame } from "./traits.ts";

interface Runner {
  store: Store;
  deployments: Deployments;
  workers: Workers;
  audit: AuditLog;
}

const agreements = {
  confirmed: z.boolean().default(false),
  allowLoss: z.boolean().default(false),
  /** By default, state that an edit would lose is rebuilt where the input allows it. */
  rebuild: z.boolean().optional(),
  /** Only review. */
  dryRun: z.boolean().default(false),
};

const time = z.union([z.string().max(limits.nameLength), z.number()]).optional();

export const deployDocumentSchema = z.strictObject({
  topology: z.unknown(),
  /** In place of the topology's own, so that one topology can be deployed several times. */
  name: z.string().trim().min(1).max(limits.nameLength).optional(),
  /** In place of the defaults. Nothing is kept from the last deploy. */
  parameters: overridesSchema.default({}),
  /** Either takes the place of the topology's `range`. */
  from: time,
  to: time,
  /** By default the topology of the same name is replaced, or a new one is made. */
  id: z.string().optional(),
  /** Makes a new topology also if it seems to be a deployed one under a new name. */
  separate: z.boolean().default(false),
  sinksOff: z.boolean().default(false),
  reset: z.boolean().default(false),
  /** Runs it beside the live version, and not in its place. */
  shadow: z.boolean().default(false),
  /** The name of a batch of files that take effect with this deploy, or not at all. */
  uploads: z.string().optional(),
  ...agreements,
});

export const rollbackSchema = z.strictObject({
  /** By default, the last one that ran before the present one. */
  version: z.int().min(1).optional(),
  ...agreements,
});

export const promotionSchema = z.strictObject(agreements);

export type DeployBody = z.input<typeof deployDocumentSchema>;
export type RollbackBody = z.input<typeof rollbackSchema>;
export type PromotionBody = z.input<typeof promotionSchema>;
type Request = DeployRequest & Actor & { dryRun: boolean; shadow?: boolean };

export type DeployReply =
  /** With the last two, the version before goes on for now. */
  | { outcome: "deployed" | "rebuilding" | "shadowing"; review: Review; deployment: DeploymentStatus }
  | { outcome: "unchanged"; deployment: DeploymentStatus }
  | { outcome: "reviewed"; review: Review }
  | { outcome: RefusedOutcome; error: string; review: Review };

/** `rollbackOf` is the version that it goes back to, which the caller may have left to the runner. */
export type RollbackReply = DeployReply & { rollbackOf: number };

/** Deploys a topology that lives outside the runner, as in a repository. */
export async function deployDocument(
  runner: Runner,
  {
    topology: document,
    name,
    parameters,
    from,
    to,
    id,
    separate,
    uploads: batch,
    ...choices
  }: z.output<typeof deployDocumentSchema>,
  actor: Actor,
): Promise<DeployReply> {
  const { topologies, uploads } = runner.store;
  try {
    const draft = { ...withRange(toDraft(document), { from, to }), ...(name !== undefined && { name }) };
    const { topology, replacedDefaults } = deployedWith(draft, requireOverrides(draft, parameters));
    await checkAhead(runner.workers, topology);
    planOf(topology);
    const known = topologies.find(id ?? topology.name);
    if (known === null && id !== undefined) throw new Refusal("NOT_FOUND", `No topology has the id "${id}".`);
    // A plan of `apply` is reviewed before the topology that has the name is renamed or removed.
    if (known !== null && known.name !== topology.name && !choices.dryRun)
      topologies.requireFreeName(topology.name);
    const isMeant = separate || name !== undefined || id !== undefined || choices.sinksOff;
    if (!isMeant && !hasSent(known && runner.deployments.get(known.id))) refuseIfRenamed(runner, topology);
    // Made at once, so that a second deploy of the same name finds it.
    const target = known ?? topologies.create(draft);
    try {
      const sent = batch === undefined ? undefined : await uploads.readBatch(batch, target.id);
      return await deployOver(runner, target.id, {
        ...choices,
        topology,
        replacedDefaults,
        uploads: sent,
        ...actor,
      });
    } finally {
      if (known === null) await runner.deployments.deleteIfNeverDeployed(target.id);
    }
  } finally {
    if (batch !== undefined) await uploads.discardBatch(batch);
  }
}

function hasSent(deployment: Deployment | null): boolean {
  const version = deployment?.version;
  return version ? !version.sinksOff || version.number > 1 : false;
}

/** A second topology would read the input from its start, and send everything again. */
function refuseIfRenamed({ store, deployments }: Runner, topology: Topology): void {
  const twin = deployments
    .all()
    .find((other) => hasSent(other) && other.version && sendTheSame(topology, other.version.topology));
  if (twin === undefined) return;
  const { id, name } = store.topologies.summary(twin.id);
  throw new Refusal(
    "BAD_REQUEST",
    `Nothing was deployed. "${name}" (${id}) reads the same input and writes to the same places, so "${topology.name}" would send everything a second time. ` +
      `If it is that topology under a new name, run \`casement rename ${id} NEW_NAME\` first. If both are to run, add --separate.`,
  );
}

export async function rollBack(
  runner: Runner,
  deployment: Deployment,
  { version: wanted, ...choices }: z.output<typeof rollbackSchema>,
  actor: Actor,
): Promise<RollbackReply> {
  const number = wanted ?? versionBefore(runner, deployment);
  const version = runner.store.versions.get(deployment.id, number);
  const reply = await attempt(runner, deployment.id, { ...choices, ...repeating(version, {}), ...actor });
  return { ...reply, rollbackOf: number };
}

export function promote(
  runner: Runner,
  { id }: Deployment,
  choices: z.output<typeof promotionSchema>,
  actor: Actor,
): Promise<DeployReply> {
  return attempt(runner, id, { ...runner.deployments.promotion(id), ...choices, ...actor });
}

/** After a deploy that failed, that is the version that is running again. */
function versionBefore({ store }: Runner, { id, record }: Deployment): number {
  if (record.failedDeploy && record.version !== null) return record.version;
  const number = record.previousVersion ?? store.versions.list(id, 2)[1]?.number;
  if (number === undefined) throw new Refusal("NOT_FOUND", "There is no earlier version to roll back to.");
  return number;
}

async function deployOver(runner: Runner, id: string, request: Request): Promise<DeployReply> {
  const { store, deployments } = runner;
  const deployment = deployments.get(id);
  const before = deployment.status();
  // They are no part of what runs, so they hold also where nothing is deployed, or the rest of the draft stays.
  const takeOwnership = (): void => setOwnership(runner, id, ownershipOf(request.topology), request);
  const { revision } = store.topologies.summary(id);
  // So that a job can deploy every file of a repository on each commit, and disturb only what changed.
  if (before !== null && !request.shadow && isUnchanged(runner, deployment, before, request)) {
    const takesBack = deployment.follower.pending("rebuild") && !request.dryRun;
    if (request.uploads && !request.dryRun) store.uploads.adopt(id, request.uploads.folder);
    if (takesBack) await deployments.discard(id, "rebuild", request);
    if (!request.dryRun) takeOwnership();
    return { outcome: "unchanged", deployment: deployment.status() ?? before };
  }

  const draftRevision = before?.draftDiffers === false ? revision : undefined;
  const reply = await attempt(runner, id, { ...request, draftRevision });
  if (reply.outcome !== "deployed" && reply.outcome !== "rebuilding") return reply;
  // Edits that someone made in the app and has not deployed are theirs to keep.
  const follows =
    before !== null && store.topologies.summary(id).revision === revision && wasDeployed(runner, id, before);
  if (follows) takeName(runner, id, request);
  takeOwnership();
  if (follows && reply.outcome === "deployed")
    followFile(store, id, asWritten(request), asWritten(store.versions.get(id, before.version.number)));
  return { ...reply, deployment: deployment.status() ?? reply.deployment };
}

/** A file that is deployed over an id may have another name. */
function takeName({ store, audit }: Runner, id: string, request: Request): void {
  const { topology: draft, revision } = store.topologies.get(id);
  const { name } = request.topology;
  if (name === draft.name) return;
  store.topologies.save(id, { ...draft, name }, revision);
  audit.record(request, { action: "rename", target: name, topology: id, detail: `It was "${draft.name}"` });
}

/** Whether the draft is safe in a version: the one that ran, or one that failed or was rolled back just before. */
function wasDeployed({ store }: Runner, id: string, before: DeploymentStatus): boolean {
  if (!before.draftDiffers) return true;
  const draft = behaviourOf(store.topologies.get(id).topology);
  const [, ...earlier] = store.versions.list(id, 3);
  return earlier.some(({ number }) => behaviourOf(asWritten(store.versions.get(id, number))) === draft);
}

async function attempt({ deployments }: Runner, id: string, request: Request): Promise<DeployReply> {
  if (request.dryRun && !request.shadow)
    return { outcome: "reviewed", review: await deployments.review(id, request.topology, request) };
  try {
    const { status, review } = await deployments[request.shadow ? "shadow" : "deploy"](id, request);
    if (request.dryRun) return { outcome: "reviewed", review };
    return {
      outcome: request.shadow ? "shadowing" : review.rebuild ? "rebuilding" : "deployed",
      review,
      deployment: status,
    };
  } catch (error) {
    if (!(error instanceof DeployRefusal)) throw error;
    const { outcome, review, message } = error;
    return {
      outcome,
      review,
      error: outcome === "invalid" ? "The topology can't run on this runner." : message,
    };
  }
}

/** What somebody stopped or paused counts too. What has failed is tried again. */
function isUnchanged(
  { store }: Runner,
  deployment: Deployment,
  status: DeploymentStatus,
  request: Request,
): boolean {
  const { id } = deployment;
  const { topology } = request;
  if (!changesNothing(deployment, topology, request) || status.state === "failed") return false;
  if (status.streams?.rollout?.state === "failed" && !status.failedDeploy) return false;
  return (
    status.state !== "finished" ||
    !hasNewerInput(store.uploads.filesOf(id), planOf(topology), status.version.deployedAt)
  );
}
