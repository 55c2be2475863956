import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isError, stringifyJson } from "@casement/topology";
import type {
  DeployBody,
  DeployReply,
  PromotionBody,
  RollbackBody,
  RollbackReply,
} from "../../control/deployments/deploy-document.ts";
import type { RefusedOutcome } from "../../control/deployments/review/refusals.ts";
import type { Review } from "../../control/deployments/review/review.ts";
import type { DeploymentStatus } from "../../control/deployments/status/status.ts";
import { CasementError, InputError } from "../../platform/errors.ts";
import { printable } from "../../platform/printable.ts";
import { readTopologyFile, requirePlan, type Variation } from "../run/topology-file.ts";
import { callRunner } from "./client.ts";
import { compareWithDeployed } from "./dry-comparison.ts";
import type { RemoteOptions } from "./options.ts";
import { untilRebuilt } from "./rebuild.ts";
import { describeReview, missingFlags } from "./review-text.ts";
import { sendInputs } from "./uploads.ts";

export interface CommonOptions extends RemoteOptions {
  yes?: boolean;
  allowLoss?: boolean;
  rebuild?: boolean;
  dryRun?: boolean;
  wait: boolean;
}

export interface DeployOptions extends CommonOptions, Variation {
  id?: string;
  separate?: boolean;
  sinksOff?: boolean;
  reset?: boolean;
  upload?: boolean;
  shadow?: boolean;
}

export interface RollbackOptions extends CommonOptions {
  to?: number;
}

type ReportOptions = CommonOptions & Pick<DeployOptions, "upload">;

type Say = (line: string) => void;

const POLL_MS = 200;

export async function deployFile(path: string, options: DeployOptions): Promise<void> {
  const say = sayingOnce();
  const checked = await readTopologyFile(path, options);
  const plan = requirePlan(path, checked, say);
  const uploads = options.upload ? await sendInputs(plan, dirname(path), options) : undefined;
  const { id, sinksOff, reset, yes: confirmed, allowLoss, dryRun } = options;
  const body: DeployBody = {
    topology: checked.written,
    name: options.name,
    from: options.from,
    to: options.to,
    parameters: options.set && Object.fromEntries(options.set),
    id,
    separate: options.separate,
    sinksOff,
    reset,
    uploads,
    confirmed,
    allowLoss,
    rebuild: options.rebuild,
    shadow: options.shadow,
    dryRun,
  };
  const reply = await callRunner<DeployReply>(options, "POST", ["deployments"], stringifyJson(body));
  if (reply.outcome === "reviewed" && !reply.review.problems.some(isError)) {
    describeReview(reply.review).forEach(say);
    for (const line of await compareWithDeployed(id ?? plan.name, body, options))
      console.log(printable(line));
  }
  const status = await report(reply, options, say);
  if (status?.draftDiffers) say("note: Its draft in the app has other changes, and was left as it is.");
}

export async function rollBack(name: string, options: RollbackOptions): Promise<void> {
  const { to: version, yes: confirmed, allowLoss, dryRun } = options;
  const body: RollbackBody = { version, confirmed, allowLoss, rebuild: options.rebuild, dryRun };
  const path = ["deployments", name, "rollback"];
  const reply = await callRunner<RollbackReply>(options, "POST", path, stringifyJson(body));
  const say = sayingOnce();
  say(`note: This rolls back to version ${reply.rollbackOf}.`);
  await report(reply, options, say);
}

export async function promoteShadow(name: string, options: CommonOptions): Promise<void> {
  const { yes: confirmed, allowLoss, rebuild, dryRun } = options;
  const body: PromotionBody = { confirmed, allowLoss, rebuild, dryRun };
  const path = ["deployments", name, "shadow", "promote"];
  await report(
    await callRunner<DeployReply>(options, "POST", path, stringifyJson(body)),
    options,
    sayingOnce(),
  );
}

/** The runner finds the same problems again, and each is worth one line. */
function sayingOnce(): Say {
  const said = new Set<string>();
  return (line) => {
    if (!said.has(line)) console.error(printable(line));
    said.add(line);
  };
}

export async function report(
  reply: DeployReply,
  options: ReportOptions,
  say: Say,
): Promise<DeploymentStatus | null> {
  if ("review" in reply) describeReview(reply.review).forEach(say);
  if (reply.outcome === "reviewed") {
    if (reply.review.problems.some(isError)) throw refusal("invalid", reply.review, options);
    const flags = missingFlags(reply.review, options);
    const needs = flags.length > 0 ? `needs ${flags.join(" and ")}` : "would go ahead";
    console.log(`Nothing was changed. Without --dry-run, this ${needs}.`);
    return null;
  }
  if (!("deployment" in reply)) throw refusal(reply.outcome, reply.review, options);

  const waits = options.wait && !options.dryRun;
  const isRebuilding = reply.outcome === "rebuilding";
  if (reply.outcome === "shadowing" || (isRebuilding && !waits)) {
    const { name, id, version, state } = reply.deployment;
    const begun = isRebuilding ? "is being rebuilt" : "has a shadow";
    console.log(printable(`"${name}" (${id}) ${begun} beside version ${version.number}: ${state}`));
    return null;
  }
  const deployed = isRebuilding ? await untilRebuilt(reply.deployment, options) : reply.deployment;
  const status = waits ? await untilStarted(deployed, options) : deployed;
  const subject = `"${status.name}" (${status.id})`;
  const { failedDeploy, version, state } = status;
  if (reply.outcome !== "unchanged" && failedDeploy) {
    const failure = `Version ${failedDeploy.version} of ${subject} could not start. ${failedDeploy.message}`;
    throw new CasementError(printable(`${failure} Version ${version.number} goes on in its place.`));
  }
  if (waits && state === "outage") {
    const outage = `${subject} is at version ${version.number}, and is waiting out an outage.`;
    throw new CasementError(printable(`${outage} ${status.problem?.message ?? ""}`));
  }
  const isLeftAlone = reply.outcome === "unchanged" && state === "stopped";
  if (waits && !isLeftAlone && !["running", "paused", "finished"].includes(state)) {
    throw new CasementError(printable(`${subject} is not running. ${status.problem?.message ?? ""}`));
  }
  const done = reply.outcome === "unchanged" ? "is unchanged at" : "is deployed as";
  console.log(printable(`${subject} ${done} version ${version.number}: ${state}`));
  return status;
}

function refusal(outcome: RefusedOutcome, review: Review, options: ReportOptions): InputError {
  if (outcome === "invalid") {
    const lacksFile = !options.upload && review.problems.some(({ code }) => code === "missing-file");
    const hint = lacksFile ? " Add --upload to send its input files from beside the topology." : "";
    return new InputError(`The topology can't run on this runner.${hint}`);
  }
  const add = `Add ${missingFlags(review, options).join(" and ")} to agree`;
  if (outcome === "would-lose")
    return new InputError(`Nothing was deployed, as it would lose what is named above. ${add}.`);
  const destinations = review.outsideSinks.map(({ destination }) => destination).join(", ");
  const trial = review.restores ? "" : ", or try it with --sinks-off";
  return new InputError(
    printable(`Nothing was deployed, as it would write to ${destinations}. ${add}${trial}.`),
  );
}

async function untilStarted(first: DeploymentStatus, options: RemoteOptions): Promise<DeploymentStatus> {
  let status = first;
  while (status.state === "starting") {
    await sleep(POLL_MS);
    status = await callRunner(options, "GET", ["deployments", status.id]);
  }
  return status;
}
