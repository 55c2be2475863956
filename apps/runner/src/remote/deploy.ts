import { createReadStream, statSync } from "node:fs";
import { dirname, isAbsolute, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { formatProblem, nodesOfType, type Plan, stringifyJson } from "@casement/topology";
import type { DeployBody, DeployReply } from "../deployments/deploy-document.ts";
import type { Review } from "../deployments/review.ts";
import type { DeploymentStatus } from "../deployments/status.ts";
import { CasementError, InputError } from "../errors.ts";
import { readTopologyFile, requirePlan } from "../run/topology-file.ts";
import { callRunner } from "./client.ts";
import type { RemoteOptions } from "./options.ts";
import { describeBacklog, printable } from "./text.ts";

export interface DeployOptions extends RemoteOptions {
  id?: string;
  yes?: boolean;
  sinksOff?: boolean;
  reset?: boolean;
  upload?: boolean;
  wait: boolean;
}

const POLL_MS = 200;

export async function deployFile(path: string, options: DeployOptions): Promise<void> {
  const said = new Set<string>();
  // The runner finds the same problems again, and each is worth one line.
  const say = (line: string): void => {
    if (!said.has(line)) console.error(printable(line));
    said.add(line);
  };
  const checked = await readTopologyFile(path);
  const plan = requirePlan(path, checked, say);
  if (options.upload) await uploadInputs(plan, dirname(path), options, say);

  const { id, sinksOff, reset, yes: confirmed } = options;
  const body: DeployBody = { topology: checked.topology, id, sinksOff, reset, confirmed };
  const reply = await callRunner<DeployReply>(options, "POST", ["deployments"], stringifyJson(body));
  if (reply.outcome !== "unchanged") describeReview(reply.review).forEach(say);
  if (!("deployment" in reply)) {
    if (reply.outcome === "invalid") {
      const lacksFile = !options.upload && reply.review.problems.some(({ code }) => code === "missing-file");
      const hint = lacksFile ? " Add --upload to send its input files from beside the topology." : "";
      throw new InputError(reply.error + hint);
    }
    const destinations = reply.review.outsideSinks.map(({ destination }) => destination).join(", ");
    throw new InputError(
      `Nothing was deployed, as it would write to ${destinations}. Add --yes to agree, or try it with --sinks-off.`,
    );
  }

  const status = options.wait ? await untilStarted(reply.deployment, options) : reply.deployment;
  const subject = `"${status.name}" (${status.id})`;
  if (options.wait && !["running", "paused", "finished"].includes(status.state)) {
    throw new CasementError(printable(`${subject} is not running. ${status.problem?.message ?? ""}`));
  }
  if (status.draftDiffers) say("note: Its draft in the app has other changes, and was left as it is.");
  const done = reply.outcome === "unchanged" ? "is unchanged at" : "is deployed as";
  console.log(printable(`${subject} ${done} version ${status.version.number}: ${status.state}`));
}

function describeReview({ problems, startsOver, state, remarks, backlog }: Review): string[] {
  const lost = startsOver === null ? state.filter(({ outcome }) => outcome === "reset") : [];
  const notes = [
    ...(startsOver === null ? [] : [startsOver]),
    ...lost.map(({ node, reason }) => `node "${node}" starts afresh. ${reason}`),
    ...remarks,
    ...backlog.flatMap((each) => describeBacklog(each) ?? []),
  ];
  return [...problems.map(formatProblem), ...notes.map((note) => `note: ${note}`)];
}

async function uploadInputs(
  plan: Plan,
  folder: string,
  options: RemoteOptions,
  say: (line: string) => void,
): Promise<void> {
  for (const { id: node, connector } of nodesOfType(plan, "source")) {
    if (connector.kind !== "file") continue;
    const local = resolve(folder, connector.path);
    const parts = connector.path.split("/").filter((part) => part !== ".");
    if (isAbsolute(connector.path) || parts.includes("..")) {
      throw new InputError("Only a file in the topology's folder, or below it, can be uploaded.", { node });
    }
    if (!statSync(local, { throwIfNoEntry: false })?.isFile()) {
      throw new InputError(`There is no file ${local} to upload.`, { node });
    }
    await callRunner(options, "PUT", ["files", ...parts], createReadStream(local));
    say(`note: Uploaded ${connector.path}.`);
  }
}

async function untilStarted(first: DeploymentStatus, options: RemoteOptions): Promise<DeploymentStatus> {
  let status = first;
  while (status.state === "starting") {
    await sleep(POLL_MS);
    status = await callRunner(options, "GET", ["deployments", status.id]);
  }
  return status;
}
