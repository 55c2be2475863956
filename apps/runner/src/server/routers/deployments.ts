import type { InspectionAnswer } from "@casement/engine";
import { type ParameterValues, readOverrides, type Topology } from "@casement/topology";
import { z } from "zod";
import { describeSource, renewSourceTokens } from "../../control/deployments/lifecycle/source-tokens.ts";
import { overridesSchema, requireOverrides } from "../../control/deployments/overrides.ts";
import { type Deployable, repeating } from "../../control/deployments/review/rollback.ts";
import { deployedWith, overridesOf } from "../../control/store/versions.ts";
import { Refusal } from "../../platform/refusal.ts";
import { configureTasks, skipTask, taskSettings } from "../routes/tasks.ts";
import type { Runner } from "../runner.ts";
import { boardStatus } from "./board-status.ts";
import { inspectionQuery } from "./inspection-query.ts";
import { byId, byNode, editorProcedure, jsonText, router, viewerProcedure } from "./trpc.ts";
import { watch } from "./watch.ts";

const inspection = byId.extend({ query: inspectionQuery });

/** The list carries every deployment's counts, and nobody reads it at a glance. */
const LIST_INTERVAL_MS = 500;
const BOARD_INTERVAL_MS = 1000;

export const deployInput = byId.extend({
  /** A version to roll back to or, with `reset`, to reprocess. The draft stays as it is. By default it is deployed. */
  version: z.int().min(1).optional(),
  /** The draft's revision that the user is looking at. Fails with CONFLICT if it has been saved since. */
  revision: z.int().optional(),
  /** In place of the draft's defaults. Without it, the deployed version's are kept, as far as they still fit. */
  parameters: overridesSchema.optional(),
  sinksOff: z.boolean().optional(),
  reset: z.boolean().optional(),
  /** False does without a rebuild, and so loses the state. */
  rebuild: z.boolean().optional(),
  /** Deploys the shadow with its state, and not the draft. */
  promotes: z.boolean().optional(),
});

const agreements = { confirmed: z.boolean(), allowLoss: z.boolean(), canary: z.boolean() };

