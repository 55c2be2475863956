import { randomUUID } from "node:crypto";
import { dirname } from "node:path";
import { describeOwnershipChange, ownershipOf, stringifyJson } from "@casement/topology";
import type { DeployBody, DeployReply } from "../../control/deployments/deploy-document.ts";
import type { Review } from "../../control/deployments/review/review.ts";
import { traitsOfTopology } from "../../control/deployments/traits.ts";
import type { Version } from "../../control/store/versions.ts";
import { InputError } from "../../platform/errors.ts";
import type { ListedTopology } from "../../server/routes/topologies.ts";
import { callRunner } from "../remote/client.ts";
import { sendInputs } from "../remote/uploads.ts";
import type { Folder, TopologyFile } from "./folder.ts";
import type { ApplyOptions } from "./options.ts";
import { hasSameEnds, pair, type Remote } from "./pairing.ts";

/** What becomes of one file. */
export interface Step {
  action: "create" | "update" | "rename" | "unchanged";
  local: TopologyFile;
  /** The topology that it continues. */
  remote: Remote | null;
  /** Null if it needs no deploy. */
  review: Review | null;
  /** How its owner and tags change, which needs no deploy. */
  ownership: string[];
  /** The topology is another group's, or is renamed though this group never had it. */
  takesOver: boolean;
  /** The topologies that stay, and seem to do the job of this new one. */
  rivals: Remote[];
}

export interface ApplyPlan {
  steps: Step[];
  removals: Remote[];
}

/** It changes nothing on the runner. */
export async function makePlan(folder: Folder, options: ApplyOptions): Promise<ApplyPlan> {
  const listed = await callRunner<ListedTopology[]>(options, "GET", ["topologies"]);
  const remotes = await readRunner(listed, options);
  const locals = folder.topologies.map((each) => ({
    ...each,
    name: each.plan.name,
    traits: traitsOfTopology(each.topology),
  }));
  const pairs = pair(locals, remotes, options);
  const paired = new Set(pairs.values());
  const left = remotes.filter((remote) => !paired.has(remote));
  const removals = left.filter(({ applied }) => applied?.group === options.group);
  const strangers = left.filter((remote) => !removals.includes(remote));
  for (const { name, applied } of removals) {
    if (applied && folder.others.includes(applied.file))
      throw new InputError(`${applied.file} held "${name}", and is no topology now. Mend it, or delete it.`);
  }

  const steps: Step[] = [];
  for (const local of locals) {
    const remote = pairs.get(local) ?? null;
    const holder = strangers.find(({ name }) => name === local.name);
    if (holder) {
      throw new InputError(
        `${local.file} can't have the name "${local.name}", as the topology ${holder.id} has it. Rename or delete that one.`,
      );
    }
    // Until the renames are made, a new topology's name may still be that of another.
    const name = !remote && remotes.some((each) => each.name === local.name) ? randomUUID() : undefined;
    const reply = await send(local, { id: remote?.id, name, dryRun: true }, options);
    const review = "review" in reply ? reply.review : null;
    const isRenamed = remote !== null && remote.name !== local.name;
    const before = listed.find(({ id }) => id === remote?.id);
    const ownership = before ? describeOwnershipChange(before, ownershipOf(local.topology)) : [];
    steps.push({
      action: isRenamed
        ? "rename"
        : !remote?.traits
          ? "create"
          : review || ownership.length > 0
            ? "update"
            : "unchanged",
      local,
      remote,
      review,
      ownership,
      takesOver: remote?.applied ? remote.applied.group !== options.group : isRenamed,
      rivals: remote ? [] : strangers.filter((other) => hasSameEnds(local, other)),
    });
  }
  return { steps, removals };
}

/** Deploys a file, or has it reviewed. */
export async function send(
  { written, parameters, plan, path }: TopologyFile,
  choices: Pick<DeployBody, "id" | "name" | "dryRun">,
  options: ApplyOptions,
): Promise<DeployReply> {
  const body: DeployBody = {
    topology: written,
    parameters,
    uploads: options.upload ? await sendInputs(plan, dirname(path), options) : undefined,
    confirmed: options.yes,
    allowLoss: options.allowLoss,
    rebuild: options.rebuild,
    // The plan has paired the files with the runner's topologies.
    separate: true,
    ...choices,
  };
  return callRunner<DeployReply>(options, "POST", ["deployments"], stringifyJson(body));
}

async function readRunner(topologies: ListedTopology[], options: ApplyOptions): Promise<Remote[]> {
  const remotes: Remote[] = [];
  for (const { id, name, applied, deployment } of topologies) {
    const path = ["topologies", id, "versions", String(deployment?.version)];
    const version = deployment && (await callRunner<Version>(options, "GET", path));
    remotes.push({ id, name, applied, traits: version && traitsOfTopology(version.topology) });
  }
  return remotes;
}
