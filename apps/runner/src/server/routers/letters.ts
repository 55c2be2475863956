import { z } from "zod";
import { lettersOf, listLetters, requestLetters, tryLetters } from "../../control/letters/letters.ts";
import { selectionSchema, sendingSchema } from "../../control/letters/schemas.ts";
import type { LettersPage } from "../../engines/interface/letters.ts";
import { byId, editorProcedure, jsonText, router, viewerProcedure } from "./trpc.ts";

const paging = { after: z.int().min(0).default(0), limit: z.int().min(1).max(10_000).default(100) };
const bySending = byId.extend({ sending: sendingSchema });

export const lettersRouter = router({
  overview: viewerProcedure.input(byId).query(({ ctx, input }) => lettersOf(ctx.deployments.get(input.id))),

  list: viewerProcedure
    .input(byId.extend({ query: selectionSchema.extend(paging) }))
    .query(async ({ ctx, input }) =>
      jsonText<LettersPage>(await listLetters(ctx.workers, ctx.deployments.get(input.id), input.query)),
    ),

  /** What `send` would do with the same input. */
  trial: editorProcedure
    .input(bySending)
    .query(({ ctx, input, signal }) =>
      tryLetters(ctx, ctx.deployments.get(input.id), input.sending, { signal }),
    ),

  send: editorProcedure
    .input(bySending)
    .mutation(({ ctx, input }) =>
      requestLetters(ctx.deployments.get(input.id), "send", input.sending, ctx.actor),
    ),

  discard: editorProcedure
    .input(byId.extend({ selection: selectionSchema }))
    .mutation(({ ctx, input }) =>
      requestLetters(ctx.deployments.get(input.id), "discard", input.selection, ctx.actor),
    ),
});
