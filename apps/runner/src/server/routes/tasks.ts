import type { FastifyInstance } from "fastify";
import { z } from "zod";
import type { SkipOutcome } from "../../connectors/api/tasks.ts";
import type { Actor } from "../../control/store/audit-log.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Runner } from "../runner.ts";
import { findDeployment } from "./replies.ts";

const taskParams = z.object({ id: z.string(), node: z.string(), task: z.coerce.number().int().min(0) });

export function taskRoutes(app: FastifyInstance, runner: Runner): void {
  const editor = { config: { access: "editor" } } as const;
  // The route has no body, whatever type a client's defaults claim for it.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("*", { parseAs: "string" }, (_request, _body, done) => done(null));

  app.post("/api/v1/deployments/:id/tasks/:node/:task/skip", editor, async (request) => ({
    outcome: await skipTask(runner, taskParams.parse(request.params), runner.access.actorOf(request.raw)),
  }));
}

export async function skipTask(
  runner: Runner,
  { id, node, task }: z.output<typeof taskParams>,
  actor: Actor,
): Promise<SkipOutcome> {
  const deployment = findDeployment(runner, id);
  const outcome = await deployment.instance().skipTask?.(node, task);
  if (outcome === undefined) throw new Refusal("BAD_REQUEST", "This engine has no HTTP sinks.");
  if (outcome === "skipped") deployment.audit(actor, "sink.skip", `Task ${task} of "${node}"`);
  return outcome;
}
