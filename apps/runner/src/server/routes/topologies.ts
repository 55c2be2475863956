import {
  compareTopologies,
  fileStem,
  formatProblem,
  hasOwnership,
  isError,
  limits,
  serializeTopology,
  stringifyJson,
  type Topology,
  tagPattern,
} from "@casement/topology";
import type { FastifyInstance, FastifyRequest } from "fastify";
import { z } from "zod";
import { setOwnership } from "../../control/deployments/ownership.ts";
import type { DeploymentState } from "../../control/deployments/status/status.ts";
import { type Applied, appliedSchema, readApplied, writeApplied } from "../../control/store/applied.ts";
import type { Actor } from "../../control/store/audit-log.ts";
import { duplicateDraft, importDraft } from "../../control/store/drafts.ts";
import type { SavedTopology, TopologySummary } from "../../control/store/topologies.ts";
import { asWritten } from "../../control/store/versions.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { User } from "../access/roles.ts";
import { changesShownTo, versionShownTo } from "../access/viewer.ts";
import { type JavaProject, javaExport } from "../jobs/java-export.ts";
import type { Runner } from "../runner.ts";
import { count, ownershipQuery } from "./query-values.ts";
import { asDownload, findDeployment, sendJson } from "./replies.ts";
import { jsonBodyOf, takeBodiesAsText } from "./requests.ts";

type TopologyRoute = { Params: { id: string } };

export interface ListedTopology extends TopologySummary {
  deployment: { state: DeploymentState; version: number } | null;
  applied: Applied | null;
}

export const ownershipChanges = {
  owner: z.string().trim().max(limits.ownerLength).nullable().optional(),
  tags: z
    .array(
      z.string().regex(tagPattern, `Give up to ${limits.tagLength} characters with no space, comma or quote`),
    )
    .max(limits.tags)
    .optional(),
};
export const topologyChanges = z.strictObject({
  ...ownershipChanges,
  name: z.string().trim().min(1).max(limits.nameLength).optional(),
  applied: appliedSchema.nullable().optional(),
});
/** `revision` is the one that it replaces, so that nobody's edit is overwritten unseen. */
export const draftSchema = z.strictObject({ topology: z.unknown(), revision: z.int() });
export const changesQuery = z.strictObject({ to: count.min(1).optional() });
export const versionsQuery = z.strictObject({ limit: count.min(1).max(10_000).default(200) });
export const exportQuery = z.strictObject({ version: count.min(1).optional() });
const versionParams = z.object({ id: z.string(), version: count.min(1) });

