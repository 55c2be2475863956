import { emptyTopology, formatProblem, limits, loadDraft } from "@casement/topology";
import { z } from "zod";
import { setOwnership } from "../../control/deployments/ownership.ts";
import { type SavedTopology, type TopologyStore, toDraft } from "../../control/store/topologies.ts";
import { Refusal } from "../../platform/refusal.ts";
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
    .mutation(({ ctx, input }) => add(ctx.store.topologies, input.topology ?? emptyTopology("Untitled"))),

  /** From the text of an exported file. */
  import: editorProcedure.input(z.object({ text: z.string() })).mutation(({ ctx, input }) => {
    const { topology, problems } = loadDraft(input.text);
    if (topology === null) throw new Refusal("BAD_REQUEST", problems.map(formatProblem).join("\n"));
    return add(ctx.store.topologies, topology);
  }),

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

  /** Copies the draft, the uploads and the pinned samples, but not the versions or the deployment. */
  duplicate: editorProcedure.input(byId).mutation(({ ctx: { store }, input }) => {
    const { topology } = store.topologies.get(input.id);
    const copy = add(store.topologies, topology, " copy");
    store.uploads.adopt(copy.id, store.uploads.folderOf(input.id));
    store.pinnedSamples.copy(input.id, copy.id);
    return copy;
  }),

  /** Also stops its deployment, and deletes its versions and state. */
  delete: editorProcedure
    .input(byId)
    .mutation(({ ctx, input }) => ctx.deployments.delete(input.id, ctx.actor)),
});

function add(topologies: TopologyStore, document: unknown, nameEnding = ""): SavedTopology {
  const draft = toDraft(document);
  return topologies.create({ ...draft, name: topologies.freeName(draft.name, nameEnding) });
}
