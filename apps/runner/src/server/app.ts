import websocket from "@fastify/websocket";
import { fastifyTRPCPlugin } from "@trpc/server/adapters/fastify";
import fastify, { type FastifyError, type FastifyInstance } from "fastify";
import { megabytes, runnerLimits } from "../platform/limits.ts";
import { Refusal, refusalStatus } from "../platform/refusal.ts";
import { checkOrigin, type Reach } from "./access/origins.ts";
import type { Role } from "./access/roles.ts";
import { securityHeaders } from "./access/security-headers.ts";
import { explainFailure, internalFailure } from "./failures.ts";
import { describeRoutes } from "./openapi/openapi.ts";
import { appRouter } from "./routers/index.ts";
import { createContext } from "./routers/trpc.ts";
import { accessRoutes } from "./routes/access.ts";
import { auditRoutes } from "./routes/audit.ts";
import { componentRoutes } from "./routes/components.ts";
import { connectionRoutes } from "./routes/connections.ts";
import { deploymentRoutes } from "./routes/deployments.ts";
import { fileRoutes } from "./routes/files.ts";
import { healthRoutes } from "./routes/health.ts";
import { letterRoutes } from "./routes/letters.ts";
import { providerRoutes } from "./routes/provider-sign-in.ts";
import { resultRoutes } from "./routes/results.ts";
import { rowRoutes } from "./routes/rows.ts";
import { sessionRoutes } from "./routes/session.ts";
import { sourceRoutes } from "./routes/sources.ts";
import { taskRoutes } from "./routes/tasks.ts";
import { topologyRoutes } from "./routes/topologies.ts";
import { traceRoutes } from "./routes/traces.ts";
import { webRoutes } from "./routes/web.ts";
import type { Runner } from "./runner.ts";

declare module "fastify" {
  interface FastifyContextConfig {
    /** The role that a route needs: "viewer" unless it says otherwise. An "open" route guards itself. */
    access?: Role | "open";
  }
}

export interface AppOptions extends Reach {
  webFolder: string;
  uploadBytes: number;
}

export async function createApp(runner: Runner, options: AppOptions): Promise<FastifyInstance> {
  const app = fastify({
    bodyLimit: runnerLimits.requestBytes,
    forceCloseConnections: true,
    // Longer than a proxy keeps an idle connection, so that it never sends on one that is being closed.
    keepAliveTimeout: 120_000,
    // A batch of tRPC calls names them all in one path parameter.
    routerOptions: { maxParamLength: 5000 },
  });
  await app.register(websocket, { options: { maxPayload: runnerLimits.requestBytes } });
  app.websocketServer.on("connection", (socket, request) => runner.access.closeWithSession(socket, request));

  // This runs before a body is read or a WebSocket is accepted.
  app.addHook("onRequest", async (request, reply) => {
    reply.headers(securityHeaders);
    checkOrigin(request.headers, options);
    const access = request.is404 ? "open" : (request.routeOptions.config.access ?? "viewer");
    // A tRPC request may hold many calls, and each of those is admitted and counted by itself.
    if (request.routeOptions.url === "/trpc/:path") runner.access.userOf(request.raw);
    else if (access !== "open") runner.access.admit(request.raw, access);
    if (request.ws && app.websocketServer.clients.size >= runnerLimits.sockets) {
      throw new Refusal("TOO_MANY_REQUESTS", `The runner takes ${runnerLimits.sockets} browsers at once.`);
    }
  });

  app.setErrorHandler((error: FastifyError, request, reply) => {
    if (error.code === "FST_ERR_CTP_BODY_TOO_LARGE") {
      const limit = megabytes(request.routeOptions.bodyLimit);
      return reply.code(413).send({ error: `The body is larger than the limit of ${limit}.` });
    }
    const failure = explainFailure(error);
    if (failure === null && error.statusCode !== undefined && error.statusCode < 500) {
      return reply.code(error.statusCode).send({ error: error.message });
    }
    const { code, message } = failure ?? internalFailure;
    const status = code === "INTERNAL_SERVER_ERROR" ? 500 : refusalStatus[code];
    if (status === 500) runner.log.error({ err: error, route: request.routeOptions.url }, "request failed");
    if (status === 401) reply.header("www-authenticate", "Bearer");
    if (status === 429 || status === 503) reply.header("retry-after", reply.getHeader("retry-after") ?? 1);
    return reply.code(status).type("application/json").send({ error: message });
  });

  await app.register(fastifyTRPCPlugin<typeof appRouter>, {
    prefix: "/trpc",
    useWSS: true,
    trpcOptions: {
      router: appRouter,
      createContext: ({ req, res }) => createContext(runner, req, res),
      // Queries that carry a topology are too long for a URL.
      allowMethodOverride: true,
      keepAlive: { enabled: true, pingMs: 25_000, pongWaitMs: 60_000 },
    },
  });
  describeRoutes(app);
  const routes = [
    sessionRoutes,
    providerRoutes,
    accessRoutes,
    auditRoutes,
    healthRoutes,
    topologyRoutes,
    componentRoutes,
    connectionRoutes,
    deploymentRoutes,
    resultRoutes,
    rowRoutes,
    traceRoutes,
    letterRoutes,
    sourceRoutes,
    taskRoutes,
    fileRoutes,
  ];
  // Each in a scope of its own, since they read bodies in different ways.
  for (const addRoutes of routes) await app.register(async (scope) => addRoutes(scope, runner, options));
  await webRoutes(app, options.webFolder);
  return app;
}
