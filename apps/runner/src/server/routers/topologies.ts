import { emptyTopology, limits } from "@casement/topology";
import { z } from "zod";
import { setOwnership } from "../../control/deployments/ownership.ts";
import { addDraft, duplicateDraft, importDraft } from "../../control/store/drafts.ts";
import { shownTo } from "../access/viewer.ts";
import { ownershipChanges, renameTopology } from "../routes/topologies.ts";
import { byId, editorProcedure, router, viewerProcedure } from "./trpc.ts";

export const topologiesRouter = router({
  list: viewerProcedure.query(({ ctx }) => {
    const statuses = new Map(ctx.deployments.statuses().map((status) => [status.id, status]));
    return ctx.store.topologies.list().map((summary) => {
      const status = statuses.get(summary.id);
      return {
        ...summary,
        deployment: status ? { state: status.state, version: status.version.number } : null,
      };
    });
  }),

  get: viewerProcedure
    .input(byId)
    .query(({ ctx, input }) => shownTo(ctx.user, ctx.store.topologies.get(input.id))),

  /** An empty one, or one from a template. A name that is taken gets a number. */
  create: editorProcedure
    .input(z.object({ topology: z.unknown().optional() }))
    .mutation(({ ctx, input }) =>
      addDraft(ctx.store.topologies, input.topology ?? emptyTopology("Untitled")),
    ),

  /** From the text of an exported file. */
  import: editorProcedure
    .input(z.object({ text: z.string() }))
    .mutation(({ ctx, input }) => importDraft(ctx.store.topologies, input.text)),

  /** Fails with CONFLICT if the draft has been saved since `baseRevision`. */
  save: editorProcedure
    .input(byId.extend({ topology: z.unknown(), baseRevision: z.int() }))
    .mutation(({ ctx, input }) => {
      const { revision, updatedAt } = ctx.store.topologies.save(input.id, input.topology, input.baseRevision);
      return { revision, updatedAt };
    }),

  rename: editorProcedure
    .input(byId.extend({ name: z.string().trim().min(1).max(limits.nameLength) }))
    .mutation(({ ctx, input }) => renameTopology(ctx, input.id, input.name, ctx.actor)),

  setOwnership: editorProcedure
    .input(byId.extend(ownershipChanges))
    .mutation(({ ctx, input }) => setOwnership(ctx, input.id, input, ctx.actor)),

  duplicate: editorProcedure.input(byId).mutation(({ ctx, input }) => duplicateDraft(ctx.store, input.id)),

  /** Also stops its deployment, and deletes its versions and state. */
  delete: editorProcedure
    .input(byId)
    .mutation(({ ctx, input }) => ctx.deployments.delete(input.id, ctx.actor)),
});
