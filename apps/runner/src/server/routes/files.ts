import { createReadStream } from "node:fs";
import type { IncomingMessage } from "node:http";
import { basename } from "node:path";
import type { FastifyInstance } from "fastify";
import { z } from "zod";
import type { Actor } from "../../control/store/audit-log.ts";
import { megabytes } from "../../platform/limits.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Runner } from "../runner.ts";
import { asDownload, findDeployment } from "./replies.ts";

type FileRoute = { Params: { "*": string } };
type BatchRoute = { Params: { "*": string; batch: string } };

export const fileQuery = z.object({ topology: z.string().optional() });

export function fileRoutes(
  app: FastifyInstance,
  runner: Runner,
  { uploadBytes }: { uploadBytes: number },
): void {
  const { store, deployments } = runner;
  // The body goes straight to disk, whatever type it claims.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("*", (_request, _body, done) => done(null));

  const editor = { config: { access: "editor" } } as const;
  const ownerOf = (query: unknown): string | undefined => {
    const { topology } = fileQuery.parse({ ...(query as object) });
    return topology === undefined ? undefined : findDeployment(runner, topology).id;
  };

  app.put<FileRoute>("/api/v1/files/*", editor, async ({ params: { "*": path }, query, raw }, reply) => {
    // A refusal then ends the transfer, in place of reading the rest.
    reply.header("connection", "close");
    const owner = ownerOf(query);
    const files = store.uploads.filesOf(owner);
    const target = files.resolve(path);
    deployments.checkUnused(target, path, "sink", owner);
    const actor = runner.access.actorOf(raw);
    const stored = await files.receive(path, withinLimit(raw, uploadBytes), () =>
      deployments.checkUnused(target, path, "stream", owner),
    );
    runner.audit.record(actor, { action: "file.upload", target: path, topology: owner });
    return stored;
  });

  app.put<BatchRoute>("/api/v1/uploads/:batch/*", editor, async ({ params, raw }, reply) => {
    reply.header("connection", "close");
    return store.uploads.openBatch(params.batch).receive(params["*"], withinLimit(raw, uploadBytes));
  });

  app.get("/api/v1/files", ({ query }) => store.uploads.filesOf(ownerOf(query)).list());

  app.delete<FileRoute>("/api/v1/files/*", editor, ({ params: { "*": path }, query, raw }) => {
    deleteFile(runner, { id: ownerOf(query), path }, runner.access.actorOf(raw));
    return { path };
  });

  app.get<FileRoute>("/api/v1/files/*", ({ params, query }, reply) => {
    const files = store.uploads.filesOf(ownerOf(query) ?? store.uploads.soleOwnerOf(params["*"]));
    const { path } = files.info(params["*"]);
    const content = createReadStream(files.resolve(path));
    return asDownload(reply, basename(path)).type("application/octet-stream").send(content);
  });
}

/** With a topology's `id`, its own upload comes before a shared file. */
export function deleteFile(
  { store, deployments, audit }: Runner,
  { id, path }: { id?: string; path: string },
  actor: Actor,
): void {
  const files = store.uploads.filesOf(id);
  for (const use of ["sink", "source"] as const) deployments.checkUnused(files.resolve(path), path, use);
  files.delete(path);
  audit.record(actor, { action: "file.delete", target: path, topology: id });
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