export const deploymentsRouter = router({
  list: viewerProcedure.query(({ ctx }) => ctx.deployments.statuses()),
  watchList: viewerProcedure.subscription(({ ctx, signal }) =>
    watch(ctx, signal, () => ctx.deployments.statuses(), LIST_INTERVAL_MS),
  ),

  /** Null before the first deploy. */
  status: viewerProcedure.input(byId).query(({ ctx, input }) => ctx.deployments.get(input.id).status()),
  watchStatus: viewerProcedure
    .input(byId)
    .subscription(({ ctx, input, signal }) =>
      watch(ctx, signal, () => ctx.deployments.get(input.id).status()),
    ),

  /** The little that a board needs of the status. It changes only when the board has something to ask or to say. */
  watchBoard: viewerProcedure
    .input(byId)
    .subscription(({ ctx, input, signal }) =>
      watch(ctx, signal, () => boardStatus(ctx.deployments.get(input.id)), BOARD_INTERVAL_MS),
    ),

  inspect: viewerProcedure
    .input(inspection)
    .query(async ({ ctx, input }) =>
      jsonText<InspectionAnswer>(await ctx.deployments.get(input.id).inspectAsText(input.query)),
    ),

  /** The values that a deploy of the draft keeps from the deployed version, if it is given none. */
  overrides: editorProcedure
    .input(byId)
    .query(({ ctx, input }) => keptOverrides(ctx, input.id, ctx.store.topologies.get(input.id).topology)),

  /** What `deploy` would do with the same input. */
  review: editorProcedure.input(deployInput).query(({ ctx, input }) => {
    const { topology, ...choices } = chosen(ctx, input);
    return ctx.deployments.review(input.id, topology, { ...choices, rebuild: input.rebuild });
  }),

  /** Creates the table that the review of the same input offers for a sink. `seen` is the statement that it showed. */
  createTarget: editorProcedure
    .input(deployInput.extend({ node: z.string(), seen: z.string() }))
    .mutation(async ({ ctx, input }) => {
      await ctx.deployments.createTarget(input.id, chosen(ctx, input).topology, input);
      ctx.deployments.get(input.id).audit(ctx.actor, "sink.create", `The table of "${input.node}"`);
    }),

  /** Fails with PRECONDITION_FAILED if the review calls for `confirmed` or `allowLoss`, and that is not set. */
  deploy: editorProcedure
    .input(deployInput.extend(z.object(agreements).partial().shape))
    .mutation(async ({ ctx, input }) => {
      const request = { ...input, ...chosen(ctx, input), ...ctx.actor, measure: false };
      return (await ctx.deployments.deploy(input.id, request)).status;
    }),

  /** Runs the draft beside the live version, with its sinks off. */
  shadow: editorProcedure
    .input(deployInput.pick({ id: true, revision: true, parameters: true }))
    .mutation(
      async ({ ctx, input }) =>
        (await ctx.deployments.shadow(input.id, { ...chosen(ctx, input), ...ctx.actor })).status,
    ),
  /** Null until the shadow has caught up. */
  watchShadow: viewerProcedure
    .input(byId)
    .subscription(({ ctx, input, signal }) =>
      watch(ctx, signal, () => ctx.deployments.get(input.id).follower.comparison, LIST_INTERVAL_MS),
    ),
  /** Cancels a rebuild, or discards a shadow. */
  discard: editorProcedure
    .input(byId.extend({ kind: z.enum(["rebuild", "shadow"]) }))
    .mutation(({ ctx, input }) => ctx.deployments.discard(input.id, input.kind, ctx.actor)),

  pause: editorProcedure.input(byId).mutation(({ ctx, input }) => ctx.deployments.pause(input.id, ctx.actor)),
  /** After a pause, a stop or a failure: goes on with the same version, from its last checkpoint. */
  resume: editorProcedure
    .input(byId)
    .mutation(({ ctx, input }) => ctx.deployments.resume(input.id, ctx.actor)),
  stop: editorProcedure.input(byId).mutation(({ ctx, input }) => ctx.deployments.stop(input.id, ctx.actor)),

  /** Changes an HTTP sink while it runs, until the next deploy. */
  configureTasks: editorProcedure
    .input(byNode.extend({ settings: taskSettings }))
    .mutation(({ ctx, input }) => configureTasks(ctx, input, ctx.actor)),

  /** Gives up a stuck task of an HTTP sink, which is then dropped. */
  skipTask: editorProcedure
    .input(byNode.extend({ task: z.int().min(0) }))
    .mutation(({ ctx, input }) => skipTask(ctx, input, ctx.actor)),

  /** Where to post to an HTTP source, from the app's own origin. Known before the first deploy too. */
  httpSource: editorProcedure
    .input(byNode)
    .query(({ ctx, input }) => describeSource(ctx.deployments.get(input.id), input.node)),
  renewSourceTokens: editorProcedure
    .input(byId)
    .mutation(({ ctx, input }) => renewSourceTokens(ctx.deployments.get(input.id), ctx.actor)),
});

export function chosen(
  runner: Runner,
  { id, version, revision, parameters, sinksOff, reset, promotes }: z.output<typeof deployInput>,
): Deployable {
  const { store } = runner;
  if (promotes) {
    const { confirmed: _, allowLoss: __, ...shadow } = runner.deployments.promotion(id);
    return shadow;
  }
  if (version !== undefined && parameters !== undefined) {
    throw new Refusal("BAD_REQUEST", "A version runs with the values that it had, and takes no others.");
  }
  if (version !== undefined) return repeating(store.versions.get(id, version), { sinksOff, reset });
  const draft = store.topologies.get(id);
  if (revision !== undefined && revision !== draft.revision) {
    throw new Refusal("CONFLICT", "The draft has been changed elsewhere. Load it again before you deploy.");
  }
  const overrides = parameters
    ? requireOverrides(draft.topology, parameters)
    : keptOverrides(runner, id, draft.topology);
  return { ...deployedWith(draft.topology, overrides), sinksOff, reset };
}

/** A parameter that the draft has lost, or that now has another type, keeps no value. */
function keptOverrides({ deployments }: Runner, id: string, draft: Topology): ParameterValues {
  const { version } = deployments.get(id);
  return version ? readOverrides(draft, overridesOf(version)).overrides : {};
}
