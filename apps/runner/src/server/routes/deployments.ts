import { hasOwnership } from "@casement/topology";
import type { FastifyInstance } from "fastify";
import {
  deployDocument,
  deployDocumentSchema,
  promote,
  promotionSchema,
  rollBack,
  rollbackSchema,
} from "../../control/deployments/deploy-document.ts";
import { withMeasuredLag } from "../../control/deployments/status/idle-figures.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Runner } from "../runner.ts";
import { compareRoute } from "./compare.ts";
import { ownershipQuery } from "./query-values.ts";
import { findDeployment, sendJson } from "./replies.ts";
import { jsonBodyOf, takeBodiesAsText } from "./requests.ts";

type DeploymentRoute = { Params: { id: string } };

const replyStatus = {
  deployed: 200,
  rebuilding: 202,
  shadowing: 202,
  unchanged: 200,
  reviewed: 200,
  invalid: 400,
  "needs-confirmation": 412,
  "would-lose": 412,
};

/** What `casement deploy`, `status` and `stop` call, and any other script may. */
export function deploymentRoutes(app: FastifyInstance, runner: Runner): void {
  const { deployments, access } = runner;
  const editor = { config: { access: "editor" } } as const;

  takeBodiesAsText(app);

  app.get("/api/v1/deployments", async ({ query }, reply) => {
    const { owner, tag: tags } = ownershipQuery.parse({ ...(query as object) });
    const wanted = () => deployments.statuses().filter((each) => hasOwnership(each, { owner, tags }));
    return sendJson(reply, await withMeasuredLag(wanted));
  });

  app.get<DeploymentRoute>("/api/v1/deployments/:id", async ({ params }, reply) => {
    const status = await withMeasuredLag(() => findDeployment(runner, params.id).status());
    if (status === null) throw new Refusal("NOT_FOUND", `"${params.id}" has not been deployed yet.`);
    return sendJson(reply, status);
  });

  app.post("/api/v1/deployments", editor, async (request, reply) => {
    const body = deployDocumentSchema.parse(jsonBodyOf(request));
    const result = await deployDocument(runner, body, access.actorOf(request.raw));
    return sendJson(reply.code(replyStatus[result.outcome]), result);
  });

  app.post<DeploymentRoute>("/api/v1/deployments/:id/rollback", editor, async (request, reply) => {
    const body = rollbackSchema.parse(jsonBodyOf(request, "{}"));
    const deployment = findDeployment(runner, request.params.id);
    const result = await rollBack(runner, deployment, body, access.actorOf(request.raw));
    return sendJson(reply.code(replyStatus[result.outcome]), result);
  });

  compareRoute(app, runner);

  app.get<DeploymentRoute>("/api/v1/deployments/:id/shadow", async ({ params }, reply) => {
    const { follower } = findDeployment(runner, params.id);
    const shadow = follower.status("shadow");
    if (shadow === null) throw new Refusal("NOT_FOUND", `"${params.id}" has no shadow.`);
    return sendJson(reply, { ...shadow, comparison: follower.comparison });
  });

  app.post<DeploymentRoute>("/api/v1/deployments/:id/shadow/promote", editor, async (request, reply) => {
    const body = promotionSchema.parse(jsonBodyOf(request, "{}"));
    const result = await promote(
      runner,
      findDeployment(runner, request.params.id),
      body,
      access.actorOf(request.raw),
    );
    return sendJson(reply.code(replyStatus[result.outcome]), result);
  });

  for (const kind of ["rebuild", "shadow"] as const) {
    app.delete<DeploymentRoute>(`/api/v1/deployments/:id/${kind}`, editor, async ({ params, raw }, reply) =>
      sendJson(
        reply,
        await deployments.discard(findDeployment(runner, params.id).id, kind, access.actorOf(raw)),
      ),
    );
  }

  for (const action of ["pause", "resume", "stop"] as const) {
    app.post<DeploymentRoute>(`/api/v1/deployments/:id/${action}`, editor, async ({ params, raw }, reply) =>
      sendJson(reply, await deployments[action](findDeployment(runner, params.id).id, access.actorOf(raw))),
    );
  }
}
