import { z } from "zod";
import { editorProcedure, router, viewerProcedure } from "./trpc.ts";

/** Content goes by plain HTTP: PUT and GET on /api/v1/files/<path>. */
export const filesRouter = router({
  list: viewerProcedure.query(({ ctx }) => ctx.store.files.list()),

  delete: editorProcedure.input(z.object({ path: z.string() })).mutation(({ ctx, input }) => {
    ctx.deployments.checkNotWritten(input.path);
    ctx.store.files.delete(input.path);
  }),
});
