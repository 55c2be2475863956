import type { FastifyInstance, FastifyRequest } from "fastify";
import { sourceToken } from "../../deployments/source-tokens.ts";
import { MAX_INGEST_BYTES } from "../../pipeline/protocol.ts";
import { Refusal } from "../../store/refusal.ts";
import { bearerOf } from "../access.ts";
import type { Runner } from "../runner.ts";
import { sameSecret } from "../tokens.ts";

type SourceRoute = { Params: { id: string; node: string }; Body: Buffer | undefined };

/** Bodies that the runner holds at one time for one deployment, while it waits for them to reach the disk. */
const MAX_HELD_BYTES = 16 * MAX_INGEST_BYTES;

/** Posting to an HTTP source. It takes the source's own token, also on a runner that has no others. */
export function sourceRoutes(app: FastifyInstance, { store, deployments, access }: Runner): void {
  const heldBytes = new Map<string, number>();
  const hold = (id: string, bytes: number): void => {
    const total = (heldBytes.get(id) ?? 0) + bytes;
    if (total === 0) heldBytes.delete(id);
    else heldBytes.set(id, total);
  };

  // Whatever type it claims, since `curl -d` calls everything a form.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("*", { parseAs: "buffer" }, (_request, body, done) => done(null, body));

  const onRequest = async (request: FastifyRequest<SourceRoute>): Promise<void> => {
    const { id, node } = request.params;
    const expected = store.topologies.has(id) ? sourceToken(deployments.get(id), node) : null;
    if (expected !== null && sameSecret(expected, bearerOf(request.raw) ?? "")) return;
    throw access.unknown(request.raw, "Send this source's token as `Authorization: Bearer <token>`.");
  };

  app.post<SourceRoute>(
    "/api/v1/deployments/:id/sources/:node",
    { config: { access: "open" }, bodyLimit: MAX_INGEST_BYTES, onRequest },
    async ({ params: { id, node }, body = Buffer.alloc(0) }, reply) => {
      const behind = (): Refusal =>
        new Refusal(
          "TOO_MANY_REQUESTS",
          "The deployment is behind, and took none of this. Send it again later.",
        );
      if ((heldBytes.get(id) ?? 0) + body.length > MAX_HELD_BYTES) throw behind();
      const instance = deployments.get(id).instance();
      if (!instance.ingest) throw new Refusal("NOT_FOUND", "This deployment has no HTTP source.");
      hold(id, body.length);
      const result = await instance.ingest(node, body).finally(() => hold(id, -body.length));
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
