import type { FastifyInstance } from "fastify";
import { listPeople, signOutPerson } from "../access/people.ts";
import { newTokenSchema } from "../access/token-store.ts";
import type { Runner } from "../runner.ts";
import { jsonBodyOf, takeBodiesAsText } from "./requests.ts";

type NamedRoute = { Params: { name: string } };

export function accessRoutes(app: FastifyInstance, runner: Runner): void {
  const { access } = runner;
  const { tokens } = access;
  const admin = { config: { access: "admin" } } as const;

  takeBodiesAsText(app);

  app.get("/api/v1/tokens", admin, () => ({ tokens: tokens.list(), fileProblem: tokens.fileProblem }));

  app.post("/api/v1/tokens", admin, (request, reply) =>
    reply.code(201).send(tokens.add(newTokenSchema.parse(jsonBodyOf(request)), access.actorOf(request.raw))),
  );

  app.delete<NamedRoute>("/api/v1/tokens/:name", admin, ({ params, raw }) =>
    tokens.withdraw(params.name, access.tokenIdOf(raw), access.actorOf(raw)),
  );

  app.get("/api/v1/people", admin, () => listPeople(access));

  app.delete<NamedRoute>("/api/v1/people/:name/sessions", admin, ({ params, raw }) =>
    signOutPerson(runner, params.name, access.actorOf(raw)),
  );
}
