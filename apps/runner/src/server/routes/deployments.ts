import { isError, parseJson } from "@casement/topology";
import type { FastifyInstance } from "fastify";
import { z } from "zod";
import { behaviourOf, planOf } from "../../deployments/plans.ts";
import type { Review } from "../../deployments/review.ts";
import type { DeploymentStatus } from "../../deployments/status.ts";
import { messageOf } from "../../errors.ts";
import { Refusal } from "../../store/refusal.ts";
import { toDraft } from "../../store/topologies.ts";
import type { Runner } from "../runner.ts";
import { findDeployment, sendJson } from "./replies.ts";

type DeploymentRoute = { Params: { id: string } };

const deploySchema = z.strictObject({
  topology: z.unknown(),
  /** By default the topology of the same name is replaced, or a new one is made. */
  id: z.string().optional(),
  sinksOff: z.boolean().default(false),
  reset: z.boolean().default(false),
  confirmed: z.boolean().default(false),
});

export type DeployBody = z.input<typeof deploySchema>;

export type DeployReply =
  | { outcome: "deployed"; review: Review; deployment: DeploymentStatus }
  | { outcome: "unchanged"; deployment: DeploymentStatus }
  | { outcome: "invalid" | "needs-confirmation"; error: string; review: Review };

const replyStatus = { deployed: 200, unchanged: 200, invalid: 400, "needs-confirmation": 412 };

/** What `casement deploy`, `status` and `stop` call, and any other script may. */
export function deploymentRoutes(app: FastifyInstance, runner: Runner): void {
  const { deployments, access } = runner;
  const editor = { config: { access: "editor" } } as const;

  app.removeAllContentTypeParsers();
  app.addContentTypeParser("*", { parseAs: "string" }, (_request, body, done) => done(null, body));

  app.get("/api/v1/deployments", (_, reply) => sendJson(reply, deployments.statuses()));

  app.get<DeploymentRoute>("/api/v1/deployments/:id", ({ params }, reply) => {
    const status = findDeployment(runner, params.id).status();
    if (status === null) throw new Refusal("NOT_FOUND", `"${params.id}" has not been deployed yet.`);
    return sendJson(reply, status);
  });

  app.post("/api/v1/deployments", editor, async (request, reply) => {
    const { name } = access.admit(request.raw, "editor");
    const result = await deployDocument(runner, deploySchema.parse(readJson(request.body)), name);
    return sendJson(reply.code(replyStatus[result.outcome]), result);
  });

  for (const action of ["pause", "resume", "stop"] as const) {
    app.post<DeploymentRoute>(`/api/v1/deployments/:id/${action}`, editor, async ({ params }, reply) =>
      sendJson(reply, await deployments[action](findDeployment(runner, params.id).id)),
    );
  }
}

async function deployDocument(
  runner: Runner,
  { topology: document, id: givenId, ...choices }: z.output<typeof deploySchema>,
  by: string,
): Promise<DeployReply> {
  const { store, deployments } = runner;
  const topology = toDraft(document);
  planOf(topology);
  const { id } =
    givenId === undefined
      ? (store.topologies.find(topology.name) ?? store.topologies.create(topology))
      : findDeployment(runner, givenId);

  const { version, record } = deployments.get(id);
  const status = deployments.get(id).status();
  const same =
    version?.sinksOff === choices.sinksOff && behaviourOf(version.topology) === behaviourOf(topology);
  // So that a job can deploy every file of a repository on each commit, and disturb only what changed.
  if (status !== null && same && !choices.reset && record.wanted !== "stopped") {
    return { outcome: "unchanged", deployment: status };
  }

  const review = await deployments.review(id, topology, choices);
  if (review.problems.some(isError)) {
    return { outcome: "invalid", error: "The topology can't run on this runner.", review };
  }
  if (review.needsConfirmation && !choices.confirmed) {
    return { outcome: "needs-confirmation", error: "The deploy would write to an outside system.", review };
  }
  // Edits that someone made in the app and has not deployed are theirs to keep.
  if (!status?.draftDiffers) store.topologies.save(id, topology, store.topologies.summary(id).revision);
  return {
    outcome: "deployed",
    review,
    deployment: await deployments.deploy(id, { ...choices, topology, by }),
  };
}

function readJson(body: unknown): unknown {
  try {
    return parseJson(String(body ?? ""));
  } catch (error) {
    throw new Refusal("BAD_REQUEST", `The body is not JSON: ${messageOf(error)}`);
  }
}
