import type { IncomingMessage } from "node:http";
import { stringifyJson } from "@casement/topology";
import { initTRPC, TRPCError } from "@trpc/server";
import type { FastifyRequest } from "fastify";
import { WebSocket } from "ws";
import { z } from "zod";
import { fieldLabel } from "../../connectors/api/field-labels.ts";
import { runnerLimits } from "../../platform/limits.ts";
import type { Role } from "../access/roles.ts";
import { explainFailure, internalFailure } from "../failures.ts";
import { readRequestJson } from "../request-json.ts";
import type { Runner } from "../runner.ts";

export interface Context extends Runner {
  request: IncomingMessage;
  /** Null for a call over HTTP. All calls on one socket share this object. */
  live: { socket: WebSocket; subscriptions: number } | null;
}

export function createContext(
  runner: Runner,
  request: FastifyRequest | IncomingMessage,
  channel: unknown,
): Context {
  const live = channel instanceof WebSocket ? { socket: channel, subscriptions: 0 } : null;
  return { ...runner, request: "raw" in request ? request.raw : request, live };
}

class JsonText {
  constructor(readonly text: string) {}
}

/** A reply that a worker has written as JSON already. To the client it is a `Value`. */
export function jsonText<Value>(text: string): Value {
  return new JsonText(text) as Value;
}

/** The input of a bulk procedure: what `Schema` takes to the client, and its unread text to the procedure. */
export function unread<Schema extends z.ZodType>(): z.ZodType<string, z.input<Schema>> {
  return z.string() as z.ZodType as z.ZodType<string, z.input<Schema>>;
}

const trpc = initTRPC.context<Context>().create({
  // Values travel as JSON text, so that integers past 2^53 keep their digits. Clients must do the same.
  transformer: {
    serialize: (value: unknown) => {
      if (value instanceof JsonText) return value.text;
      return value === undefined ? undefined : stringifyJson(value);
    },
    // The text is read in `procedureFor`, once the caller is admitted, and where a refusal can be explained.
    deserialize: (text: unknown) => text,
  },
  // No stack traces in replies.
  isDev: false,
});

function bulkProcedureFor(role: Role) {
  return trpc.procedure
    .use(async ({ ctx, path, next }) => {
      const result = await next();
      if (result.ok || result.error.cause === undefined) return result;
      const failure = explainFailure(result.error.cause, fieldLabel) ?? internalFailure;
      if (failure.code === "INTERNAL_SERVER_ERROR") {
        ctx.log.error({ err: result.error.cause, procedure: path }, "request failed");
      }
      throw new TRPCError(failure);
    })
    .use(({ ctx, next }) => {
      const socket = ctx.live?.socket;
      if (socket && socket.bufferedAmount > runnerLimits.unreadBytesPerSocket) socket.terminate();
      return next({
        ctx: { user: ctx.access.admit(ctx.request, role), actor: ctx.access.actorOf(ctx.request) },
      });
    });
}

function procedureFor(role: Role) {
  return bulkProcedureFor(role).use(async ({ next, getRawInput }) => {
    const text = await getRawInput();
    const input = typeof text === "string" ? readRequestJson(text) : undefined;
    return next({ getRawInput: async () => input });
  });
}

export const router = trpc.router;
/** For what only reads. */
export const viewerProcedure = procedureFor("viewer");
/** For what changes something, reveals a token or makes the runner contact a new address. */
export const editorProcedure = procedureFor("editor");
/** For who may get in. */
export const adminProcedure = procedureFor("admin");
/** For an input that may be too large to read on the main thread. See `unread`. */
export const viewerBulkProcedure = bulkProcedureFor("viewer");
export const editorBulkProcedure = bulkProcedureFor("editor");

/** A topology's id, which is also its deployment's. */
export const byId = z.object({ id: z.string() });
export const byNode = byId.extend({ node: z.string().max(1000) });
