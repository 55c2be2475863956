import { z } from "zod";
import { componentWithoutSecrets } from "../../control/store/secret-urls.ts";
import { hasRole } from "../access/roles.ts";
import { deleteComponent, describeComponent, saveComponent } from "../routes/components.ts";
import { editorProcedure, router, viewerProcedure } from "./trpc.ts";

const byName = z.object({ name: z.string().max(1000) });

export const componentsRouter = router({
  list: viewerProcedure.query(({ ctx }) => ctx.store.components.list()),

  /** The latest version, unless one is named. */
  get: viewerProcedure
    .input(byName.extend({ version: z.int().min(1).optional() }))
    .query(({ ctx, input }) => {
      const { component } = ctx.store.components.get(input.name, input.version);
      return hasRole(ctx.user, "editor") ? component : componentWithoutSecrets(component);
    }),

  describe: viewerProcedure.input(byName).query(({ ctx, input }) => describeComponent(ctx, input.name)),

  /** Fails with CONFLICT if the library's latest version is not `after`, which is 0 for a new name. */
  save: editorProcedure
    .input(z.object({ component: z.unknown(), after: z.int().min(0) }))
    .mutation(({ ctx, input }) => saveComponent(ctx, input.component, ctx.actor, input.after).component),

  /** With all its versions. Topologies keep their copies. */
  delete: editorProcedure
    .input(byName)
    .mutation(({ ctx, input }) => deleteComponent(ctx, input.name, ctx.actor)),
});
