import { z } from "zod";
import { versionShownTo } from "../access/viewer.ts";
import { changesSince } from "../routes/topologies.ts";
import { byId, router, viewerProcedure } from "./trpc.ts";

const byVersion = byId.extend({ version: z.int().min(1) });

/** To roll back, pass `version` to `deployments.review` and `deployments.deploy`. */
export const versionsRouter = router({
  /** Newest first. */
  list: viewerProcedure
    .input(byId.extend({ limit: z.int().min(1).max(10_000).default(200) }))
    .query(({ ctx, input }) => ctx.store.versions.listInTurns(input.id, input.limit)),

  get: viewerProcedure
    .input(byVersion)
    .query(({ ctx, input }) => versionShownTo(ctx.user, ctx.store.versions.get(input.id, input.version))),

  compare: viewerProcedure
    .input(byVersion.extend({ to: z.int().min(1).optional() }))
    .query(({ ctx, input }) => changesSince(ctx, ctx.user, input)),
});