export function topologyRoutes(app: FastifyInstance, runner: Runner): void {
  const { store, deployments, access } = runner;
  const editor = { config: { access: "editor" } } as const;
  const idOf = (idOrName: string): string => findDeployment(runner, idOrName).id;
  const listed = (id: string): ListedTopology => {
    const status = deployments.get(id).status();
    return {
      ...store.topologies.summary(id),
      deployment: status && { state: status.state, version: status.version.number },
      applied: readApplied(store.topologies.folderOf(id)),
    };
  };

  takeBodiesAsText(app);

  app.get("/api/v1/topologies", ({ query }, reply) => {
    const { owner, tag: tags } = ownershipQuery.parse({ ...(query as object) });
    const topologies = store.topologies
      .list()
      .filter((each) => hasOwnership(each, { owner, tags }))
      .map(({ id }) => listed(id));
    return sendJson(reply, topologies);
  });

  app.get<TopologyRoute>("/api/v1/topologies/:id", ({ params }, reply) =>
    sendJson(reply, listed(idOf(params.id))),
  );

  app.post("/api/v1/topologies", editor, ({ body }, reply) =>
    sendJson(reply.code(201), listed(importDraft(store.topologies, String(body ?? "")).id)),
  );

  app.post<TopologyRoute>("/api/v1/topologies/:id/duplicate", editor, ({ params }, reply) =>
    sendJson(reply.code(201), listed(duplicateDraft(store, idOf(params.id)).id)),
  );

  app.put<TopologyRoute>("/api/v1/topologies/:id/draft", editor, (request, reply) => {
    const { topology, revision } = draftSchema.parse(jsonBodyOf(request));
    return sendJson(reply, listed(store.topologies.save(idOf(request.params.id), topology, revision).id));
  });

  app.patch<TopologyRoute>("/api/v1/topologies/:id", editor, (request, reply) => {
    const { name, applied, ...ownership } = topologyChanges.parse(jsonBodyOf(request));
    const id = idOf(request.params.id);
    const actor = access.actorOf(request.raw);
    if (name !== undefined) renameTopology(runner, id, name, actor);
    setOwnership(runner, id, ownership, actor);
    if (applied !== undefined) writeApplied(store.topologies.folderOf(id), applied);
    return sendJson(reply, listed(id));
  });

  app.delete<TopologyRoute>("/api/v1/topologies/:id", editor, async ({ params, raw }, reply) => {
    const { id, name } = store.topologies.summary(idOf(params.id));
    await deployments.delete(id, access.actorOf(raw));
    return sendJson(reply, { id, name });
  });

  const exported = ({ params, query }: FastifyRequest<TopologyRoute>): Topology => {
    const { version } = exportQuery.parse({ ...(query as object) });
    const { id, topology: draft } = store.topologies.get(idOf(params.id));
    // Under a name that it has since lost, the file would deploy as a second topology.
    return version ? { ...asWritten(store.versions.get(id, version)), name: draft.name } : draft;
  };

  app.get<TopologyRoute>("/api/v1/topologies/:id/project", editor, async (request, reply) => {
    const text = stringifyJson({ topology: exported(request), zip: true });
    const project = await runner.workers.run(javaExport, { text, connections: store.connections.list() });
    const { name, problems, zip }: JavaProject = JSON.parse(project);
    if (zip === null)
      throw new Refusal("BAD_REQUEST", problems.filter(isError).map(formatProblem).join("\n"));
    return asDownload(reply, `${name}.zip`).type("application/zip").send(Buffer.from(zip, "base64"));
  });

  // A viewer may not see whole URLs, and a file that lacked them would deploy as another topology.
  app.get<TopologyRoute>("/api/v1/topologies/:id/export", editor, (request, reply) => {
    const topology = exported(request);
    return asDownload(reply, `${fileStem(topology)}.json`)
      .type("application/json; charset=utf-8")
      .send(serializeTopology(topology));
  });

  app.get<TopologyRoute>("/api/v1/topologies/:id/versions", async ({ params, query }, reply) => {
    const { limit } = versionsQuery.parse({ ...(query as object) });
    return sendJson(reply, await store.versions.listInTurns(idOf(params.id), limit));
  });

  app.get("/api/v1/topologies/:id/versions/:version", ({ params, raw }, reply) => {
    const { id, version } = versionParams.parse(params);
    return sendJson(reply, versionShownTo(access.userOf(raw), store.versions.get(idOf(id), version)));
  });

  app.get("/api/v1/topologies/:id/versions/:version/changes", ({ params, query, raw }, reply) => {
    const { id, version } = versionParams.parse(params);
    const { to } = changesQuery.parse({ ...(query as object) });
    return sendJson(reply, changesSince(runner, access.userOf(raw), { id: idOf(id), version, to }));
  });
}

/** What changed from a version to the draft, or to the version `to`. */
export function changesSince(
  { store }: Runner,
  user: User,
  { id, version, to }: { id: string; version: number; to?: number },
): ReturnType<typeof compareTopologies> {
  const after = to === undefined ? store.topologies.get(id) : store.versions.get(id, to);
  return changesShownTo(user, compareTopologies(store.versions.get(id, version).topology, after.topology));
}

export function renameTopology(
  { store, audit }: Runner,
  id: string,
  name: string,
  actor: Actor,
): SavedTopology {
  const before = store.topologies.summary(id).name;
  const saved = store.topologies.rename(id, name);
  if (name !== before)
    audit.record(actor, { action: "rename", target: name, topology: id, detail: `It was "${before}"` });
  return saved;
}
