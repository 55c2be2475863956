import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import {
  describeSource,
  renewSourceTokens,
  sourceToken,
} from "../../control/deployments/lifecycle/source-tokens.ts";
import { MAX_INGEST_BYTES } from "../../platform/limits.ts";
import { Refusal } from "../../platform/refusal.ts";
import { bearerOf } from "../access/access.ts";
import { sameSecret } from "../access/tokens.ts";
import type { Runner } from "../runner.ts";
import { unpack } from "./content-encoding.ts";
import { findDeployment } from "./replies.ts";

type SourceRoute = { Params: { id: string; node: string }; Body: Buffer | undefined };

/** Bodies that the runner holds at one time for one deployment, while it waits for them to reach the disk. */
const MAX_HELD_BYTES = 16 * MAX_INGEST_BYTES;
/** What a body that is sent in chunks counts as. */
const UNDECLARED_BYTES = MAX_INGEST_BYTES / 16;

/** Posting to an HTTP source. It takes the source's own token, also on a runner that has no others. */
export function sourceRoutes(app: FastifyInstance, runner: Runner): void {
  const { store, deployments, access } = runner;
  const heldBytes = new Map<string, number>();
  const hold = (id: string, bytes: number): void => {
    const total = (heldBytes.get(id) ?? 0) + bytes;
    if (total === 0) heldBytes.delete(id);
    else heldBytes.set(id, total);
  };

  const takeRoom = (id: string, bytes: number, reply: FastifyReply): void => {
    if ((heldBytes.get(id) ?? 0) + bytes > MAX_HELD_BYTES) throw behind();
    if (reply.raw.closed) return;
    hold(id, bytes);
    reply.raw.once("close", () => hold(id, -bytes));
  };

  // Whatever type it claims, since `curl -d` calls everything a form.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("*", { parseAs: "buffer" }, (_request, body, done) => done(null, body));

  /** The id of the deployment that the path names and the token fits. A stranger is told nothing of what there is. */
  const admitted = ({ params, raw }: FastifyRequest<SourceRoute>): string => {
    const { topologies } = store;
    const named = topologies.has(params.id)
      ? [params]
      : topologies.list().filter(({ name }) => name === params.id);
    const found = named.find(({ id }) =>
      sameSecret(sourceToken(deployments.get(id), params.node), bearerOf(raw) ?? ""),
    );
    if (found) return found.id;
    throw access.unknown(raw, "Send this source's token as `Authorization: Bearer <token>`.");
  };

  const onRequest = async (request: FastifyRequest<SourceRoute>, reply: FastifyReply): Promise<void> => {
    // From here on it goes by its id, so that a rename during the post changes nothing.
    request.params.id = admitted(request);
    // Room is taken before the body is read, so that no number of posts at once can fill the memory.
    const bytes = Math.min(Number(request.headers["content-length"] ?? UNDECLARED_BYTES), MAX_INGEST_BYTES);
    takeRoom(request.params.id, bytes, reply);
  };

  const path = "/api/v1/deployments/:id/sources/:node";
  app.get<SourceRoute>(path, { config: { access: "editor" } }, ({ params }) =>
    describeSource(findDeployment(runner, params.id), params.node),
  );

  app.delete<SourceRoute>(
    "/api/v1/deployments/:id/source-tokens",
    { config: { access: "editor" } },
    ({ params, raw }) => {
      const deployment = findDeployment(runner, params.id);
      renewSourceTokens(deployment, access.actorOf(raw));
      return { id: deployment.id };
    },
  );

  app.post<SourceRoute>(
    path,
    { config: { access: "open" }, bodyLimit: MAX_INGEST_BYTES, onRequest },
    async ({ params: { id, node }, headers, body = Buffer.alloc(0) }, reply) => {
      const instance = deployments.get(id).instance();
      if (!instance.ingest) throw new Refusal("NOT_FOUND", "This deployment has no HTTP source.");
      const unpacked = unpack(body, headers["content-encoding"], MAX_INGEST_BYTES);
      if (unpacked !== body) takeRoom(id, unpacked.length, reply);
      const result = await instance.ingest(node, unpacked);
      switch (result.outcome) {
        case "accepted":
          return { accepted: result.records };
        case "invalid":
          throw new Refusal("BAD_REQUEST", result.message);
        case "behind":
          reply.header("retry-after", result.retryAfterSeconds);
          throw behind();
        case "unavailable":
          throw new Refusal("SERVICE_UNAVAILABLE", result.message);
      }
    },
  );
}

function behind(): Refusal {
  return new Refusal(
    "TOO_MANY_REQUESTS",
    "The deployment is behind, and took none of this. Send it again later.",
  );
}
