import { z } from "zod";
import { deleteFile } from "../routes/files.ts";
import { editorProcedure, router, viewerProcedure } from "./trpc.ts";

/** With a topology's `id`, its own uploads come before the shared files. */
const seenBy = z.object({ id: z.string().optional() });

/** Content goes by plain HTTP: PUT and GET on /api/v1/files/<path>. */
export const filesRouter = router({
  list: viewerProcedure
    .input(seenBy.optional())
    .query(({ ctx, input }) => ctx.store.uploads.filesOf(input?.id).list()),

  delete: editorProcedure
    .input(seenBy.extend({ path: z.string() }))
    .mutation(({ ctx, input }) => deleteFile(ctx, input, ctx.actor)),
});
