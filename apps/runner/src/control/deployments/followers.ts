// How a version comes to run beside the live one, and from there takes its place. Call these in the deployment's turn.

import { randomUUID } from "node:crypto";
import type { Backfill, FollowerKind } from "../../engines/interface/follower.ts";
import { messageOf } from "../../platform/errors.ts";
import { Refusal } from "../../platform/refusal.ts";
import { asWritten } from "../store/versions.ts";
import { followFileLate } from "./draft-from-file.ts";
import type { Deployment } from "./lifecycle/deployment.ts";
import { behaviourOf } from "./plans.ts";
import type { ReviewContext } from "./review/context.ts";
import { reviewFollower } from "./review/rebuild.ts";
import { checkAgreed } from "./review/refusals.ts";
import { type Review, reviewDeploy } from "./review/review.ts";
import { type FollowerRequest, followerFiles } from "./stored/follower-request.ts";
import { type DeployRequest, takeOver } from "./takeover.ts";

export const SHADOW_WAS_AHEAD =
  "The shadow had closed results that the live version had yet to give, so it is deployed like any edit, without its state.";

type Switch = (follower: FollowerRequest, request: DeployRequest) => Promise<Review>;

/** The live version is running again, or never stopped. */
class NotHandedOver extends Refusal {
  constructor(readonly outcome: "undecided" | "ahead" | "crashed") {
    super("CONFLICT", "The switch came to nothing, and the live version goes on. Try again shortly.");
  }
}

export async function beginFollower(
  deployment: Deployment,
  kind: FollowerKind,
  backfill: Backfill,
  request: DeployRequest,
): Promise<void> {
  const { topology, replacedDefaults, repeats, confirmed, allowLoss, uploads, draftRevision, by } = request;
  const pending = deployment.follower.pending(kind);
  // A job that deploys on every commit must not set a long rebuild back each time.
  const hasFiles = Boolean(uploads?.changed.length || pending?.changedUploads?.length);
  if (pending && !hasFiles && behaviourOf(pending.topology) === behaviourOf(topology)) return;
  deployment.log.info({ by, nodes: backfill.nodes }, `starting a ${kind}`);
  const { version, wanted } = deployment.record;
  const deploy = { topology, replacedDefaults, repeats, confirmed, allowLoss, draftRevision, by };
  const facts = {
    id: randomUUID(),
    kind,
    follows: version ?? 0,
    startedAt: Date.now(),
    wasPaused: wanted === "paused",
  };
  await deployment.follower.begin(
    { ...backfill, ...deploy, ...facts, changedUploads: uploads?.changed },
    uploads?.folder,
  );
}

/** Nothing is written or lost by it, so only errors stand against it. */
export async function reviewShadow(
  context: ReviewContext,
  request: DeployRequest,
): Promise<{ review: Review; backfill: Backfill }> {
  const { deployment } = context;
  const refuse = (reason: string) => new Refusal("CONFLICT", `There can be no shadow, as ${reason}.`);
  if (request.reset || request.sinksOff) throw refuse("it would not go on from the live version's state");
  if (deployment.follower.pending("rebuild")) throw refuse("a rebuild is under way");
  if (!deployment.unfinished) throw refuse("no version is running. Compare the two versions instead");
  const { review, next } = await reviewDeploy(context, request.topology, {
    ...request,
    rebuild: false,
    measure: false,
  });
  checkAgreed(review, { confirmed: true, allowLoss: true });
  const { backfill, obstacles } = next
    ? await reviewFollower(context, next, "shadow", review)
    : { backfill: null, obstacles: [] };
  if (backfill === null) throw refuse(obstacles[0]?.reason ?? "the topology has errors");
  return { review, backfill };
}

/** The deploy that a follower stands for. */
export function deployOf({ folder }: Deployment, follower: FollowerRequest): DeployRequest {
  const { topology, replacedDefaults, repeats, confirmed, allowLoss, by, changedUploads, draftRevision } =
    follower;
  const uploads = changedUploads && { folder: followerFiles(folder).uploads, changed: changedUploads };
  return {
    topology,
    replacedDefaults,
    repeats,
    confirmed,
    allowLoss,
    by,
    uploads,
    draftRevision,
    filled: follower.nodes,
  };
}

/** A rebuild that has caught up takes over, or fails, or tries again when it next reports. */
export async function finishRebuild(deployment: Deployment, takeOver: Switch): Promise<void> {
  const { follower } = deployment;
  const rebuild = follower.pending("rebuild");
  if (rebuild === null || !follower.isCaughtUp) return;
  try {
    await takeOver(rebuild, deployOf(deployment, rebuild));
  } catch (error) {
    if (error instanceof Refusal && error.code === "SERVICE_UNAVAILABLE") return;
    const outcome = error instanceof NotHandedOver ? error.outcome : null;
    if (outcome === "crashed" || (outcome === "undecided" && deployment.active)) return;
    await follower.fail(messageOf(error));
  }
}

/** Null if the shadow's state is of no use, as results would fall in a gap. */
export async function promoteShadow(
  { follower }: Deployment,
  request: DeployRequest,
  takeOver: Switch,
): Promise<Review | null> {
  const shadow = follower.pending("shadow");
  if (shadow?.topology !== request.topology)
    throw new Refusal("CONFLICT", "The shadow has just been replaced.");
  if (!follower.isCaughtUp) throw new Refusal("CONFLICT", "The shadow has not caught up yet.");
  try {
    return await takeOver(shadow, request);
  } catch (error) {
    const isAhead = error instanceof NotHandedOver && error.outcome === "ahead";
    if (follower.status("shadow")?.state === "switching")
      await follower.fail(isAhead ? SHADOW_WAS_AHEAD : messageOf(error));
    if (isAhead) return null;
    throw error;
  }
}

/** Reviews it once more, as time has passed. Whatever it throws, the live version goes on. */
export async function switchTo(
  context: ReviewContext,
  follower: FollowerRequest,
  request: DeployRequest,
): Promise<Review> {
  const { deployment, store } = context;
  if (deployment.record.version !== follower.follows)
    throw new Refusal("CONFLICT", `Version ${follower.follows}, which it followed, is not running any more.`);
  const reviewed = await reviewDeploy(context, request.topology, { ...request, measure: false });
  const { review } = reviewed;
  const goesOn = review.startsOver === null && review.restores === null;
  // Whoever agreed to a rebuild did not agree to send everything again.
  checkAgreed(review, goesOn || follower.kind === "shadow" ? request : {});
  const isPaused =
    deployment.record.wanted === "paused" && !follower.wasPaused && follower.kind === "rebuild";
  const handOver = async (): Promise<void> => {
    if (!goesOn || follower.nodes.length === 0) return;
    const outcome = await deployment.follower.handOver();
    if (outcome !== "done") throw new NotHandedOver(outcome);
  };
  const ran = asWritten(store.versions.get(deployment.id, follower.follows));
  await takeOver(context, { ...reviewed, wanted: isPaused ? "paused" : "running" }, request, handOver);
  try {
    followFileLate(store, deployment.id, request, ran);
  } catch (error) {
    deployment.log.warn({ error: messageOf(error) }, "could not bring the draft up to date");
  }
  await deployment.follower.end("done");
  return review;
}
