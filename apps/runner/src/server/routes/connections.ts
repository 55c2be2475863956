import { isDeepStrictEqual } from "node:util";
import { isJsonObject } from "@casement/topology";
import type { FastifyInstance, FastifyRequest } from "fastify";
import { z } from "zod";
import { connectionSchema } from "../../connectors/connection-schema.ts";
import {
  type ConnectionInput,
  type ConnectionView,
  secretsOf,
  testConnection,
} from "../../connectors/connections.ts";
import type { Actor } from "../../control/store/audit-log.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Runner } from "../runner.ts";
import { findConnectionUsers } from "./connection-users.ts";
import { sendJson } from "./replies.ts";
import { jsonBodyOf, takeBodiesAsText } from "./requests.ts";

type ConnectionRoute = { Params: { name: string } };

export const deleteQuery = z.strictObject({ force: z.stringbool().default(false) });

export function connectionRoutes(app: FastifyInstance, runner: Runner): void {
  const { connections } = runner.store;
  const editor = { config: { access: "editor" } } as const;
  const path = "/api/v1/connections/:name";
  const saved = (name: string) => connections.list().find((each) => each.name === name);
  const existing = (name: string): ConnectionView => {
    const connection = saved(name);
    if (connection === undefined) throw new Refusal("NOT_FOUND", `There is no connection named "${name}".`);
    return connection;
  };

  takeBodiesAsText(app);

  app.get("/api/v1/connections", (_, reply) => sendJson(reply, connections.list()));

  app.get<ConnectionRoute>(path, ({ params }, reply) => sendJson(reply, existing(params.name)));

  app.put<ConnectionRoute>(path, editor, (request, reply) => {
    const input = connectionIn(request);
    const before = saved(input.name);
    if (before && before.kind !== input.kind) {
      throw new Refusal("CONFLICT", `"${input.name}" is a ${before.kind} connection. Delete it first.`);
    }
    const revision = input.revision ?? before?.revision;
    const actor = runner.access.actorOf(request.raw);
    return sendJson(reply, saveConnection(runner, { ...input, revision }, actor));
  });

  app.post<ConnectionRoute>(`${path}/test`, editor, async (request, reply) => {
    const input = request.body ? connectionIn(request) : existing(request.params.name);
    return sendJson(reply, await testConnection(connections.resolveUnsaved(input)));
  });

  app.delete<ConnectionRoute>(path, editor, ({ params, query, raw }, reply) => {
    const { force } = deleteQuery.parse({ ...(query as object) });
    const { name, revision } = existing(params.name);
    const despite = force ? findConnectionUsers(runner, name).map(({ id }) => id) : [];
    deleteConnection(runner, { name, revision, despite }, runner.access.actorOf(raw));
    return sendJson(reply, { name });
  });
}

function connectionIn(request: FastifyRequest<ConnectionRoute>): ConnectionInput {
  const { name } = request.params;
  const document = jsonBodyOf(request);
  if (isJsonObject(document) && document.name !== name) {
    throw new Refusal("BAD_REQUEST", `The body must have the name that the path has, "${name}".`);
  }
  return connectionSchema.parse(document);
}

export function saveConnection(
  { store, audit }: Pick<Runner, "store" | "audit">,
  input: ConnectionInput,
  actor: Actor,
): ConnectionView {
  const before = store.connections.list().find(({ name }) => name === input.name);
  const saved = store.connections.save(input);
  const detail = before && describeChange(before, saved, input);
  audit.record(actor, {
    action: before ? "connection.change" : "connection.add",
    target: input.name,
    detail,
  });
  return saved;
}

/** It names the settings, and gives no value. */
function describeChange(before: ConnectionView, after: ConnectionView, input: ConnectionInput): string {
  const [older, newer] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  const changed = [...new Set([...older.keys(), ...newer.keys()])].filter(
    (field) => field !== "revision" && !isDeepStrictEqual(older.get(field), newer.get(field)),
  );
  const entered = [...secretsOf<unknown>(input)].flatMap(([field, secret]) =>
    typeof secret === "string" ? [field] : [],
  );
  const parts = [
    changed.length > 0 && `Changed: ${changed.join(", ")}.`,
    entered.length > 0 && `Entered again: ${entered.join(", ")}.`,
  ];
  return parts.filter(Boolean).join(" ") || "Saved with no change.";
}

/** `despite` has the ids of the topologies that the user knows to name it. Any other stops the delete. */
export function deleteConnection(
  runner: Runner,
  { name, revision, despite }: { name: string; revision: string; despite: string[] },
  actor: Actor,
): void {
  runner.store.connections.checkRevision(name, revision);
  const users = findConnectionUsers(runner, name);
  const running = users.find((user) => user.as === "running");
  if (running) {
    throw new Refusal("CONFLICT", `The deployment "${running.name}" uses this connection. Stop it first.`);
  }
  const unknown = users.find(({ id }) => !despite.includes(id));
  if (unknown) throw new Refusal("PRECONDITION_FAILED", `"${unknown.name}" uses this connection.`);
  runner.store.connections.delete(name);
  runner.audit.record(actor, { action: "connection.delete", target: name });
}
