// How a reviewed version takes the place of the running one. Until the record names it, any failure leaves the
// old version running.

import type { Topology } from "@casement/topology";
import { CasementError, messageOf } from "../../platform/errors.ts";
import type { Version } from "../store/versions.ts";
import { engineOf } from "./engines.ts";
import type { Deployment } from "./lifecycle/deployment.ts";
import { fallbackOf } from "./lifecycle/fallback.ts";
import { outsideSinksOf, planOf } from "./plans.ts";
import type { DeployChoices, ReviewContext } from "./review/context.ts";
import { type Agreements, checkAgreed } from "./review/refusals.ts";
import type { Reviewed } from "./review/review.ts";
import type { DeploymentRecord } from "./stored/record.ts";

export interface DeployRequest extends DeployChoices, Agreements {
  topology: Topology;
  by: string;
  canary?: boolean;
  /** It is the shadow, which takes over with its state. */
  promotes?: boolean;
  /** Set if the draft is to follow a rebuild or a shadow that takes over: the draft's revision when the file came. */
  draftRevision?: number;
}

/** `handOver` is called once the old version has stopped and is pinned. */
export async function takeOver(
  context: ReviewContext,
  reviewed: Reviewed,
  request: DeployRequest,
  handOver?: () => Promise<void>,
): Promise<void> {
  const { deployment, store } = context;
  const { id, savepoints } = deployment;
  const { review, savepoint } = reviewed;
  const { topology, replacedDefaults, sinksOff = false, repeats, uploads } = request;
  const version: Version = {
    number: store.versions.nextNumber(id),
    deployedAt: Date.now(),
    deployedBy: request.by,
    sinksOff,
    reset: review.startsOver !== null,
    rollbackOf: repeats === undefined || repeats === deployment.record.version ? null : repeats,
    topology,
    ...(replacedDefaults && { replacedDefaults }),
  };
  deployment.log.info({ version: version.number, by: request.by }, "deploying");
  const sameState = deployment.version?.sinksOff === false && !sinksOff && !version.reset && !savepoint;
  const wasActive = deployment.active;

  const commit = (pinned: boolean, rolling: boolean): void => {
    const restores = pinned && !sinksOff && !rolling ? version.number : null;
    const fallback = wasActive
      ? fallbackOf(deployment.record, deployment.lanes, restores, pinned ? version.number : null)
      : null;
    const first = deployment.version === null || deployment.hasNeverRun;
    const changes = { ...changesFor(deployment, version, reviewed), unproven: { fallback, first } };
    try {
      if (savepoint) savepoints.restoreUploads(savepoint.number);
      if (uploads) store.uploads.adopt(id, uploads.folder);
      deployment.adopt(version, changes, rolling);
    } catch (error) {
      if (pinned) savepoints.restoreUploads(version.number);
      throw error;
    }
  };

  const instance = sameState ? deployment.upgradable : null;
  const launch = { ...deployment.launchOf(version), canary: request.canary ?? false };
  if (instance?.canUpgrade?.(launch) && review.losses.length === 0) {
    const pinned = await pin(context, version.number, request);
    if (await instance.upgrade?.(launch)) {
      commit(pinned, true);
      return prune(deployment);
    }
  }

  await deployment.suspend();
  try {
    // Records that came in since the review may have opened a window, or be waiting at a source that goes.
    if (!request.allowLoss) checkAgreed({ ...review, losses: await reviewed.findLossesAgain() }, request);
    const pinned = await pin(context, version.number, request);
    await handOver?.();
    commit(pinned, false);
  } catch (error) {
    if (wasActive) deployment.revive();
    throw error;
  }
  if (reviewed.wanted !== "stopped") deployment.start(sameState);
  return prune(deployment);
}

/** False if there is no state of the last version's own to pin. */
async function pin(context: ReviewContext, number: number, { allowLoss }: Agreements): Promise<boolean> {
  const { deployment, store, engines } = context;
  const stored = deployment.storedLaunch();
  const { inputEnded, savepointPending } = deployment.record;
  const engine = stored && engineOf(engines, stored.plan);
  if (!stored || !engine?.pin || deployment.owesReset || savepointPending) return false;
  const { rollbackOf } = store.versions.get(deployment.id, stored.version);
  const afterTrial = deployment.version?.sinksOff;
  const savepoint = { number, at: Date.now(), version: stored.version, rollbackOf, inputEnded, afterTrial };
  try {
    await deployment.savepoints.pin({ ...savepoint, lanes: deployment.lanes }, async (folder) => {
      await engine.pin?.(stored, folder);
    });
    return true;
  } catch (error) {
    // Damaged state can't be pinned, and a reset is the way out of it.
    if (allowLoss || deployment.hasNeverRun) {
      deployment.log.warn({ error: messageOf(error) }, "deploying without a savepoint");
      return false;
    }
    throw new CasementError(
      `Nothing was deployed, as no savepoint could be pinned: ${messageOf(error)} Mend that, or allow the loss to deploy without one.`,
      { cause: error },
    );
  }
}

function changesFor(
  deployment: Deployment,
  version: Version,
  { savepoint, wanted }: Reviewed,
): Partial<DeploymentRecord> {
  const { record, lanes, owesReset } = deployment;
  const lastReport = wanted === "stopped" ? record.lastReport : null;
  const common = {
    wanted,
    lastReport,
    resetPending: version.reset,
    taskSettings: {},
    failedDeploy: null,
    previousVersion: record.version,
  };
  if (version.sinksOff) return { ...common, lanes, resetOwed: owesReset };
  const destinations = outsideSinksOf(planOf(version.topology)).map(({ key }) => key);
  return {
    ...common,
    stateVersion: version.number,
    // A job that is only to be delivered differently has still read all its input.
    inputEnded: savepoint?.inputEnded ?? (record.inputEnded && !version.reset),
    lanes: version.reset ? {} : (savepoint?.lanes ?? lanes),
    resetOwed: false,
    savepointPending: version.reset ? null : (savepoint?.number ?? record.savepointPending),
    confirmed: [...new Set([...record.confirmed, ...destinations])],
  };
}

async function prune({ savepoints, record, log }: Deployment): Promise<void> {
  const fallback = record.unproven?.fallback;
  await savepoints
    .prune([record.savepointPending, fallback?.record.savepointPending, fallback?.uploadsIn])
    .catch((error: unknown) => log.warn({ error: messageOf(error) }, "could not remove an old savepoint"));
}
