import { createReadStream } from "node:fs";
import type { IncomingMessage } from "node:http";
import { basename } from "node:path";
import type { FastifyInstance } from "fastify";
import { Refusal } from "../../store/refusal.ts";
import type { AppOptions } from "../app.ts";
import { megabytes } from "../limits.ts";
import type { Runner } from "../runner.ts";
import { asDownload } from "./replies.ts";

type FileRoute = { Params: { "*": string } };

export function fileRoutes(
  app: FastifyInstance,
  { store, deployments }: Runner,
  { uploadBytes }: AppOptions,
): void {
  // The body goes straight to disk, whatever type it claims.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("*", (_request, _body, done) => done(null));

  app.put<FileRoute>("/api/v1/files/*", { config: { access: "editor" } }, async (request, reply) => {
    // A refusal then ends the transfer, in place of reading the rest.
    reply.header("connection", "close");
    deployments.checkNotWritten(request.params["*"]);
    return store.files.receive(request.params["*"], withinLimit(request.raw, uploadBytes));
  });

  app.get<FileRoute>("/api/v1/files/*", (request, reply) => {
    const { path } = store.files.info(request.params["*"]);
    const content = createReadStream(store.files.resolve(path));
    return asDownload(reply, basename(path)).type("application/octet-stream").send(content);
  });
}

async function* withinLimit(body: IncomingMessage, limit: number): AsyncIterable<Uint8Array> {
  const tooLarge = new Refusal(
    "PAYLOAD_TOO_LARGE",
    `An upload can be at most ${megabytes(limit)}. Gzip the file, or start the runner with a larger --max-upload.`,
  );
  if (Number(body.headers["content-length"]) > limit) throw tooLarge;
  let bytes = 0;
  for await (const chunk of body.iterator({ destroyOnReturn: false })) {
    bytes += chunk.length;
    if (bytes > limit) throw tooLarge;
    yield chunk;
  }
}
