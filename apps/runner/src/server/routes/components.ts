import { type Component, fileStem, serializeComponent } from "@casement/topology";
import type { FastifyInstance } from "fastify";
import { z } from "zod";
import type { Actor } from "../../control/store/audit-log.ts";
import { type ComponentSummary, summarizeComponent } from "../../control/store/components.ts";
import type { Runner } from "../runner.ts";
import { count } from "./query-values.ts";
import { asDownload, sendJson } from "./replies.ts";
import { jsonBodyOf, takeBodiesAsText } from "./requests.ts";

type ComponentRoute = { Params: { name: string } };

export const componentQuery = z.strictObject({ version: count.min(1).optional() });
export const componentSaveQuery = z.strictObject({ after: count.optional() });

/** A topology whose draft uses a component. */
export interface ComponentUser {
  id: string;
  name: string;
  versions: number[];
}

export interface ComponentDetails {
  /** Newest first. */
  versions: ComponentSummary[];
  users: ComponentUser[];
}

export function componentRoutes(app: FastifyInstance, runner: Runner): void {
  const { components } = runner.store;
  const editor = { config: { access: "editor" } } as const;
  const path = "/api/v1/components/:name";

  takeBodiesAsText(app);

  app.get("/api/v1/components", (_, reply) => sendJson(reply, components.list()));

  app.post("/api/v1/components", editor, (request, reply) => {
    const { after } = componentSaveQuery.parse({ ...(request.query as object) });
    const actor = runner.access.actorOf(request.raw);
    const { component: _, ...saved } = saveComponent(runner, jsonBodyOf(request), actor, after);
    return sendJson(reply, saved);
  });

  app.get<ComponentRoute>(path, async ({ params }, reply) =>
    sendJson(reply, await describeComponent(runner, params.name)),
  );

  // As with a topology, a viewer may not see whole URLs.
  app.get<ComponentRoute>(`${path}/export`, editor, ({ params, query }, reply) => {
    const { version } = componentQuery.parse({ ...(query as object) });
    const { component } = components.get(params.name, version);
    return asDownload(reply, `${fileStem(component)}.component.json`)
      .type("application/json; charset=utf-8")
      .send(serializeComponent(component));
  });

  app.delete<ComponentRoute>(path, editor, ({ params: { name }, raw }, reply) => {
    deleteComponent(runner, name, runner.access.actorOf(raw));
    return sendJson(reply, { name });
  });
}

export async function describeComponent({ store }: Runner, component: string): Promise<ComponentDetails> {
  const versions = await store.components.versions(component);
  const users = store.topologies.list().flatMap(({ id, name }) => {
    const used = store.topologies.versionsUsed(id, component);
    return used.length > 0 ? [{ id, name, versions: used }] : [];
  });
  return { versions, users };
}

export function saveComponent(
  { store, audit }: Runner,
  document: unknown,
  actor: Actor,
  after?: number,
): ComponentSummary & { isNew: boolean; component: Component } {
  const saved = store.components.add(document, actor.by, after);
  const { isNew, component } = saved;
  if (isNew)
    audit.record(actor, {
      action: "component.save",
      target: component.name,
      detail: `version ${component.version}`,
    });
  return { ...summarizeComponent(saved), isNew, component };
}

export function deleteComponent({ store, audit }: Runner, name: string, actor: Actor): void {
  store.components.delete(name);
  audit.record(actor, { action: "component.delete", target: name });
}
