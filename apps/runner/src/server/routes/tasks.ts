import type { FastifyInstance } from "fastify";
import { z } from "zod";
import type { SkipOutcome, TaskSettings } from "../../connectors/api/tasks.ts";
import type { Actor } from "../../control/store/audit-log.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Runner } from "../runner.ts";
import { findDeployment } from "./replies.ts";
import { jsonBodyOf, takeBodiesAsText } from "./requests.ts";

const taskParams = z.object({ id: z.string(), node: z.string(), task: z.coerce.number().int().min(0) });

export const taskSettings = z.strictObject({
  concurrency: z.int().min(1).max(10_000).optional(),
  rateLimit: z.number().positive().nullable().optional(),
});

export function taskRoutes(app: FastifyInstance, runner: Runner): void {
  const editor = { config: { access: "editor" } } as const;
  takeBodiesAsText(app);

  app.patch<{ Params: { id: string; node: string } }>(
    "/api/v1/deployments/:id/tasks/:node",
    editor,
    async (request) => {
      const settings = taskSettings.parse(jsonBodyOf(request));
      return configureTasks(runner, { ...request.params, settings }, runner.access.actorOf(request.raw));
    },
  );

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

/** It holds until the next deploy. */
export async function configureTasks(
  runner: Runner,
  { id, node, settings }: { id: string; node: string; settings: Partial<TaskSettings> },
  actor: Actor,
): Promise<TaskSettings> {
  const deployment = findDeployment(runner, id);
  const result = await deployment.configureTasks(node, settings);
  deployment.audit(actor, "sink.configure", `${Object.keys(settings).join(" and ")} of "${node}"`);
  return result;
}
