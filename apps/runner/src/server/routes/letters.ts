import type { FastifyInstance } from "fastify";
import { z } from "zod";
import { lettersOf, listLetters, requestLetters, tryLetters } from "../../control/letters/letters.ts";
import { selectionSchema, sendingSchema } from "../../control/letters/schemas.ts";
import type { Runner } from "../runner.ts";
import { count, time } from "./query-values.ts";
import { findDeployment, sendJson, sendJsonText } from "./replies.ts";
import { jsonBodyOf, takeBodiesAsText, whileClientWaits } from "./requests.ts";

type DeploymentRoute = { Params: { id: string } };

const ids = z
  .string()
  .regex(/^\d+(,\d+)*$/, "Give numbers with commas between them")
  .transform((text) => text.split(",").map(Number));

export const lettersQuery = z.strictObject({
  causes: ids.optional(),
  ids: ids.optional(),
  contains: z.string().optional(),
  from: time.optional(),
  to: time.optional(),
  after: count.default(0),
  limit: count.min(1).max(10_000).default(100),
});

export function letterRoutes(app: FastifyInstance, runner: Runner): void {
  const editor = { config: { access: "editor" } } as const;
  const base = "/api/v1/deployments/:id/letters";
  takeBodiesAsText(app);

  app.get<DeploymentRoute>(base, async ({ params }, reply) =>
    sendJson(reply, await lettersOf(findDeployment(runner, params.id))),
  );

  app.get<DeploymentRoute>(`${base}/records`, async ({ params, query }, reply) => {
    const asked = lettersQuery.parse({ ...(query as object) });
    const text = await listLetters(runner.workers, findDeployment(runner, params.id), asked);
    return sendJsonText(reply, text);
  });

  app.post<DeploymentRoute>(`${base}/trial`, editor, async (request, reply) => {
    const deployment = findDeployment(runner, request.params.id);
    const sending = sendingSchema.parse(jsonBodyOf(request));
    return whileClientWaits(reply, async (watcher) =>
      sendJson(reply, await tryLetters(runner, deployment, sending, watcher)),
    );
  });

  for (const action of ["send", "discard"] as const) {
    app.post<DeploymentRoute>(`${base}/${action}`, editor, async (request, reply) => {
      const input = (action === "send" ? sendingSchema : selectionSchema).parse(jsonBodyOf(request));
      const actor = runner.access.actorOf(request.raw);
      const asked = await requestLetters(findDeployment(runner, request.params.id), action, input, actor);
      return sendJson(reply.code(202), asked);
    });
  }
}
