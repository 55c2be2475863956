import { isError, type Topology } from "@casement/topology";
import { z } from "zod";
import type { Runner } from "../server/runner.ts";
import { Refusal } from "../store/refusal.ts";
import { toDraft } from "../store/topologies.ts";
import { filesOf } from "./file-uses.ts";
import { behaviourOf, planOf } from "./plans.ts";
import type { Review } from "./review.ts";
import type { DeploymentStatus } from "./status.ts";

export const deployDocumentSchema = z.strictObject({
  topology: z.unknown(),
  /** By default the topology of the same name is replaced, or a new one is made. */
  id: z.string().optional(),
  sinksOff: z.boolean().default(false),
  reset: z.boolean().default(false),
  confirmed: z.boolean().default(false),
});

export type DeployBody = z.input<typeof deployDocumentSchema>;
type Choices = Omit<z.output<typeof deployDocumentSchema>, "topology" | "id">;

export type DeployReply =
  | { outcome: "deployed"; review: Review; deployment: DeploymentStatus }
  | { outcome: "unchanged"; deployment: DeploymentStatus }
  | { outcome: "invalid" | "needs-confirmation"; error: string; review: Review };

/** Deploys a topology that lives outside the runner, as in a repository. */
export async function deployDocument(
  runner: Runner,
  { topology: document, id, ...choices }: z.output<typeof deployDocumentSchema>,
  by: string,
): Promise<DeployReply> {
  const { topologies } = runner.store;
  const topology = toDraft(document);
  planOf(topology);
  const known = topologies.find(id ?? topology.name);
  if (known !== null) return deployOver(runner, known.id, topology, choices, by);
  if (id !== undefined) throw new Refusal("NOT_FOUND", `No topology has the id "${id}".`);

  const created = topologies.create(topology);
  try {
    return await deployOver(runner, created.id, topology, choices, by);
  } finally {
    if (runner.deployments.get(created.id).version === null) await runner.deployments.delete(created.id);
  }
}

async function deployOver(
  { store, deployments }: Runner,
  id: string,
  topology: Topology,
  choices: Choices,
  by: string,
): Promise<DeployReply> {
  const deployment = deployments.get(id);
  const { version, active } = deployment;
  const before = deployment.status();
  const { revision } = store.topologies.summary(id);
  const same =
    version?.sinksOff === choices.sinksOff && behaviourOf(version.topology) === behaviourOf(topology);
  const isStale = before !== null && isWorthRepeating(store, topology, before);
  // So that a job can deploy every file of a repository on each commit, and disturb only what changed.
  if (before !== null && same && active && !isStale && !choices.reset)
    return { outcome: "unchanged", deployment: before };

  const review = await deployments.review(id, topology, choices);
  if (review.problems.some(isError)) {
    return { outcome: "invalid", error: "The topology can't run on this runner.", review };
  }
  if (review.needsConfirmation && !choices.confirmed) {
    return { outcome: "needs-confirmation", error: "The deploy would write to an outside system.", review };
  }
  const status = await deployments.deploy(id, { ...choices, topology, by });
  // Edits that someone made in the app and has not deployed are theirs to keep.
  if (before?.draftDiffers === false && store.topologies.summary(id).revision === revision) {
    store.topologies.save(id, topology, revision);
  }
  return { outcome: "deployed", review, deployment: deployment.status() ?? status };
}

/** After a rollout that failed, the instances run the version before the one that is recorded. */
function isWorthRepeating(store: Runner["store"], topology: Topology, status: DeploymentStatus): boolean {
  if (status.streams?.rollout?.state === "failed") return true;
  return status.state === "finished" && hasNewerInput(store, topology, status.version.deployedAt);
}

function hasNewerInput({ files }: Runner["store"], topology: Topology, sinceMs: number): boolean {
  return filesOf(planOf(topology), "source").some(
    ({ path }) => files.hasContent(path) && Math.floor(files.info(path).modifiedAt) > sinceMs,
  );
}
